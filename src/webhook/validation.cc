#include <set>

#include "model/validate.h"
#include "webhook/review.h"

namespace helio::webhook {
namespace {

Problems problems_of(JsonView object, Rules rules) {
  Problems problems;
  if (rules == Rules::kTpuAndNames) model::check_name(object, problems);
  if (const std::optional<model::ClusterSpec> spec = model::cluster_spec_in(object)) {
    if (rules == Rules::kTpuAndNames) model::check_group_names(*spec, problems);
    model::check_tpus(*spec, Severity::kError, problems);
  }
  return problems;
}

}  // namespace

Verdict validate(JsonView request, Rules rules) {
  const JsonView object = request["object"];
  const bool is_update = request["oldObject"]["kind"].json() == object["kind"].json();
  const Problems before = is_update ? problems_of(request["oldObject"], rules) : Problems();
  std::set<std::string> known;
  for (const Problem& problem : before.all()) known.insert(problem.text());
  const Problems found = problems_of(object, rules);
  Problems errors;
  Verdict verdict;
  for (const Problem& problem : found.all()) {
    if (known.contains(problem.text())) continue;
    if (problem.severity == Severity::kError) {
      errors.add(problem);
    } else {
      verdict.warnings.push_back(problem.text());
    }
  }
  if (errors.has_errors()) verdict.denial = errors.summary();
  return verdict;
}

}  // namespace helio::webhook
