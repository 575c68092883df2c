#include <algorithm>
#include <array>

#include "inspect/lint.h"

namespace helio::inspect {
namespace {

constexpr auto kRules = std::to_array<LintRule>({
    {"unreadable", "A file that cannot be read; this one cannot be silenced"},
    {"syntax", "Text that is not YAML or JSON"},
    {"duplicate-key", "A key that another overrides"},
    {"kind", "A wrong or missing apiVersion or kind"},
    {"unknown-field", "A field that is misspelt, misplaced, or newer than this program"},
    {"missing-field", "A required field that is absent"},
    {"wrong-type", "A value of the wrong type"},
    {"wrong-value", "A value outside its range or its choices"},
    {"placeholder", "${...} or {{...}} where a name or a number belongs"},
    {"bare-fraction", "A quantity such as 0.5 without quotes"},
    {"name", "A name that is too long, malformed or taken"},
    {"group", "A group whose containers, resources or parameters cannot work"},
    {"pod", "A Pod template that Kubernetes refuses"},
    {"start-params", "rayStartParams with which Ray does not start"},
    {"history-sidecar", "historyServerOptions, which the recorder makes unnecessary"},
    {"local-path", "Code on your machine, which kubectl apply does not upload"},
    {"unbounded-gpus", "GPUs that stay after a job, or that the autoscaler may take without limit"},
    {"counts", "Bounds of a group that contradict each other"},
    {"autoscaler", "Autoscaler settings that contradict each other"},
    {"auth", "authOptions that cannot work"},
    {"network-policy", "networkPolicy rules that cannot apply, or that shut out what the cluster needs"},
    {"tls", "Variables or mounts that clash with tlsOptions"},
    {"tpu", "A TPU topology, chips and hosts that do not agree"},
    {"spec", "Anything else that the operator refuses"},
    {"unsupported", "A feature of KubeRay that Heliostat's operator lacks"},
    {"ignored-field", "A field or an annotation that has no effect"},
    {"unknown-option", "A misspelt heliostat.dev annotation"},
    {"replicas-out-of-bounds", "replicas outside minReplicas and maxReplicas"},
    {"auth-off", "authOptions without a mode"},
    {"no-redis", "Fault tolerance without Redis"},
    {"no-image", "A Ray container without an image"},
    {"job-id", "A jobId that Ray cannot use in a URL or a file name"},
    {"never-scheduled", "A schedule whose day never comes"},
    {"no-applications", "A service with nothing to serve"},
    {"no-proxy", "A service in which no Pod would take requests"},
    {"shared-storage", "A service whose clusters would share their state in Redis"},
    {"stalled-upgrade", "An incremental upgrade that moves no traffic"},
    {"named-head-service", "A named headService under a RayService"},
    {"unknown-tpu", "A TPU generation that is not known"},
    {"slice-count", "Replicas that differ from MEGASCALE_NUM_SLICES"},
    {"slice-autoscaling", "What Ray's autoscaler gets wrong about TPU slices"},
    {"version-mismatch", "An image whose Ray differs from rayVersion or from the head's, or may be too old"},
    {"exposed-dashboard", "A dashboard that is reachable from outside, without a token"},
    {"privileged", "A privileged container"},
    {"no-memory-limit", "A Ray container without a memory limit"},
    {"unsized-group", "An autoscaled group whose CPUs the autoscaler cannot tell"},
    {"sdl-reference", "A part of an Akash SDL that does not fit another"},
    {"sdl-limit", "More or less than Akash leases"},
    {"sdl-denomination", "A currency that Akash does not take"},
    {"sdl-ray", "Ray that is started or sized badly for Akash"},
    {"floating-image", "In an SDL, a Ray image whose tag moves"},
});

}  // namespace

std::span<const LintRule> lint_rules() { return kRules; }

void check_rule_id(const std::string& id) {
  Strings ids;
  for (const LintRule& rule : kRules) ids.emplace_back(rule.id);
  if (std::ranges::count(ids, id) > 0) return;
  const std::optional<std::string> guess = closest_word(id, ids);
  throw Error("there is no rule {:?}; {}", id,
              guess ? fmt::format("did you mean {}?", *guess) : "see helio lint --rules");
}

}  // namespace helio::inspect
