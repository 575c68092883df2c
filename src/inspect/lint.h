#pragma once

#include <span>

#include "model/manifest.h"

namespace helio::inspect {

struct LintRule {
  std::string_view id;
  std::string_view finds;
};

std::span<const LintRule> lint_rules();
/// Throws Error, with a guess at what was meant, unless there is such a rule.
void check_rule_id(const std::string& id);

/// All that the operator would say of a file, or Akash of an SDL, and warnings from experience, in the order
/// of their places.
model::Findings lint(std::string_view text, const std::string& file, const Strings& ignored_rules);

}  // namespace helio::inspect
