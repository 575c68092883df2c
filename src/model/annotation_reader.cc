#include "model/annotation_reader.h"

#include <algorithm>

#include <fmt/format.h>

namespace helio::model {

FieldPath annotation_path(std::string_view key) { return FieldPath() / "metadata" / "annotations" / key; }

std::optional<std::string> AnnotationReader::text(const char* key) {
  known_.emplace_back(key);
  const auto found = annotations_.find(key);
  return found == annotations_.end() ? std::nullopt : std::optional(found->second);
}

std::string AnnotationReader::choice(const char* key, const Strings& choices) {
  std::string chosen = text(key).value_or(choices.front());
  if (std::ranges::find(choices, chosen) != choices.end()) return chosen;
  refuse(key, fmt::format("use {} or {}", join({choices.begin() + 1, choices.end()}, ", "), choices.front()));
  return choices.front();
}

std::optional<Duration> AnnotationReader::duration(const char* key, Duration least) {
  const std::optional<std::string> written = text(key);
  if (!written) return std::nullopt;
  const std::optional<Duration> value = parse_duration(*written);
  if (value >= least) return value;
  refuse(key, "write a time such as 90s, 30m or 2h");
  return std::nullopt;
}

std::optional<int64_t> AnnotationReader::count(const char* key) {
  const std::optional<std::string> written = text(key);
  if (!written) return std::nullopt;
  const std::optional<int64_t> value = parse_integer(*written);
  if (value >= 0) return value;
  refuse(key, "write a whole number from 0");
  return std::nullopt;
}

void AnnotationReader::refuse(const char* key, std::string fix) {
  problems_.error(annotation_path(key), fmt::format("cannot be {:?}", annotations_.at(key)), std::move(fix));
}

void AnnotationReader::warn_of_needless(const char* key, bool is_used, std::string_view needed) {
  if (!is_used && annotations_.contains(key)) {
    problems_.warn("ignored-field", annotation_path(key), fmt::format("has no effect without {}", needed));
  }
}

void AnnotationReader::warn_of_misspellings() {
  // Without the prefix, which would make any two of them look alike.
  Strings names;
  for (const std::string& key : known_) names.push_back(key.substr(key.find('/') + 1));
  for (const auto& [key, value] : annotations_) {
    if (!key.starts_with(kOwnAnnotationPrefix) || std::ranges::find(known_, key) != known_.end()) continue;
    if (const auto guess = closest_word(key.substr(kOwnAnnotationPrefix.size()), names)) {
      problems_.warn("unknown-option", annotation_path(key), "is not an option",
                     fmt::format("did you mean {}{}?", kOwnAnnotationPrefix, *guess));
    }
  }
}

}  // namespace helio::model
