#include "model/cluster/options.h"

#include <algorithm>

#include "model/annotation_reader.h"
#include "model/annotations.h"

namespace helio::model {
namespace {

constexpr const char* kRedisCleanupTimeout = "ray.io/gcs-ft-deletion-timeout";

std::optional<Share> read_share(AnnotationReader& reader, const char* key, int64_t least, std::string fix) {
  const std::string written = reader.text(key);
  std::string_view text = written;
  const bool is_percent = text.ends_with('%');
  text.remove_suffix(is_percent ? 1 : 0);
  const int64_t amount = parse_integer(text).value_or(-1);
  if (amount >= least && (!is_percent || amount <= 100)) return Share{amount, is_percent};
  if (reader.has(key)) reader.refuse(key, std::move(fix));
  return std::nullopt;
}

/// Reads "a=b,c; d=e". Line ends separate the rules too.
std::map<std::string, Strings> read_fallback(AnnotationReader& reader) {
  std::map<std::string, Strings> chains;
  for (const std::string& rule : split(replace_all(reader.text(annotation::kFallback), "\n", ";"), ';')) {
    const auto [group, rest] = cut_at('=', rule);
    if (trim(group).empty() || split(rest, ',').empty() || contains(rest, "=") ||
        !chains.emplace(trim(group), split(rest, ',')).second) {
      reader.refuse(annotation::kFallback,
                    "write it as h100=a100,l4, with a semicolon before another group's rule");
      return {};
    }
  }
  return chains;
}

}  // namespace

ClusterOptions ClusterOptions::from(const StringMap& annotations, Problems& problems) {
  AnnotationReader reader(annotations, problems);
  ClusterOptions options;
  options.rolling_update = reader.choice(annotation::kUpdateStrategy) != "None";
  options.replace_head = reader.choice(annotation::kReplaceHead) == "true";
  options.max_unavailable = read_share(reader, annotation::kMaxUnavailable, 1,
                                       "write a number of replicas from 1, or a share such as 25%")
                                .value_or(Share());
  options.max_disrupted =
      read_share(reader, annotation::kMaxDisrupted, 0, "write a number of Pods, or a share such as 25%");
  options.fallback = read_fallback(reader);
  options.fallback_after = reader.duration(annotation::kFallbackAfter).value_or(0s);
  reader.warn_of_needless(annotation::kFallbackAfter, annotations.contains(annotation::kFallback),
                          annotation::kFallback);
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
  return rolling_update ? max_unavailable.of(replicas) : 0;
}

int64_t Share::of(int64_t total) const {
  return is_percent && amount > 0 ? std::max<int64_t>(1, total * amount / 100) : amount;
}

}  // namespace helio::model
