#include "model/cluster/tpu.h"

#include <algorithm>
#include <numeric>

#include "base/kubernetes/quantity.h"
#include "model/cluster/ray_version.h"

namespace helio::model {
namespace {

/// Far above any real size, and small enough that multiplying dimensions cannot overflow.
constexpr int64_t kMostOfAnything = 4096;

bool runs_autoscaler_v1(const ClusterSpec& spec) {
  if (!spec.autoscaler_version.empty()) return spec.autoscaler_version == "v1";
  const JsonView variable = spec.head.ray_container()["env"].item_with("name", "RAY_enable_autoscaler_v2");
  if (variable.exists())
    return variable["value"].text() != "1" && to_lower(variable["value"].text()) != "true";
  return ray_version_at_least(spec.ray_version, 0, 0) && !ray_version_at_least(spec.ray_version, 2, 47);
}

AutoscalingCaveat caveat(std::string reason, bool is_fatal, FieldPath path, std::string cause,
                         std::string fix) {
  return {std::move(reason),
          is_fatal,
          {std::move(path), std::move(cause), std::move(fix), Severity::kWarning, "slice-autoscaling"}};
}

}  // namespace

std::optional<TpuRequest> TpuRequest::of(JsonView pod_spec) {
  TpuRequest request;
  for (size_t i = 0; i < pod_spec["containers"].items().size(); ++i) {
    const JsonView resources = pod_spec["containers"][i]["resources"];
    const auto amount_in = [&](std::string_view side) {
      return Quantity::from(resources[side][kTpuResource]).value_or(Quantity()).rounded_up();
    };
    const int64_t chips = amount_in("requests") > 0 ? amount_in("requests") : amount_in("limits");
    if (chips <= 0) continue;
    request.containers.push_back(i);
    request.chips += std::min(chips, kMostOfAnything);
  }
  if (request.containers.empty()) return std::nullopt;
  request.topology = pod_spec["nodeSelector"][kTpuTopology].text();
  request.accelerator = pod_spec["nodeSelector"][kTpuAccelerator].text();
  return request;
}

std::optional<TpuRequest> TpuRequest::of(const GroupSpec& group) {
  return of(JsonView(group.pod_template)["spec"]);
}

std::vector<int64_t> TpuRequest::dimensions() const {
  constexpr size_t kMostDimensions = 4;
  const Strings parts = split(topology, 'x');
  std::vector<int64_t> numbers;
  for (const std::string& part : parts) numbers.push_back(parse_integer(part).value_or(0));
  const bool is_sound =
      join(parts, "x") == topology && numbers.size() <= kMostDimensions &&
      std::ranges::all_of(numbers, [](int64_t number) { return number > 0 && number <= kMostOfAnything; });
  return is_sound ? numbers : std::vector<int64_t>();
}

int64_t TpuRequest::slice_chips() const {
  const std::vector<int64_t> numbers = dimensions();
  return std::accumulate(numbers.begin(), numbers.end(), int64_t{1}, std::multiplies());
}

bool has_tpu_slices(const GroupSpec& group) { return group.hosts > 1 && TpuRequest::of(group); }

bool is_multislice(const GroupSpec& group) {
  const auto asks_for_it = [](JsonView container) {
    return container["env"].item_with("name", kSliceCount).exists();
  };
  return std::ranges::any_of(JsonView(group.pod_template)["spec"]["containers"].items(), asks_for_it) &&
         TpuRequest::of(group);
}

std::optional<AutoscalingCaveat> tpu_autoscaling_caveat(const ClusterSpec& spec) {
  if (!spec.autoscaling) return std::nullopt;
  for (const GroupSpec* group : spec.groups()) {
    const std::optional<TpuRequest> request = TpuRequest::of(*group);
    if (!request || !request->is_v7x()) continue;
    return caveat("UnknownToAutoscaler", true,
                  group->path / "template" / "spec" / "nodeSelector" / kTpuAccelerator,
                  "stops the autoscaler of Ray 2.54, for every group, since that does not know tpu7x",
                  "turn autoscaling off and set replicas, or use a Ray whose autoscaler knows it");
  }
  const auto sliced = std::ranges::find_if(spec.workers, has_tpu_slices);
  if (sliced == spec.workers.end()) return std::nullopt;
  if (runs_autoscaler_v1(spec)) {
    return caveat(
        "AutoscalerV1", true, spec.path / "autoscalerOptions" / "version",
        "autoscaler v1 takes hosts for slices, so it adds too many, even when it means to remove one",
        "set it to v2");
  }
  if (spec["autoscalerOptions"]["upscalingMode"].text() == "Conservative") {
    return caveat("ConservativeUpscaling", true, spec.path / "autoscalerOptions" / "upscalingMode",
                  "Conservative asks for fewer hosts at a time than a slice has, so none is added",
                  "remove it");
  }
  return caveat(
      "WholeSlicesOnly", false, sliced->path / "numOfHosts",
      "Ray adds a slice only for demand that needs all of its hosts, and removes it when any one is idle",
      "hold each slice with a placement group of one TPU bundle for each host");
}

}  // namespace helio::model
