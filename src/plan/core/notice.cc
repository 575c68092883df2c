#include "plan/core/notice.h"

#include <array>

namespace helio::plan {
namespace {

constexpr Duration kSpotOnAws = 2min;
constexpr Duration kSpotOnGoogleAndAzure = 30s;

constexpr std::array kTaintsWithNoDeadline = {
    "karpenter.sh/disrupted",
    "karpenter.sh/disruption",
    "ToBeDeletedByClusterAutoscaler",
    "aws-node-termination-handler/asg-lifecycle-termination",
    "aws-node-termination-handler/scheduled-maintenance",
};

}  // namespace

Notice Notice::of(JsonView node) {
  const auto has = [&](const char* taint) { return node["spec"]["taints"].item_with("key", taint).exists(); };
  const auto from = [](const char* taint, std::optional<Duration> time_left) {
    return Notice{std::string("the taint ") + taint, time_left};
  };
  if (const char* taint = "cloud.google.com/impending-node-termination"; has(taint)) {
    // On other nodes this taint announces maintenance, up to an hour ahead.
    const JsonView labels = node["metadata"]["labels"];
    const bool is_spot = labels["cloud.google.com/gke-spot"].text() == "true" ||
                         labels["cloud.google.com/gke-preemptible"].text() == "true";
    return from(taint, is_spot ? std::optional(kSpotOnGoogleAndAzure) : std::nullopt);
  }
  if (node["status"]["conditions"].item_with("type", "PreemptScheduled")["status"].text() == "True")
    return {"the condition PreemptScheduled", kSpotOnGoogleAndAzure};
  if (const char* taint = "aws-node-termination-handler/spot-itn"; has(taint)) return from(taint, kSpotOnAws);
  for (const char* taint : kTaintsWithNoDeadline) {
    if (has(taint)) return from(taint, std::nullopt);
  }
  return {};
}

}  // namespace helio::plan
