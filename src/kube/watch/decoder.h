#pragma once

#include <string>
#include <string_view>

#include "kube/watch/progress.h"
#include "kube/watch/store.h"

namespace helio::kube {

/// Applies the bytes of one watch, however they are cut, to a cache.
class WatchDecoder {
 public:
  WatchDecoder(Cache& cache, WatchProgress& progress) : cache_(cache), progress_(progress) {}

  /// Throws ApiError for the server's own errors, and Error for what is no event.
  void take(std::string_view bytes);
  /// Whether the cache has been brought up to some version.
  [[nodiscard]] bool has_advanced() const { return has_advanced_; }

 private:
  void apply(JsonView event);
  void apply_to_list(const std::string& type, JsonView object);

  Cache& cache_;
  WatchProgress& progress_;
  std::string unfinished_;
  bool has_advanced_ = false;
};

}  // namespace helio::kube
