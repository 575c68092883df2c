#include "base/problem.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"

namespace helio {

FieldPath FieldPath::then(Step step) const {
  FieldPath longer = *this;
  longer.steps_.push_back(std::move(step));
  return longer;
}

std::string FieldPath::text() const {
  std::string text;
  for (const Step& step : steps_) {
    if (const auto* index = std::get_if<size_t>(&step)) {
      text += fmt::format("[{}]", *index);
    } else if (const auto& key = std::get<std::string>(step); !key.empty() && is_alphanumeric_or("_-", key)) {
      text += (text.empty() ? "" : ".") + key;
    } else {
      text += fmt::format("[{:?}]", key);
    }
  }
  return text;
}

std::string_view name_of(Severity severity) {
  if (severity == Severity::kNote) return "note";
  return severity == Severity::kWarning ? "warning" : "error";
}

std::string Problem::text() const {
  return (path.steps().empty() ? "" : path.text() + ": ") + cause + (fix.empty() ? "" : "; " + fix) +
         (refused_by.empty() ? "" : " (refused by: " + join(refused_by, ", ") + ")");
}

void Problems::error(FieldPath path, std::string cause, std::string fix) {
  all_.push_back({std::move(path), std::move(cause), std::move(fix), Severity::kError});
}

void Problems::warn(std::string_view rule, FieldPath path, std::string cause, std::string fix) {
  all_.push_back({std::move(path), std::move(cause), std::move(fix), Severity::kWarning, rule});
}

void Problems::note(std::string_view rule, FieldPath path, std::string cause, std::string fix) {
  all_.push_back({std::move(path), std::move(cause), std::move(fix), Severity::kNote, rule});
}

void Problems::file_under(std::string_view rule) {
  for (Problem& problem : all_) {
    if (problem.rule.empty()) problem.rule = rule;
  }
}

void Problems::append(const Problems& other) {
  all_.insert(all_.end(), other.all_.begin(), other.all_.end());
}

bool Problems::has_errors() const {
  return std::ranges::any_of(all_, [](const Problem& one) { return one.severity == Severity::kError; });
}

std::string Problems::summary(Severity severity) const {
  constexpr size_t kMaxBytes = 1000;
  Strings texts;
  for (const Problem& problem : all_) {
    if (problem.severity == severity) texts.push_back(problem.text());
  }
  return abbreviate(join(texts, ". "), kMaxBytes);
}

}  // namespace helio
