#include <algorithm>

#include <fmt/format.h>

#include "inspect/checks.h"
#include "model/annotations.h"
#include "model/cluster/ray_version.h"
#include "render/pod/auth.h"

namespace helio::inspect {
namespace {

void check_version(const model::ClusterSpec& spec, const model::GroupSpec& group, Problems& problems) {
  const std::string own = model::ray_version_of_image(group.ray_container()["image"].text());
  const std::string heads = model::ray_version_of_image(spec.head.ray_container()["image"].text());
  const FieldPath path = group.ray_container_path() / "image";
  if (own.empty()) return;
  if (!heads.empty() && own != heads) {
    problems.warn("version-mismatch", path,
                  fmt::format("has Ray {}, but the head has {}, so it cannot join", own, heads),
                  "use one version");
  } else if ((group.is_head || heads.empty()) && !spec.ray_version.empty() && own != spec.ray_version) {
    problems.warn("version-mismatch", path,
                  fmt::format("has Ray {}, but rayVersion is {}", own, spec.ray_version),
                  fmt::format("set rayVersion to {}", own));
  }
}

void check_exposure(const model::ClusterSpec& spec, Problems& problems) {
  const JsonView head = spec["headGroupSpec"];
  const std::string listens_on = lookup(spec.head.ray_start_params, "dashboard-host");
  const std::optional<bool> requires_token =
      render::Auth({.meta = {}, .spec = spec, .status = {}}, {}).requires_token();
  if (requires_token.value_or(spec.head.sets_env(model::kAuthModeVariable) ||
                              spec.has_ray_that_defaults_to_tokens()) ||
      listens_on == "127.0.0.1" || listens_on == "localhost")
    return;
  const auto warn_if = [&](bool exposes, const FieldPath& path) {
    if (exposes)
      problems.warn("exposed-dashboard", path, "exposes the dashboard, through which anyone can run code",
                    "set authOptions.mode to token");
  };
  const auto is_external = [](JsonView type) {
    return type.text() == "NodePort" || type.text() == "LoadBalancer";
  };
  warn_if(is_external(head["serviceType"]), spec.head.path / "serviceType");
  warn_if(is_external(head["headService"]["spec"]["type"]), spec.head.path / "headService" / "spec" / "type");
  warn_if(head["enableIngress"].is_true(), spec.head.path / "enableIngress");
  warn_if(head["template"]["spec"]["hostNetwork"].is_true(),
          spec.head.path / "template" / "spec" / "hostNetwork");
}

void check_privileges(const model::GroupSpec& group, Problems& problems) {
  for (const char* list : {"initContainers", "containers"}) {
    const JsonView containers = JsonView(group.pod_template)["spec"][list];
    for (size_t i = 0; i < containers.items().size(); ++i) {
      if (!containers[i]["securityContext"]["privileged"].is_true()) continue;
      problems.warn("privileged",
                    group.path / "template" / "spec" / list / i / "securityContext" / "privileged",
                    "gives the container the whole node, every GPU included",
                    "add only the capabilities that it needs");
    }
  }
}

void check_resources(const model::ClusterSpec& spec, const model::GroupSpec& group, Problems& problems) {
  const JsonView resources = group.ray_container()["resources"];
  const FieldPath path = group.ray_container_path() / "resources";
  if (!resources["limits"]["memory"].exists()) {
    problems.warn("no-memory-limit", path,
                  "has no memory limit, so Ray takes the whole node's memory for its own",
                  "set limits.memory");
  }
  const bool states_cpus =
      resources["limits"]["cpu"].exists() || resources["requests"]["cpu"].exists() ||
      group.ray_start_params.contains("num-cpus") ||
      std::ranges::any_of(group.resources, [](const auto& one) { return to_lower(one.first) == "cpu"; });
  if (spec.autoscaling && !states_cpus) {
    problems.warn("unsized-group", path,
                  "has no CPU request or limit, so the autoscaler cannot size the group, and stops",
                  "set one, or the parameter num-cpus");
  }
}

}  // namespace

void advise(const model::ClusterSpec& spec, Problems& problems) {
  check_exposure(spec, problems);
  for (const model::GroupSpec* group : spec.groups()) {
    check_version(spec, *group, problems);
    check_privileges(*group, problems);
    check_resources(spec, *group, problems);
    if (spec.autoscaling && group->has_accelerators() && group->max_replicas == INT32_MAX)
      problems.warn("unbounded-gpus", group->path / "maxReplicas",
                    "is not set, so the autoscaler may take every GPU", "set it");
  }
}

void advise(const model::JobSpec& job, const StringMap& annotations, Problems& problems) {
  const bool says_when = job["shutdownAfterJobFinishes"].exists() || job["deletionStrategy"].exists() ||
                         annotations.contains(annotation::kReleaseGpus) ||
                         annotations.contains(annotation::kIdleTimeout);
  if (job.cluster && !job.selects_cluster && !says_when &&
      std::ranges::any_of(job.cluster->groups(), &model::GroupSpec::has_accelerators))
    problems.warn("unbounded-gpus", job.path / "shutdownAfterJobFinishes",
                  "is not set, so kubectl apply leaves the GPUs taken after the job", "set it to true");
}

}  // namespace helio::inspect
