#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include "base/text.h"

namespace helio {

using Json = boost::json::value;
using JsonObject = boost::json::object;
using JsonArray = boost::json::array;

/// Deeper documents are refused, so that walking one cannot overflow the stack.
inline constexpr size_t kMaxNesting = 100;

/// Reads JSON that may lack fields or hold the wrong types: whatever is missing reads as empty.
/// The viewed value must outlive the view.
class JsonView {
 public:
  JsonView() = default;
  JsonView(const Json& value) : value_(&value) {}  // NOLINT(google-explicit-constructor): like string_view

  JsonView operator[](std::string_view key) const;
  JsonView operator[](size_t index) const;

  /// Present and not null.
  [[nodiscard]] bool exists() const { return value_ != nullptr && !value_->is_null(); }
  [[nodiscard]] const Json& json() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text_or(std::string_view fallback) const;
  [[nodiscard]] std::optional<int64_t> integer() const;
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] std::optional<bool> boolean() const;
  [[nodiscard]] bool is_true() const { return boolean().value_or(false); }

  [[nodiscard]] const JsonArray& items() const;
  [[nodiscard]] const JsonObject& members() const;
  [[nodiscard]] Strings texts() const;
  [[nodiscard]] StringMap text_map() const;

  /// The first item of a list whose `key` is `wanted`, such as the port named "dashboard".
  [[nodiscard]] JsonView item_with(std::string_view key, std::string_view wanted) const;

 private:
  const Json* value_ = nullptr;
};

using JsonPath = std::initializer_list<std::string_view>;

/// Returns the value at `path`, creating missing objects along the way.
Json& value_at(Json& root, JsonPath path);
JsonObject& object_at(Json& root, JsonPath path);
JsonArray& array_at(Json& root, JsonPath path);

/// Sets in `to` each of these members that `from` has.
void copy_members(JsonView from, std::initializer_list<std::string_view> keys, Json& to);

JsonObject to_json(const StringMap& map);
JsonArray to_json(const Strings& texts);

/// Applies an RFC 7386 merge patch.
void merge_patch(Json& target, const Json& patch);

/// Removes each member that is null, at any depth, as an API server does.
void drop_nulls(Json& value);

/// Throws Error on malformed text.
Json parse_json(std::string_view text);
/// A faster `parse_json` for short-lived values. The value and all copies of its parts share one memory
/// arena, which only grows and is freed with the last of them.
Json parse_transient_json(std::string_view text);
/// What `parse` makes of `text`, or null if it throws Error.
Json parsed_or_null(Json (*parse)(std::string_view), std::string_view text);
std::string to_json_text(const Json& value);
std::string to_pretty_json_text(const Json& value);

}  // namespace helio
