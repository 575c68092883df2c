#pragma once

#include <string>
#include <string_view>

#include "kube/watch/progress.h"
#include "kube/watch/store.h"

namespace helio::kube {

/// Decodes the response of one watch, in chunks of any size, and applies its events to a cache.
class WatchDecoder {
 public:
  WatchDecoder(Cache& cache, WatchProgress& progress, std::string_view content_type);

  /// Throws ApiError for an ERROR event, and Error for malformed input.
  void take(std::string_view bytes);
  /// Whether this watch has moved the cache to a new resource version.
  [[nodiscard]] bool has_advanced() const { return has_advanced_; }

 private:
  void take_lines(std::string_view bytes);
  void take_frames(std::string_view bytes);
  void apply(JsonView event);
  void apply_to_list(const std::string& type, JsonView object);

  Cache& cache_;
  WatchProgress& progress_;
  bool is_protobuf_;
  std::string unfinished_;
  bool has_advanced_ = false;
};

}  // namespace helio::kube
