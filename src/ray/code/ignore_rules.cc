#include "ray/code/ignore_rules.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>

#include <boost/container/small_vector.hpp>

namespace helio::ray {
namespace {

/// Whether `parts` match `path` or a folder above it.
bool matches(const Strings& parts, const Strings& path) {
  // reached[n] is true if the pattern's parts so far can match the first n components of `path`.
  // This runs for each pattern and file, and a std::vector<bool> would take a fifth of the time to zip.
  boost::container::small_vector<bool, 16> reached(path.size() + 1, false);
  reached[0] = true;
  for (const auto& part : parts) {
    if (part == "**") {
      std::fill(std::ranges::find(reached, true), reached.end(), true);
      continue;
    }
    for (size_t n = path.size(); n > 0; --n)
      reached[n] = reached[n - 1] && ::fnmatch(part.c_str(), path[n - 1].c_str(), 0) == 0;
    reached[0] = false;
  }
  return std::ranges::find(reached, true) != reached.end();
}

}  // namespace

IgnoreRules::IgnoreRules(const Strings& lines) {
  for (const auto& line : lines) {
    std::string_view text = trim(line);
    if (text.starts_with('#')) continue;
    Pattern pattern{.parts = {}, .is_exception = text.starts_with('!')};
    if (pattern.is_exception) text.remove_prefix(1);
    pattern.parts = split(text, '/');
    if (pattern.parts.empty()) continue;
    if (pattern.parts.size() == 1 && !text.starts_with('/'))
      pattern.parts.insert(pattern.parts.begin(), "**");
    if (text.ends_with('/') || pattern.parts.back() == "**") pattern.parts.emplace_back("*");
    patterns_.push_back(std::move(pattern));
  }
}

IgnoreRules IgnoreRules::from_text(std::string_view text) {
  // Ray's client also ends a line at a lone carriage return.
  return IgnoreRules(split(replace_all(std::string(text), "\r", "\n"), '\n'));
}

bool IgnoreRules::excludes(const Strings& path) const {
  for (const Pattern& pattern : std::views::reverse(patterns_)) {
    if (matches(pattern.parts, path)) return !pattern.is_exception;
  }
  return false;
}

bool IgnoreRules::asks_for(const Strings& path) const {
  return !path.empty() && std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
    return pattern.is_exception && pattern.parts.back() == path.back() && matches(pattern.parts, path);
  });
}

bool IgnoreRules::has_exceptions() const { return std::ranges::any_of(patterns_, &Pattern::is_exception); }

}  // namespace helio::ray
