#include "model/cluster_options.h"

#include <algorithm>

#include <fmt/core.h>

namespace helio::model {
namespace {

constexpr const char* kUpdateStrategy = "heliostat.dev/update-strategy";
constexpr const char* kMaxUnavailable = "heliostat.dev/max-unavailable";
constexpr const char* kReplaceHead = "heliostat.dev/replace-head";
constexpr const char* kDrainTimeout = "heliostat.dev/drain-timeout";
constexpr const char* kIdleTimeout = "heliostat.dev/idle-timeout";
constexpr const char* kIdleAction = "heliostat.dev/idle-action";
constexpr const char* kRedisCleanupTimeout = "ray.io/gcs-ft-deletion-timeout";

class Reader {
 public:
  Reader(const StringMap& annotations, Problems& problems) : annotations_(annotations), problems_(problems) {}

  /// Whether the value is `chosen`, and not `fallback`, which an absent one stands for.
  bool choice(const char* key, std::string_view chosen, std::string_view fallback) {
    const std::string text = annotations_.contains(key) ? annotations_.at(key) : std::string(fallback);
    if (text != chosen && text != fallback) refuse(key, fmt::format("use {} or {}", chosen, fallback));
    return text == chosen;
  }

  std::optional<Duration> duration(const char* key, Duration least) {
    if (!annotations_.contains(key)) return std::nullopt;
    const std::optional<Duration> value = parse_duration(annotations_.at(key));
    if (value >= least) return value;
    refuse(key, "write a time such as 90s, 30m or 2h");
    return std::nullopt;
  }

  void read_max_unavailable(ClusterOptions& options) {
    if (!annotations_.contains(kMaxUnavailable)) return;
    std::string_view text = annotations_.at(kMaxUnavailable);
    const bool is_percent = text.ends_with('%');
    text.remove_suffix(is_percent ? 1 : 0);
    const int64_t amount = parse_integer(text).value_or(0);
    if (amount < 1 || (is_percent && amount > 100)) {
      refuse(kMaxUnavailable, "write a number of replicas from 1, or a share such as 25%");
      return;
    }
    options.max_unavailable = amount;
    options.max_unavailable_is_percent = is_percent;
  }

  void warn_of_needless(const char* key, bool is_used, std::string_view needed) {
    if (!is_used && annotations_.contains(key)) {
      problems_.warn(annotation_path(key), fmt::format("has no effect without {}", needed));
    }
  }

  void warn_of_misspellings() {
    static const Strings known = {kUpdateStrategy, kMaxUnavailable, kReplaceHead,
                                  kDrainTimeout,   kIdleTimeout,    kIdleAction};
    for (const auto& [key, value] : annotations_) {
      const auto guess = key.starts_with(kOwnAnnotationPrefix) ? closest_word(key, known) : std::nullopt;
      if (guess && std::ranges::find(known, key) == known.end()) {
        problems_.warn(annotation_path(key), "is not an option", fmt::format("did you mean {}?", *guess));
      }
    }
  }

 private:
  void refuse(const char* key, std::string fix) {
    problems_.error(annotation_path(key), fmt::format("cannot be {:?}", annotations_.at(key)),
                    std::move(fix));
  }

  const StringMap& annotations_;
  Problems& problems_;
};

}  // namespace

ClusterOptions ClusterOptions::from(const StringMap& annotations, Problems& problems) {
  Reader reader(annotations, problems);
  ClusterOptions options;
  options.rolling_update = reader.choice(kUpdateStrategy, "RollingUpdate", "None");
  options.replace_head = reader.choice(kReplaceHead, "true", "false");
  reader.read_max_unavailable(options);
  options.drain_timeout = reader.duration(kDrainTimeout, 0s).value_or(options.drain_timeout);
  options.idle_timeout = reader.duration(kIdleTimeout, 1s);
  options.delete_when_idle = reader.choice(kIdleAction, "Delete", "Suspend");
  reader.warn_of_needless(kMaxUnavailable, options.rolling_update, kUpdateStrategy);
  reader.warn_of_needless(kIdleAction, annotations.contains(kIdleTimeout), kIdleTimeout);
  reader.warn_of_misspellings();

  // KubeRay accepts anything here, so a cluster that it ran must not be refused for it.
  if (const auto timeout = parse_duration(lookup(annotations, kRedisCleanupTimeout)); timeout > 0s) {
    options.redis_cleanup_timeout = timeout.value_or(0s);
  } else if (annotations.contains(kRedisCleanupTimeout)) {
    problems.warn(annotation_path(kRedisCleanupTimeout), "is not a number of seconds, so 300 applies");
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

FieldPath annotation_path(std::string_view key) { return FieldPath() / "metadata" / "annotations" / key; }

}  // namespace helio::model
