#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "model/cluster/tpu.h"
#include "model/name_rules.h"
#include "model/validate.h"

namespace helio::model {
namespace {

constexpr int64_t kChipsOfAHost = 4;

struct Generation {
  std::string_view accelerator;
  std::string_view listed_shapes;
  int64_t most_chips_in_cubes = 0;  ///< Also valid: three multiples of 4, up to this many chips.
  bool has_hosts_of_eight = false;
};

constexpr std::string_view kSmallCuboids = "2x2x1 2x2x2 2x2x4 2x4x4";
constexpr std::string_view kFlatShapes = "1x1 2x2 2x4 2x8 4x4 4x8 8x8 8x16 16x16";
constexpr std::array<Generation, 6> kGenerations = {{{"tpu-v4-podslice", kSmallCuboids, 4096},
                                                     {"tpu-v5p-slice", kSmallCuboids, 8960},
                                                     {"tpu7x", "1x1x1 2x2x1 2x2x2 2x2x4 2x4x4", 9216},
                                                     {"tpu-v5-lite-podslice", kFlatShapes, 0, true},
                                                     {"tpu-v5-lite-device", "1x1 2x2 2x4", 0, true},
                                                     {"tpu-v6e-slice", kFlatShapes, 0, true}}};

FieldPath selector_path(const GroupSpec& group, const char* key) {
  return group.path / "template" / "spec" / "nodeSelector" / key;
}

FieldPath chips_path(const GroupSpec& group, const TpuRequest& request) {
  return group.path / "template" / "spec" / "containers" / request.containers.front() / "resources";
}

bool has_shape(const Generation& generation, const TpuRequest& request) {
  const std::vector<int64_t> sides = request.dimensions();
  return std::ranges::count(split(generation.listed_shapes, ' '), request.topology) > 0 ||
         (sides.size() == 3 && request.slice_chips() <= generation.most_chips_in_cubes &&
          std::ranges::all_of(sides, [](int64_t side) { return side % 4 == 0; }));
}

/// Checks that the topology exists and the Pod takes all chips of its node. True for unknown accelerators.
bool check_hardware(const GroupSpec& group, const TpuRequest& request, Problems& problems) {
  const auto* generation = std::ranges::find(kGenerations, request.is_v7x() ? "tpu7x" : request.accelerator,
                                             &Generation::accelerator);
  if (generation == kGenerations.end()) {
    problems.warn("unknown-tpu", selector_path(group, kTpuAccelerator),
                  request.accelerator.empty() ? "is missing, so the topology is not checked"
                                              : "is not known, so the topology is not checked");
    return true;
  }
  if (!has_shape(*generation, request)) {
    problems.error(selector_path(group, kTpuTopology),
                   fmt::format("{} has no topology {}", request.accelerator, request.topology),
                   fmt::format("use one of {}{}", replace_all(generation->listed_shapes, " ", ", "),
                               generation->most_chips_in_cubes > 0 ? ", or three multiples of 4" : ""));
    return false;
  }
  const int64_t total = request.slice_chips();
  const int64_t usual = request.accelerator.ends_with("-device") ? total : std::min(total, kChipsOfAHost);
  if (request.chips == usual || (generation->has_hosts_of_eight && request.chips == 8 && total == 8))
    return true;
  problems.error(chips_path(group, request),
                 fmt::format("asks for {}, but a host of {} {} has {}", counted(request.chips, "TPU chip"),
                             request.accelerator, request.topology, usual),
                 fmt::format("ask for {}, with numOfHosts {}", usual, total / usual));
  return false;
}

void check_size(const GroupSpec& group, const TpuRequest& request, Problems& problems) {
  const std::string sum =
      fmt::format("topology {} has {}", request.topology, counted(request.slice_chips(), "chip"));
  if (request.slice_chips() % request.chips != 0) {
    problems.error(chips_path(group, request),
                   fmt::format("asks for {} in each Pod, but {}", request.chips, sum),
                   "ask for the chips of one host");
  } else if (request.hosts() > kMostHosts) {
    problems.error(selector_path(group, kTpuTopology),
                   fmt::format("needs {} hosts, but at most {} are supported", request.hosts(), kMostHosts));
  } else if (group.is_head && request.hosts() > 1) {
    problems.error(selector_path(group, kTpuTopology),
                   fmt::format("needs {} hosts, but there is one head", request.hosts()),
                   "give the TPUs to a worker group");
  } else if (group.hosts != request.hosts()) {
    problems.error(group.path / "numOfHosts",
                   fmt::format("is {}, but {} and each Pod takes {}", group.hosts, sum, request.chips),
                   fmt::format("set it to {}", request.hosts()));
  }
}

void check_topology(const GroupSpec& group, const TpuRequest& request, Severity without_selectors,
                    Problems& problems) {
  const FieldPath path = selector_path(group, kTpuTopology);
  const std::string fix = "set it to the slice's shape, such as 2x2x2";
  if (request.topology.empty()) {
    problems.add({path, "is missing, but GKE needs it to give a Pod TPUs", fix,
                  request.accelerator.empty() ? without_selectors : Severity::kError});
    if (group.hosts > kMostHosts)
      problems.error(group.path / "numOfHosts",
                     fmt::format("is more than the {} that a TPU slice may have", kMostHosts));
  } else if (request.dimensions().empty()) {
    problems.error(path, fmt::format("{:?} is not a topology", request.topology), fix);
  } else if (check_hardware(group, request, problems)) {
    check_size(group, request, problems);
  }
}

void check_names(const ClusterSpec& spec, const GroupSpec& group, Problems& problems) {
  // Cap `maxReplicas`, which is often left at its huge default.
  constexpr int64_t kMostSlices = 1000;
  const int64_t slices =
      std::max({group.desired_replicas(), spec.autoscaling ? std::min(group.max_replicas, kMostSlices) : 0,
                int64_t{1}});
  const bool has_host_names = group.hosts > 1 || is_multislice(group);
  const std::string longest = fmt::format("{}-{}{}", group.name, slices - 1,
                                          has_host_names ? fmt::format("-{}", group.hosts - 1) : "");
  if (longest.size() > kMaxLabelLength) {
    problems.error(
        group.path / "groupName",
        fmt::format("gives the name {}, which has more than {} characters", longest, kMaxLabelLength),
        fmt::format("shorten it by {}", longest.size() - kMaxLabelLength));
  } else if (has_host_names && !is_dns_label(longest)) {
    problems.error(group.path / "groupName", fmt::format("gives {}, which is not a host name", longest),
                   "use lower-case letters, digits and dashes");
  }
}

void check_slice_count(const ClusterSpec& spec, const GroupSpec& group, Problems& problems) {
  const JsonView variable = group.ray_container()["env"].item_with("name", kSliceCount);
  const std::optional<int64_t> slices = parse_integer(variable["value"].text());
  const bool may_change = spec.autoscaling && group.min_replicas != group.max_replicas;
  if (!slices || group.suspended || (!may_change && *slices == group.desired_replicas())) return;
  problems.warn("slice-count", group.path / "replicas",
                fmt::format("{} MEGASCALE_NUM_SLICES, {}, so the slices will not find each other",
                            may_change ? "may be scaled away from" : "is not", *slices),
                fmt::format("set replicas, minReplicas and maxReplicas to {}", *slices));
}

}  // namespace

void check_tpus(const ClusterSpec& spec, Severity without_selectors, Problems& problems) {
  for (const GroupSpec* group : spec.groups()) {
    const std::optional<TpuRequest> request = TpuRequest::of(*group);
    if (!request) continue;
    check_topology(*group, *request, without_selectors, problems);
    check_names(spec, *group, problems);
    check_slice_count(spec, *group, problems);
  }
  if (std::optional<AutoscalingCaveat> caveat = tpu_autoscaling_caveat(spec))
    problems.add(std::move(caveat->problem));
}

}  // namespace helio::model
