#include "recorder/pod_facts.h"

#include "base/kubernetes/quantity.h"
#include "inspect/evidence.h"
#include "model/annotations.h"
#include "model/cluster/cluster.h"
#include "plan/core/trouble.h"
#include "render/pod/auth.h"
#include "render/pod/pod.h"

namespace helio::recorder {
namespace {

Json amounts_asked_by(JsonView container) {
  const JsonView resources = container["resources"];
  const auto amount = [&](std::string_view name) {
    const JsonView asked =
        resources["requests"][name].exists() ? resources["requests"][name] : resources["limits"][name];
    return Quantity::from(asked).value_or(Quantity()).to_double();
  };
  double gpus = 0;
  for (const auto& limit : resources["limits"].members())
    gpus += model::is_gpu_resource(limit.key()) ? amount(limit.key()) : 0;
  return JsonObject{{"cpu", amount("cpu")}, {"memory", amount("memory")}, {"gpus", gpus}};
}

void add_crashes(JsonView statuses, std::vector<PodFacts::Crash>& crashes) {
  for (const JsonView status : statuses.items()) {
    const int64_t restarts = status["restartCount"].integer().value_or(0);
    const auto has_failed = [&](const char* state) {
      return status[state]["terminated"]["exitCode"].integer().value_or(0) != 0;
    };
    // While a container waits to be restarted, its last state is that of the container that the count belongs
    // to.
    if (has_failed("lastState"))
      crashes.push_back(
          {status["name"].text(), restarts - (status["state"]["waiting"].exists() ? 0 : 1), true});
    if (has_failed("state")) crashes.push_back({status["name"].text(), restarts, false});
  }
}

}  // namespace

PodFacts PodFacts::of(JsonView pod) {
  const ObjectMeta meta = ObjectMeta::of(pod);
  const JsonView container = render::ray_container_of(pod);
  const JsonView status = pod["status"];
  PodFacts facts;
  facts.node = {meta.ref.name, status["podIP"].text(), inspect::is_head(pod), amounts_asked_by(container)};
  facts.uid = meta.ref.uid;
  facts.group = lookup(meta.labels, render::label::kGroup);
  if (const std::string lender = cut_at('=', lookup(meta.annotations, annotation::kStandsIn)).second;
      !lender.empty())
    facts.group = lender;
  if (facts.node.is_head) facts.auth = to_json_text(render::auth_settings_of(container, pod["spec"]));
  // Once a Pod has ended, its address may be another Pod's.
  facts.is_running =
      !facts.node.ip.empty() && !is_one_of(status["phase"].text(), {"Succeeded", "Failed"}) &&
      status["containerStatuses"].item_with("name", container["name"].text())["state"]["running"].exists();
  facts.is_deleting = meta.deleting;
  facts.references.add_from(pod["spec"]);
  facts.references.config_maps.clear();

  for (const auto& [type, event] : {std::pair("PodScheduled", "Scheduled"), std::pair("Ready", "PodReady")}) {
    const JsonView condition = status["conditions"].item_with("type", type);
    if (condition["status"].text() == "True")
      facts.moments.push_back({parse_time(condition["lastTransitionTime"].text()).value_or(meta.created_at),
                               event, facts.subject()});
  }
  if (const std::optional<plan::Death> death = plan::death_of(pod, facts.node.is_head))
    facts.moments.push_back({death->at, "PodDied", meta.ref.name, death->cause});
  if (!meta.deleting) {
    for (const char* statuses : {"initContainerStatuses", "containerStatuses"})
      add_crashes(status[statuses], facts.crashes);
  }
  return facts;
}

}  // namespace helio::recorder
