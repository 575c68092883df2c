#pragma once

#include <span>

#include "model/manifest.h"

namespace helio::inspect {

struct LintRule {
  std::string_view id;
  std::string_view finds;
};

std::span<const LintRule> lint_rules();
/// Throws Error, suggesting the closest rule, unless `id` names one.
void check_rule_id(const std::string& id);

/// Returns the findings for a file, in order of position: everything that the operator (or Akash, for an SDL)
/// would report, plus warnings about common mistakes.
model::Findings lint(std::string_view text, const std::string& file, const Strings& ignored_rules);

}  // namespace helio::inspect
