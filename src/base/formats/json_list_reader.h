#pragma once

#include <functional>
#include <string>

#include "base/formats/json_limits.h"

namespace helio {

/// Reads a JSON list of objects as it arrives, and holds only one of them at a time.
class JsonListReader {
 public:
  /// Strings that are longer than `max_string_bytes` read as empty.
  JsonListReader(size_t max_string_bytes, std::function<void(JsonView)> visit)
      : max_string_bytes_(max_string_bytes), visit_(std::move(visit)) {}

  /// Throws Error if the text is not such a list, or one object is over the limits.
  void take(std::string_view piece);
  /// Throws Error unless the list has ended.
  void finish() const;

 private:
  void take_within_item(char c, bool was_in_string);

  size_t max_string_bytes_;
  std::function<void(JsonView)> visit_;
  JsonNesting nesting_;
  std::string item_;
  size_t string_start_ = 0;
  bool is_skipping_string_ = false;
  bool has_begun_ = false;
};

}  // namespace helio
