#include "akash/lease/mending.h"

#include <algorithm>

#include <fmt/format.h>

#include "akash/lease/money.h"
#include "akash/ray_services.h"
#include "akash/sdl/amounts.h"
#include "akash/sdl/judges.h"

namespace helio::akash {
namespace {

class ChangeList {
 public:
  Problems problems;

  void add_refused_values(const SdlFile& file) {
    Problems refused = judge(file.document.json);
    refused.append(file.problems);
    for (const Problem& problem : refused.all()) {
      const std::string path = problem.path.text();
      const auto is_named = [&](const Problem& change) { return change.path.text() == path; };
      if (!problem.refused_by.empty() && std::ranges::none_of(problems.all(), is_named))
        add(problem.path, "is written anew, because of this: " + problem.cause);
    }
  }

  void compare(const RayNode& before, const RayNode& after) {
    compare_ports(before.service, after.service);
    compare_start(before, after);
    compare_variables(before, after);
    compare_sizes(before.service, after.service);
    compare_prices(before.service, after.service);
  }

 private:
  void add(const FieldPath& path, const std::string& change) {
    // Services may share a profile.
    const auto is_same = [&](const Problem& one) {
      return one.path.text() == path.text() && one.cause == change;
    };
    if (std::ranges::none_of(problems.all(), is_same)) problems.note("changed", path, change);
  }

  void compare_ports(const Service& before, const Service& after) {
    const std::vector<Port> kept = after.ports();
    for (const Port& port : before.ports()) {
      const auto same = std::ranges::find(kept, port.number, &Port::number);
      if (port.is_public && (same == kept.end() || !same->is_public)) {
        add(port.place.path, fmt::format("port {} was open to the internet, and is closed", port.number));
      } else if (same == kept.end()) {
        add(port.place.path,
            fmt::format("port {} is left out, as a lease's Pods reach each other on all ports", port.number));
      }
    }
    for (const Port& port : kept) {
      if (port.is_public && !port.is_ingress())
        add(before.definition["expose"].path,
            fmt::format("gets port {}, for a gateway that only this machine can use", port.number));
    }
  }

  void compare_start(const RayNode& before, const RayNode& after) {
    const auto only_in = [](const RayStart& one, const RayStart& other) {
      Strings flags;
      for (const auto& flag : one.flags) {
        const std::string value = one.flag(flag.first);
        if (other.flag(flag.first) != value)
          flags.push_back("--" + flag.first + (value == "true" ? "" : "=" + value));
      }
      return join(flags, " ");
    };
    const FieldPath path = before.command().path;
    if (const std::string lost = only_in(before.start, after.start); !lost.empty())
      add(path, "loses " + lost);
    if (const std::string won = only_in(after.start, before.start); !won.empty()) add(path, "gets " + won);
    if (!before.start.is_head && !contains(before.start.before, "until ray health-check"))
      add(path, "now waits for the head");
    if (contains(after.start.before, kRefuseOldRay) && !contains(before.start.before, kRefuseOldRay))
      add(path, "now checks that Ray is new enough to ask for a token");
    if (!contains(before.start.before, "ulimit") && contains(after.start.before, "ulimit"))
      add(path, "now raises the limit on open files");
  }

  void compare_variables(const RayNode& before, const RayNode& after) {
    const FieldPath path = before.service.definition["env"].path;
    if (before.token() != after.token())
      add(path, after.token().empty() ? "loses its token" : "gets a token for Ray");
    for (const auto& variable : before.service.environment()) {
      if (!variable.second.empty() && after.service.variable(variable.first).empty())
        add(path, "loses " + variable.first);
    }
  }

  void compare_size(const Place& size, int64_t leased_bytes) {
    if (bytes_for_go(size.as_written()) != leased_bytes)
      add(size.path, fmt::format("{} becomes {}", size.as_written(), size_text(leased_bytes)));
  }

  void compare_sizes(const Service& before, const Service& after) {
    compare_size(before.resources["memory"]["size"], after.memory());
    const std::vector<Volume> own = before.volumes();
    for (const Volume& volume : after.volumes()) {
      const std::string mount = after.mount_of(volume);
      const auto same =
          std::ranges::find(own, mount, [&](const Volume& one) { return before.mount_of(one); });
      if (same == own.end()) {
        add(before.resources["storage"].path,
            fmt::format("gets {} {}", size_text(volume.bytes), mount.empty() ? "of disk" : "at " + mount));
        continue;
      }
      compare_size(same->place["size"], volume.bytes);
      if (same->name != volume.name) add(same->place["name"].path, "becomes " + volume.name);
      const Place kind = same->place["attributes"]["class"];
      if (const std::string leased = volume.place["attributes"]["class"].text(); kind.text() != leased)
        add(kind.path, "becomes " + leased);
    }
  }

  void compare_prices(const Service& before, const Service& after) {
    if (before.placement != after.placement)
      add(before.deployment.path,
          fmt::format("moves to the placement {}, as Ray's nodes must share one", after.placement));
    if (const Place denomination = before.price["denom"]; denomination.text() != kDollarDenomination)
      add(denomination.path, fmt::format("{} becomes {}, the only currency that the chain takes",
                                         denomination.text(), kDollarDenomination));
    const Place amount = before.price["amount"];
    const double leased = parse_real(after.price["amount"].as_written()).value_or(0);
    if (parse_real(amount.as_written()) != leased)
      add(amount.path, fmt::format("{} becomes {}, which is {} an hour for each replica", amount.as_written(),
                                   leased, format_dollars(dollars_an_hour(leased))));
  }
};

void keep_demands(const Place& placement, Json& exported) {
  for (const Place& attribute : placement["attributes"].members())
    object_at(exported, {"attributes"}).emplace(attribute.key(), attribute.as_written());
  for (const char* list : {"allOf", "anyOf"}) {
    const Strings auditors = placement["signedBy"][list].value.texts();
    if (!auditors.empty()) object_at(exported, {"signedBy"}).emplace(list, to_json(auditors));
  }
}

}  // namespace

std::string placement_of(const SdlFile& file) {
  const std::vector<RayNode> nodes = ray_nodes({file.document.json});
  const auto head = std::ranges::find_if(nodes, [](const RayNode& node) { return node.start.is_head; });
  return head == nodes.end() ? "akash" : head->service.placement;
}

void keep_placement(const SdlFile& file, Json& exported) {
  const Place sdl{file.document.json};
  Json& placement = object_at(exported, {"profiles", "placement"}).begin()->value();
  for (const RayNode& node : ray_nodes(sdl)) {
    const Service& service = node.service;
    if (node.start.is_head) keep_demands(sdl["profiles"]["placement"][service.placement], placement);
    const std::string amount = service.price["amount"].as_written();
    // Many files write a huge amount for "no limit", so only a lower one than ours is kept.
    const std::optional<double> usual = JsonView(placement)["pricing"][service.name]["amount"].number();
    if (service.price["denom"].text() == kDollarDenomination && is_decimal(amount) &&
        parse_real(amount) > 0 && parse_real(amount) < usual)
      value_at(placement, {"pricing", service.name, "amount"}) = amount;
  }
}

model::Findings list_changes(const SdlFile& file, JsonView leased) {
  ChangeList changes;
  const std::vector<RayNode> after = ray_nodes({leased});
  for (const RayNode& node : ray_nodes({file.document.json})) {
    const auto same = std::ranges::find_if(after, [&](const RayNode& one) {
      return node.start.is_head ? one.start.is_head : one.service.name == node.service.name;
    });
    if (same != after.end()) changes.compare(node, *same);
  }
  changes.add_refused_values(file);
  model::Findings findings;
  file.document.locate(changes.problems, findings);
  return findings;
}

}  // namespace helio::akash
