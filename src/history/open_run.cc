#include "history/open_run.h"

#include "base/backoff.h"
#include "base/encoding.h"
#include "history/secrets/withhold.h"
#include "os/log.h"

namespace helio::history {
namespace {

constexpr size_t kMaxSentenceBytes = 400;
constexpr Duration kAmountsPeriod = 30s;

}  // namespace

Task<std::shared_ptr<OpenRun>> OpenRun::open(Archive& archive, Record fresh) {
  // A complete index can tell that a run is new, even while the store is away.
  std::optional<Record> stored;
  if (!archive.index().is_complete() || archive.index().get(fresh.scope, fresh.id))
    stored = co_await archive.load(fresh.scope, fresh.id);
  co_return std::make_shared<OpenRun>(archive, stored.value_or(std::move(fresh)), !stored);
}

void OpenRun::note(Moment moment) {
  moment.detail = abbreviate(printable(mask->apply(moment.detail)), kMaxSentenceBytes);
  record.note(std::move(moment));
}

void OpenRun::note_gap(std::string_view what, std::string_view why) {
  record.note_gap(abbreviate(printable(fmt::format("{} could not be recorded: {}", what, mask->apply(why))),
                             kMaxSentenceBytes));
}

void OpenRun::set_entrypoint(const std::string& command) {
  constexpr size_t kMaxBytes = 200;
  if (record.entrypoint.empty())
    record.entrypoint = abbreviate(printable(withhold_from_text(command, *mask), "\n"), kMaxBytes);
}

Task<> OpenRun::save() {
  const os::Semaphore::Permit permit = co_await saving_.acquire();
  Json json = record.to_json();
  const size_t whole = std::hash<std::string>()(to_json_text(json));
  for (const char* amount : {"bytes", "logBytes", "peakUsage", "held"}) object_at(json, {}).erase(amount);
  const size_t essence = std::hash<std::string>()(to_json_text(json));
  if (whole == saved_.whole ||
      (essence == saved_.essence && os::monotonic_now() < saved_.at + kAmountsPeriod))
    co_return;
  co_await archive.save(record);
  saved_ = {whole, essence, os::monotonic_now()};
}

Task<> OpenRun::put_json(std::string name, Json value) {
  std::string text = to_pretty_json_text(value);
  const Written now{std::hash<std::string>()(text), text.size()};
  if (written_[name].hash == now.hash) co_return;
  co_await archive.store().put(record.folder() + name, std::move(text));
  record.bytes += now.bytes - std::exchange(written_[name], now).bytes;
}

Task<> OpenRun::put_manifest(JsonArray objects) {
  return put_json(kManifestFile,
                  JsonObject{{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(objects)}});
}

Task<> OpenRun::put_log(LogName name, std::string text) {
  const std::optional<Cursor> cursor = co_await logs.cursor(name);
  if (cursor) co_return;
  const Cursor none;
  const size_t skipped = text.size() - std::min<size_t>({text.size(), kMaxSegmentBytes / 2, cap()});
  co_await logs.append(name, mask->apply(text.substr(skipped)), none, skipped);
}

Task<> OpenRun::put_code(std::string name, os::Path file) {
  Sha256 hash;
  StoredPackage package{std::move(name), ""};
  const std::function<void(std::string_view)> add = [&](std::string_view piece) {
    hash.add(piece);
    package.bytes += piece.size();
  };
  co_await store::read_in_turns(file, add);
  package.hash = to_hex(hash.digest());
  if (package.bytes > cap()) throw Error("it is larger than the limit of {}", format_bytes(cap()));
  co_await archive.store().put_file(code_key(record.scope, package.hash), file);
  record.code.push_back(std::move(package));
  co_await save();
}

Task<> OpenRun::close(Time ended_at) {
  if (record.outcome == Outcome::kRunning) record.outcome = Outcome::kEnded;
  record.note({ended_at, "Ended", "", std::string(to_string(record.outcome))});
  record.ended_at = ended_at;
  try {
    const std::vector<store::Entry> files = co_await archive.store().list(record.folder());
    record.bytes = archive.store().room_for(files);
  } catch (const Error& error) {
    log::debug("The run keeps its estimated size", {{"run", record.id}, {"error", error.what()}});
  }
  co_await save();
}

Task<> keep_trying(std::string what, std::function<Task<>()> step) {
  for (int failures = 0;; ++failures) {
    try {
      co_await step();
      co_return;
    } catch (const Error& error) {
      if (failures == 0) log::warn("Cannot " + what + " yet", {{"error", error.what()}});
    }
    co_await os::sleep_for(doubled(250ms, failures, 5s));
  }
}

}  // namespace helio::history
