#include "run/local/fitness.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "layout/start_flags.h"

namespace helio::run::local {
namespace {

constexpr int64_t kMiB = int64_t{1} << 20U;
// The proportional set size of an idle Ray 2.54 node, with room for one job's driver on the head.
constexpr int64_t kHeadBytes = 1300 * kMiB;
constexpr int64_t kWorkerBytes = 300 * kMiB;
// Ray's smallest object store, and the share of a node's memory that it takes by default.
constexpr int64_t kSmallestObjectStore = 80 * kMiB;
constexpr double kObjectStoreShare = 0.3;

class Names {
 public:
  void add(std::string name) {
    if (std::ranges::find(names_, name) == names_.end()) names_.push_back(std::move(name));
  }

  /// Adds the fields that `object` sets, apart from those that do have an effect.
  void add_all_but(JsonView object, std::initializer_list<std::string_view> honoured) {
    for (const auto& member : object.members()) {
      const JsonView value = member.value();
      const bool empty = !value.exists() || value.boolean() == false ||
                         (value.json().is_structured() && value.items().empty() && value.members().empty());
      if (!empty && std::ranges::find(honoured, std::string_view(member.key())) == honoured.end())
        add(member.key());
    }
  }

  Strings take() { return std::move(names_); }

 private:
  Strings names_;
};

double gibibytes(int64_t bytes) { return static_cast<double>(bytes) / (1024.0 * kMiB); }

double total_of(const model::ClusterSpec& spec, std::string_view flag) {
  double total = 0;
  for (const model::GroupSpec* group : spec.groups()) {
    const layout::StartFlags flags = layout::start_flags(spec, *group, {});
    total += parse_real(lookup(flags, flag)).value_or(0) * static_cast<double>(group->desired_pods());
  }
  return total;
}

}  // namespace

Strings meaningless_fields(const model::ClusterSpec& spec) {
  Names names;
  for (const model::GroupSpec* group : spec.groups()) {
    const JsonView pod = JsonView(group->pod_template)["spec"];
    names.add_all_but(group->ray_container(), {"name", "env", "envFrom", "resources"});
    names.add_all_but(pod, {"containers"});
    if (pod["containers"].items().size() > 1) names.add("containers after the first");
    if (!group->node_labels.empty()) names.add("labelRefs");
  }
  names.add_all_but(spec["headGroupSpec"], {"template", "rayStartParams", "resources", "labels"});
  names.add_all_but(spec.json, {"rayVersion", "headGroupSpec", "workerGroupSpecs", "authOptions"});
  return names.take();
}

void check_capacity(const model::ClusterSpec& spec, const os::Machine& machine, Problems& problems) {
  const int64_t workers = spec.desired_worker_pods();
  const int64_t needed = kHeadBytes + (workers * kWorkerBytes);
  if (needed > machine.free_memory_bytes) {
    const int64_t fitting = (machine.free_memory_bytes - kHeadBytes) / kWorkerBytes;
    const auto largest = std::ranges::max_element(spec.workers, {}, &model::GroupSpec::desired_pods);
    problems.error(
        workers > 0 ? largest->path / "replicas" : spec.head.path,
        fmt::format("a head and {} need {:.1f} GiB of memory just to start, and {:.1f} GiB is free",
                    counted(workers, "worker"), gibibytes(needed), gibibytes(machine.free_memory_bytes)),
        machine.free_memory_bytes >= kHeadBytes
            ? fmt::format("run with --max-workers {}, or on Kubernetes", fitting)
            : "free some memory, or run it on Kubernetes");
    return;
  }
  const auto warn_if_short = [&](std::string_view flag, std::string_view noun, int64_t present) {
    if (const double asked = total_of(spec, flag); asked > static_cast<double>(present)) {
      problems.warn("small-machine", spec.path,
                    fmt::format("asks for {} {}{} and this machine has {}", asked, noun,
                                asked == 1 ? "" : "s", present),
                    "Ray will schedule as if they were all there");
    }
  };
  warn_if_short("num-cpus", "CPU", machine.cpus);
  warn_if_short("num-gpus", "GPU", machine.gpus);
  if (spec.autoscaling && workers == 0 && !spec.workers.empty()) {
    problems.warn("small-machine", spec.workers.front().path / "replicas",
                  "is 0 and nothing autoscales here, so only the head will run",
                  "raise it if the job needs workers");
  }
}

int64_t object_store_bytes(const model::ClusterSpec& spec, const model::GroupSpec& group,
                           const os::Machine& machine) {
  const auto share_of = [](int64_t bytes) {
    return static_cast<int64_t>(static_cast<double>(bytes) * kObjectStoreShare);
  };
  const int64_t nodes = 1 + spec.desired_worker_pods();
  const int64_t room =
      std::min(machine.free_memory_bytes / 2, machine.free_shared_memory_bytes * 9 / 10) / nodes;
  const auto limit = Quantity::from(group.ray_container()["resources"]["limits"]["memory"]);
  const int64_t wanted = parse_integer(lookup(group.ray_start_params, "object-store-memory"))
                             .value_or(share_of(limit ? limit->rounded_up() : machine.free_memory_bytes));
  return std::max(std::min({wanted, room, machine.largest_shared_mapping_bytes}), kSmallestObjectStore);
}

}  // namespace helio::run::local
