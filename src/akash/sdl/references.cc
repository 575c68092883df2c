#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "akash/sdl/judges.h"
#include "akash/sdl/sdl.h"
#include "model/name_rules.h"

namespace helio::akash {
namespace {

constexpr const char* kReferenceRule = "sdl-reference";

/// Returns whether `section` has `name`.
bool expect_in(const Place& section, const std::string& name, const Place& referrer, Verdict& verdict) {
  if (section[name].exists()) return true;
  Strings names;
  for (const Place& member : section.members()) names.push_back(member.key());
  const std::optional<std::string> guess = closest_word(name, names);
  verdict.refuse(kParsers, referrer, kReferenceRule, fmt::format("{} has no {:?}", section.path.text(), name),
                 guess ? fmt::format("did you mean {}?", *guess) : "");
  return false;
}

void check_deployments(const Place& sdl, Verdict& verdict) {
  for (const Place& service : sdl["services"].members()) {
    if (!sdl["deployment"].has(service.key()))
      verdict.refuse(kTypeScript, service, kReferenceRule, "is not deployed",
                     "add it under deployment, or remove it");
  }
  for (const Place& service : sdl["deployment"].members()) {
    for (const Place& deployment : service.members()) {
      const std::string profile = deployment["profile"].as_written();
      const Place placements = sdl["profiles"]["placement"];
      expect_in(sdl["services"], service.key(), service, verdict);
      if (!deployment["profile"].exists()) continue;
      expect_in(sdl["profiles"]["compute"], profile, deployment["profile"], verdict);
      if (expect_in(placements, deployment.key(), deployment, verdict))
        expect_in(placements[deployment.key()]["pricing"], profile, deployment["profile"], verdict);
    }
  }
}

void check_mounts(const Service& service, const std::string& version, Verdict& verdict) {
  const std::vector<Volume> volumes = service.volumes();
  const Place mounts = service.definition["params"]["storage"];
  // The Go parser always calls a single volume "default". The TypeScript parser uses only explicit names.
  const bool is_lone = service.resources["storage"].value.json().is_object();
  std::set<std::string> paths;
  for (const Place& mount : mounts.members()) {
    const bool for_go =
        is_lone ? mount.key() == "default" : std::ranges::count(volumes, mount.key(), &Volume::name) > 0;
    const bool for_typescript = std::ranges::any_of(
        volumes, [&](const Volume& one) { return one.place["name"].text() == mount.key(); });
    verdict.refuse(only_if(!for_go, kGo) | only_if(!for_typescript, kTypeScript), mount, kReferenceRule,
                   fmt::format("{} lists no volume of this name", service.resources["storage"].path.text()));
    if (!paths.insert(mount["mount"].text()).second)
      verdict.refuse(kParsers, mount["mount"], kReferenceRule, "another volume is mounted there");
  }
  for (const Volume& volume : volumes) {
    if (volume.is_persistent && mounts[volume.place["name"].text()]["mount"].text().empty())
      verdict.refuse(kTypeScript | only_if(mounts.members().empty() && version == "2.0", kGo),
                     mounts[volume.name], kReferenceRule, "is persistent, and so needs a mount");
  }
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 && name != "." &&
         !name.starts_with("..") && is_alphanumeric_or("_-.", name);
}

void check_names(const Service& service, Verdict& verdict) {
  if (!model::is_service_name(service.name))
    verdict.refuse(kGo, service.definition, "name",
                   "must be lower-case letters, digits and dashes, starting with a letter");
  for (const Place& entry : service.definition["env"].items()) {
    // Look only at the name: the value may be a secret.
    const std::string name = entry.as_written().substr(0, entry.as_written().find('='));
    if (entry.exists() && !entry.value.json().is_structured() && !is_variable_name(name))
      verdict.refuse(kGo, entry, "name", "does not start with a variable's name",
                     "write NAME=value, without spaces");
  }
}

void check_hosts(const std::vector<Service>& services, Verdict& verdict) {
  std::set<std::string> taken;
  for (const Service& service : services) {
    for (const Port& port : service.ports()) {
      for (const Place& host : port.place["accept"].items()) {
        if (!host.exists()) continue;
        if (!model::is_dns_subdomain(host.as_written()))
          verdict.refuse(kGo, host, "name", "is not a host's name in lower case");
        if (!taken.insert(host.as_written()).second || port.place["to"].items().size() > 1)
          verdict.refuse(kGo, host, "name", "is accepted more than once",
                         "give it to one port, with one entry under to");
      }
    }
  }
}

void check_leased_addresses(const Place& sdl, Verdict& verdict) {
  std::set<std::string> used;
  std::set<std::string> ports;
  const auto check = [&](const Place& port, const Place& to) {
    const std::string name = to["ip"].text();
    if (name.empty()) return;
    used.insert(name);
    expect_in(sdl["endpoints"], name, to["ip"], verdict);
    if (!to["global"].says_yes())
      verdict.refuse(kParsers, to["global"], kReferenceRule, "must be true for a leased address");
    const std::string key = join({name, port[port.has("as") ? "as" : "port"].as_written(),
                                  to_lower(port["proto"].value.text_or("tcp"))},
                                 " ");
    if (!ports.insert(key).second)
      verdict.refuse(kParsers, to["ip"], kReferenceRule, "this port of that address is taken");
  };
  for (const Place& service : sdl["services"].members()) {
    for (const Place& port : service["expose"].items()) {
      for (const Place& to : port["to"].items()) check(port, to);
    }
  }
  for (const Place& endpoint : sdl["endpoints"].members()) {
    if (!used.contains(endpoint.key())) verdict.refuse(kParsers, endpoint, kReferenceRule, "is not used");
  }
}

void check_confidentiality(const std::vector<Service>& services, Verdict& verdict) {
  StringMap of_placement;
  for (const Service& service : services) {
    const Place tee = service.definition["params"]["tee"];
    if (tee.text().empty()) continue;
    const bool is_blank = service.resources["gpu"]["units"].value.json() == "";
    if (tee.text() == "cpu-gpu" && service.gpus() == 0)
      verdict.refuse(kGo | only_if(!is_blank, kTypeScript), tee, kReferenceRule, "needs GPUs");
    if (of_placement.emplace(service.placement, tee.text()).first->second != tee.text())
      verdict.refuse(kParsers, tee, kReferenceRule, "differs from that of another service in the placement");
  }
}

void check_interconnects(const Place& sdl, const std::vector<Service>& services, Verdict& verdict) {
  std::map<std::string, bool> names_groups;
  for (const Service& service : services) {
    const Place link = service.resources["gpu"]["attributes"]["interconnect"];
    if (!link.exists()) continue;
    if (link["group"].text() == "auto")
      verdict.refuse(kTypeScript, link["group"], "name", "auto is reserved");
    if (sdl["profiles"]["placement"][service.placement]["attributes"]["capabilities/gpu-interconnect"]
            .as_written() != "true")
      verdict.refuse(kTypeScript, link, kReferenceRule,
                     "needs the placement's attribute capabilities/gpu-interconnect: true");
    if (names_groups.emplace(service.placement, link.has("group")).first->second != link.has("group"))
      verdict.refuse(kTypeScript, link, kReferenceRule,
                     "all or none of a placement's interconnects must name a group");
  }
}

}  // namespace

void check_references(const Place& sdl, Verdict& verdict) {
  check_deployments(sdl, verdict);
  check_leased_addresses(sdl, verdict);
  const std::vector<Service> services = deployed_services(sdl);
  bool has_public_port = false;
  for (const Service& service : services) {
    check_names(service, verdict);
    check_mounts(service, sdl["version"].text(), verdict);
    has_public_port = has_public_port || std::ranges::any_of(service.ports(), &Port::is_public);
  }
  if (!has_public_port)
    verdict.refuse(kGo, sdl["services"], kReferenceRule, "no deployed service has a port with global: true");
  check_hosts(services, verdict);
  check_confidentiality(services, verdict);
  check_interconnects(sdl, services, verdict);
}

}  // namespace helio::akash
