#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/problem.h"
#include "base/text.h"

namespace helio::akash {

/// A value with the way to it, so that whatever is said of it can point there.
struct Place {
  JsonView value;
  FieldPath path = {};

  Place operator[](std::string_view key) const { return {value[key], path / key}; }
  [[nodiscard]] bool exists() const { return value.exists(); }
  /// Even as null.
  [[nodiscard]] bool has(std::string_view key) const { return value.members().contains(key); }
  [[nodiscard]] std::string text() const { return value.text(); }
  /// Also of a number or a boolean, which Akash's Go parser takes for text.
  [[nodiscard]] std::string as_written() const {
    return value.number() || value.boolean() ? to_json_text(value.json()) : value.text();
  }
  /// Go also takes the words that YAML 1.1 has for true.
  [[nodiscard]] bool says_yes() const {
    const std::string word = to_lower(text());
    return value.is_true() || word == "y" || word == "yes" || word == "on";
  }
  /// Of a member of a mapping.
  [[nodiscard]] const std::string& key() const { return std::get<std::string>(path.steps().back()); }

  [[nodiscard]] std::vector<Place> items() const {
    std::vector<Place> all;
    for (const Json& item : value.items()) all.push_back({item, path / all.size()});
    return all;
  }

  [[nodiscard]] std::vector<Place> members() const {
    std::vector<Place> all;
    for (const auto& member : value.members()) all.push_back({member.value(), path / member.key()});
    return all;
  }
};

}  // namespace helio::akash
