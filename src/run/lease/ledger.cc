#include "run/lease/ledger.h"

#include <algorithm>

#include "akash/lease/money.h"
#include "base/error.h"
#include "os/event_loop.h"

namespace helio::run::lease {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kFormatVersion = 1;
constexpr Duration kTimeToRemember = 30 * 24h;

os::Path state_folder(const StringMap& environment) {
  if (const os::Path state = lookup(environment, "XDG_STATE_HOME"); state.is_absolute())
    return state / "heliostat";
  if (const os::Path home = lookup(environment, "HOME"); !home.empty())
    return home / ".local/state/heliostat";
  throw Error("there is no place to write leases down; set HOME or XDG_STATE_HOME");
}

Json time_or_null(std::optional<Time> time) { return time ? Json(format_time(*time)) : Json(); }

std::vector<os::Path> files_in(const os::Path& folder) try {
  std::vector<os::Path> files;
  if (!exists(folder)) return files;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (file.path().extension() == ".json" && !file.is_directory()) files.push_back(file.path());
  }
  return files;
} catch (const fs::filesystem_error& error) {
  throw Error("cannot list {}: {}", error.path1().string(), error.code().message());
}

}  // namespace

Entry Entry::from(JsonView json) {
  const auto time = [&](const char* key) { return parse_time(json[key].text()); };
  const JsonView ports = json["ports"];
  const JsonView access = json["access"];
  Entry entry{.name = json["name"].text(),
              .id = json["id"].text(),
              .kind = json["kind"].text(),
              .console = json["console"].text(),
              .created_at = time("createdAt").value_or(Time()),
              .hours = json["hours"].integer().value_or(0),
              .hash = json["hash"].text(),
              .lease = akash::LeaseId::from(json["lease"]),
              .provider_name = json["providerName"].text(),
              .region = json["region"].text(),
              .gpus = json["gpus"].text(),
              .price = json["dollarsAnHour"].number().value_or(0),
              .leased_at = time("leasedAt"),
              .ends_at = time("endsAt"),
              .closed_at = time("closedAt"),
              .cost = json["dollars"].number().value_or(0),
              .ports = {ports["head"].text(),
                        ports["dashboard"].integer().value_or(0),
                        {},
                        ports["nodes"].integer().value_or(1)},
              .access = {access["token"].text(), access["gatewayCertificate"].text(),
                         access["certificate"].text(), access["key"].text(), access["gateway"].text()},
              .is_detached = json["detached"].is_true(),
              .job_id = json["jobId"].text(),
              .serve_port = json["servePort"].integer().value_or(0),
              .routes = json["routes"].texts(),
              .run_uid = json["runUid"].text(),
              .attempt = json["attempt"].integer().value_or(1)};
  for (const auto& agent : ports["agents"].members())
    entry.ports.agents[agent.key()] = JsonView(agent.value()).integer().value_or(0);
  if (json["version"].integer() != kFormatVersion || entry.name.empty() || entry.id.empty())
    throw Error("it is not an entry of version {}", kFormatVersion);
  return entry;
}

Json Entry::to_json() const {
  Json json = JsonObject{{"version", kFormatVersion},
                         {"name", name},
                         {"id", id},
                         {"kind", kind},
                         {"console", console},
                         {"createdAt", format_micro_time(created_at)},
                         {"hours", hours},
                         {"hash", hash},
                         {"lease", lease.to_json()},
                         {"providerName", provider_name},
                         {"region", region},
                         {"gpus", gpus},
                         {"dollarsAnHour", price},
                         {"leasedAt", time_or_null(leased_at)},
                         {"endsAt", time_or_null(ends_at)},
                         {"closedAt", time_or_null(closed_at)},
                         {"dollars", cost},
                         {"detached", is_detached},
                         {"jobId", job_id},
                         {"servePort", serve_port},
                         {"routes", helio::to_json(routes)},
                         {"runUid", run_uid},
                         {"attempt", attempt}};
  if (closed_at) return json;
  value_at(json, {"ports"}) =
      JsonObject{{"head", ports.head}, {"dashboard", ports.dashboard}, {"nodes", ports.nodes}};
  for (const auto& [service, port] : ports.agents) value_at(json, {"ports", "agents", service}) = port;
  value_at(json, {"access"}) = JsonObject{{"token", access.token},
                                          {"gatewayCertificate", access.gateway_certificate},
                                          {"certificate", access.certificate},
                                          {"key", access.key},
                                          {"gateway", access.gateway}};
  return json;
}

double Entry::cost_at(Time now) const {
  if (closed_at || !leased_at) return cost;
  return akash::cost_of(price, std::max(now - *leased_at, Duration()));
}

Ledger::Ledger(const StringMap& environment) : folder_(state_folder(environment) / "akash") {}

std::vector<Entry> Ledger::entries(const std::function<void(std::string_view)>& warn) const {
  std::vector<Entry> all;
  for (const os::Path& file : files_in(folder_)) {
    try {
      Entry entry = Entry::from(parse_json(os::read_file(file)));
      if (std::error_code is_gone; entry.closed_at && os::wall_now() - *entry.closed_at > kTimeToRemember) {
        fs::remove(file, is_gone);
      } else {
        all.push_back(std::move(entry));
      }
    } catch (const Error& error) {
      warn(fmt::format("{} cannot be read, so look for its deployment in Akash Console: {}", file.string(),
                       error.what()));
    }
  }
  std::ranges::sort(all, {}, &Entry::created_at);
  return all;
}

Entry Ledger::read_again(const Entry& entry) const {
  return Entry::from(parse_json(os::read_file(file_of(entry))));
}

void Ledger::make_folder(const std::string& name) const try {
  create_directories(folder_ / name);
  permissions(folder_, fs::perms::owner_all);
} catch (const fs::filesystem_error& error) {
  throw Error("cannot write leases down in {}: {}", folder_.string(), error.code().message());
}

void Ledger::save(const Entry& entry) const {
  make_folder(entry.name);
  os::write_durably(file_of(entry), to_pretty_json_text(entry.to_json()));
  if (std::error_code is_absent; entry.closed_at && entry.leased_at)
    fs::remove(token_file(entry.name), is_absent);
}

os::Descriptor Ledger::claim(const std::string& name) const {
  make_folder(name);
  return os::try_lock(folder_ / name / "lock");
}

}  // namespace helio::run::lease
