#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/problem.h"
#include "base/text.h"

namespace helio::akash {

/// A value together with its path in the document, so that problems can point to it.
struct Place {
  JsonView value;
  FieldPath path = {};

  Place operator[](std::string_view key) const { return {value[key], path / key}; }
  [[nodiscard]] bool exists() const { return value.exists(); }
  /// Whether the key is present, even with a null value.
  [[nodiscard]] bool has(std::string_view key) const { return value.members().contains(key); }
  [[nodiscard]] std::string text() const { return value.text(); }
  /// Like `text`, but also converts numbers and booleans, as Akash's Go parser does.
  [[nodiscard]] std::string as_written() const {
    return value.number() || value.boolean() ? to_json_text(value.json()) : value.text();
  }
  /// Whether the value is true. The Go parser also accepts YAML 1.1's `y`, `yes` and `on`.
  [[nodiscard]] bool says_yes() const {
    const std::string word = to_lower(text());
    return value.is_true() || word == "y" || word == "yes" || word == "on";
  }
  /// The key of this value, which must be a member of a mapping.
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
