#include <fmt/format.h>

#include "model/validate.h"

namespace helio::model {
namespace {

void check_form(const JobSpec& spec, Problems& problems) {
  const JsonView strategy = spec["deletionStrategy"];
  const FieldPath path = spec.path / "deletionStrategy";
  const JsonArray& rules = strategy["deletionRules"].items();
  const bool is_whole_pair =
      strategy["onSuccess"]["policy"].exists() && strategy["onFailure"]["policy"].exists();
  if (rules.empty() ? !is_whole_pair : strategy["onSuccess"].exists() || strategy["onFailure"].exists()) {
    problems.error(path, "needs either deletionRules, or a policy for both onSuccess and onFailure");
  }
  if (!rules.empty() && spec.shutdown_after_finish) {
    problems.error(path / "deletionRules", "cannot be combined with shutdownAfterJobFinishes", "remove that");
  }
  for (size_t i = 0; i < rules.size(); ++i) {
    const JsonView condition = JsonView(rules[i])["condition"];
    if (condition["jobStatus"].exists() == condition["jobDeploymentStatus"].exists()) {
      problems.error(path / "deletionRules" / i / "condition",
                     "needs exactly one of jobStatus and jobDeploymentStatus");
    }
  }
}

void check_policy(const JobSpec& spec, const DeletionRule& rule, Problems& problems) {
  const FieldPath path = rule.path / "policy";
  if (spec.selects_cluster &&
      (rule.policy == DeletionPolicy::kWorkers || rule.policy == DeletionPolicy::kCluster)) {
    problems.error(path, "cannot delete from a cluster that clusterSelector names",
                   "remove the deletionStrategy");
  } else if (spec.selects_cluster && rule.policy == DeletionPolicy::kSelf) {
    problems.warn("ignored-field", path, "has no effect, since nothing is cleaned up with clusterSelector");
  } else if (rule.policy == DeletionPolicy::kWorkers && spec.cluster && spec.cluster->autoscaling) {
    problems.error(path, "DeleteWorkers cannot be combined with enableInTreeAutoscaling");
  } else if (rule.policy == DeletionPolicy::kNone && spec.shutdown_after_finish) {
    problems.error(path, "DeleteNone cannot be combined with shutdownAfterJobFinishes", "remove that");
  }
}

void check_against_others(const JobSpec& spec, const DeletionRule& rule, Problems& problems) {
  for (const DeletionRule& other : spec.deletion_rules) {
    if (other.ray_status != rule.ray_status) continue;
    if (&other < &rule && other.policy == rule.policy) {
      problems.error(rule.path, "repeats the policy and the outcome of an earlier rule",
                     "remove one of the two");
    } else if (other.policy != DeletionPolicy::kNone && other.policy < rule.policy &&
               other.delay > rule.delay) {
      problems.error(rule.path / "condition" / "ttlSeconds",
                     fmt::format("is less than the {} of a rule that deletes less", other.delay / 1s),
                     "delete the workers first, then the cluster, then the job");
    }
  }
}

}  // namespace

void check_deletion_strategy(const JobSpec& spec, Problems& problems) {
  if (!spec["deletionStrategy"].exists()) return;
  Problems found;
  check_form(spec, found);
  for (const DeletionRule& rule : spec.deletion_rules) {
    if (found.has_errors()) break;
    check_policy(spec, rule, found);
    check_against_others(spec, rule, found);
  }
  problems.append(found);
}

}  // namespace helio::model
