#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace helio {

/// The path to a field, such as `spec.workerGroupSpecs[0].replicas`.
class FieldPath {
 public:
  using Step = std::variant<std::string, size_t>;

  FieldPath operator/(std::string_view key) const { return then(std::string(key)); }
  FieldPath operator/(size_t index) const { return then(index); }

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] FieldPath then(Step step) const;

  std::vector<Step> steps_;
};

enum class Severity : uint8_t { kNote, kWarning, kError };

std::string_view name_of(Severity severity);

/// Something wrong with a field, and what would most likely put it right.
struct Problem {
  FieldPath path;
  std::string cause;
  std::string fix = {};
  Severity severity = Severity::kError;
  std::string_view rule = {};                ///< The id of the `helio lint` rule that reports it.
  std::vector<std::string> refused_by = {};  ///< The validators that reject it, if a file has several.

  /// "path: cause; fix"
  [[nodiscard]] std::string text() const;
};

class Problems {
 public:
  void error(FieldPath path, std::string cause, std::string fix = {});
  void warn(std::string_view rule, FieldPath path, std::string cause, std::string fix = {});
  /// Adds a note: a finding that does no harm.
  void note(std::string_view rule, FieldPath path, std::string cause, std::string fix = {});
  /// Assigns `rule` to every problem that has no rule yet.
  void file_under(std::string_view rule);
  void add(Problem problem) { all_.push_back(std::move(problem)); }
  void append(const Problems& other);

  [[nodiscard]] const std::vector<Problem>& all() const { return all_; }
  [[nodiscard]] bool has_errors() const;
  /// Joins the problems of one severity into one line of bounded length, for a status or an event.
  [[nodiscard]] std::string summary(Severity severity = Severity::kError) const;

 private:
  std::vector<Problem> all_;
};

}  // namespace helio
