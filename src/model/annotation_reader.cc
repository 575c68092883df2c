#include "model/annotation_reader.h"

#include <algorithm>

#include <fmt/format.h>

namespace helio::model {
namespace {

const annotation::Option& option_for(std::string_view key) {
  return *std::ranges::find(annotation::options(), key, &annotation::Option::key);
}

}  // namespace

FieldPath annotation_path(std::string_view key) { return FieldPath() / "metadata" / "annotations" / key; }

std::string AnnotationReader::text(const char* key) {
  known_.emplace_back(key);
  return annotations_.contains(key) ? annotations_.at(key) : std::string(option_for(key).fallback);
}

std::string AnnotationReader::choice(const char* key) {
  const Strings choices = split(option_for(key).type, '|');
  std::string chosen = text(key);
  if (std::ranges::find(choices, chosen) != choices.end()) return chosen;
  refuse(key, fmt::format("use {} or {}", join({choices.begin() + 1, choices.end()}, ", "), choices.front()));
  return std::string(option_for(key).fallback);
}

std::optional<Duration> AnnotationReader::duration(const char* key) {
  const std::optional<Duration> value = parse_duration(text(key));
  if (value > 0s || (value == 0s && option_for(key).type == "time")) return value;
  if (annotations_.contains(key)) refuse(key, "write a time such as 90s, 30m or 2h");
  return parse_duration(option_for(key).fallback);
}

std::optional<int64_t> AnnotationReader::count(const char* key) {
  if (const std::optional<int64_t> value = parse_integer(text(key)); value >= 0) return value;
  if (annotations_.contains(key)) refuse(key, "write a whole number from 0");
  return parse_integer(option_for(key).fallback);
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
  // Compare without the prefix, which would make any two keys look alike.
  Strings names;
  for (const std::string& key : known_) names.push_back(key.substr(key.find('/') + 1));
  for (const auto& [key, value] : annotations_) {
    if (!key.starts_with(annotation::kPrefix) || std::ranges::find(known_, key) != known_.end()) continue;
    if (const auto guess = closest_word(key.substr(annotation::kPrefix.size()), names)) {
      problems_.warn("unknown-option", annotation_path(key), "is not an option",
                     fmt::format("did you mean {}{}?", annotation::kPrefix, *guess));
    }
  }
}

}  // namespace helio::model
