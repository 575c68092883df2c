#include "model/cluster/options.h"

#include <algorithm>

#include "model/annotation_reader.h"
#include "model/annotations.h"

namespace helio::model {
namespace {

constexpr const char* kRedisCleanupTimeout = "ray.io/gcs-ft-deletion-timeout";

void read_max_unavailable(AnnotationReader& reader, ClusterOptions& options) {
  const std::string written = reader.text(annotation::kMaxUnavailable);
  std::string_view text = written;
  const bool is_percent = text.ends_with('%');
  text.remove_suffix(is_percent ? 1 : 0);
  const int64_t amount = parse_integer(text).value_or(0);
  if (amount < 1 || (is_percent && amount > 100)) {
    reader.refuse(annotation::kMaxUnavailable, "write a number of replicas from 1, or a share such as 25%");
    return;
  }
  options.max_unavailable = amount;
  options.max_unavailable_is_percent = is_percent;
}

}  // namespace

ClusterOptions ClusterOptions::from(const StringMap& annotations, Problems& problems) {
  AnnotationReader reader(annotations, problems);
  ClusterOptions options;
  options.rolling_update = reader.choice(annotation::kUpdateStrategy) != "None";
  options.replace_head = reader.choice(annotation::kReplaceHead) == "true";
  read_max_unavailable(reader, options);
  options.drain_timeout = reader.duration(annotation::kDrainTimeout).value_or(0s);
  options.idle_timeout = reader.duration(annotation::kIdleTimeout);
  options.delete_when_idle = reader.choice(annotation::kIdleAction) == "Delete";
  reader.warn_of_needless(annotation::kMaxUnavailable, options.rolling_update, annotation::kUpdateStrategy);
  reader.warn_of_needless(annotation::kIdleAction, annotations.contains(annotation::kIdleTimeout),
                          annotation::kIdleTimeout);
  reader.warn_of_misspellings();

  // KubeRay accepts anything here, so a cluster that it ran must not be refused for it.
  if (const auto timeout = parse_duration(lookup(annotations, kRedisCleanupTimeout)); timeout > 0s) {
    options.redis_cleanup_timeout = timeout.value_or(0s);
  } else if (annotations.contains(kRedisCleanupTimeout)) {
    problems.warn("ignored-field", annotation_path(kRedisCleanupTimeout),
                  "is not a number of seconds, so 300 applies");
  }
  return options;
}

ClusterOptions ClusterOptions::from(const StringMap& annotations) {
  Problems reported_elsewhere;
  return from(annotations, reported_elsewhere);
}

int64_t ClusterOptions::unavailable_of(int64_t replicas) const {
  if (!rolling_update) return 0;
  return max_unavailable_is_percent ? std::max<int64_t>(1, replicas * max_unavailable / 100)
                                    : max_unavailable;
}

}  // namespace helio::model
