#include "plan/core/trouble.h"

#include <fmt/format.h>

#include "model/annotations.h"
#include "render/job/job.h"

namespace helio::plan {
namespace {

constexpr size_t kMaxMessageBytes = 500;

Trouble scheduling_trouble(JsonView status) {
  const JsonView scheduled = status["conditions"].item_with("type", "PodScheduled");
  if (scheduled["status"].text() != "False") return {};
  // The scheduler goes on to say why preemption did not help, which is never the cause.
  const std::string message = scheduled["message"].text();
  return {scheduled["reason"].text_or("Unschedulable"),
          message.substr(0, std::min(message.find(" preemption:"), message.find(" no new claims")))};
}

Trouble ending_trouble(const std::string& name, JsonView ending, bool restarts, JsonView resources) {
  if (ending["reason"].text() == "OOMKilled") {
    const JsonView limit = resources["limits"]["memory"];
    return {"OutOfMemory", fmt::format("{} ran out of memory{}", name,
                                       limit.exists() ? " at its limit of " + limit.text() : "")};
  }
  const std::string last_words(trim(ending["message"].text()));
  return {restarts ? "CrashLoop" : "ContainerFailed",
          fmt::format("{} exited with code {}{}{}", name, ending["exitCode"].integer().value_or(0),
                      last_words.empty() ? "" : ": ", last_words)};
}

Trouble container_trouble(JsonView pod, JsonView container, bool is_init) {
  const std::string name = (is_init ? "init container " : "container ") + container["name"].text();
  const JsonView spec =
      pod["spec"][is_init ? "initContainers" : "containers"].item_with("name", container["name"].text());
  const JsonView waiting = container["state"]["waiting"];
  const std::string reason = waiting["reason"].text();
  if (contains(reason, "Image")) {
    return {"ImagePullFailed",
            fmt::format("cannot pull {}: {}", spec["image"].text(), waiting["message"].text_or(reason))};
  }
  if (reason.ends_with("Error")) return {reason, fmt::format("{}: {}", name, waiting["message"].text())};

  // The last termination is reported until the container is ready again, so that the cause does not flicker.
  const JsonView ending =
      container[container["state"]["terminated"].exists() ? "state" : "lastState"]["terminated"];
  if (container["ready"].is_true() || !ending.exists() || (is_init && ending["exitCode"].integer() == 0))
    return {};
  return ending_trouble(name, ending, pod["spec"]["restartPolicy"].text() != "Never", spec["resources"]);
}

/// Detects a lost node: only the node controller marks a Pod unready while ContainersReady is still true.
Trouble node_trouble(JsonView pod) {
  const JsonView conditions = pod["status"]["conditions"];
  if (conditions.item_with("type", "Ready")["status"].text() == "True" ||
      conditions.item_with("type", "ContainersReady")["status"].text() != "True" ||
      pod["spec"]["readinessGates"].exists())
    return {};
  return {"NodeNotReady", fmt::format("node {} has stopped reporting", pod["spec"]["nodeName"].text())};
}

std::optional<Death> container_death(JsonView pod, const std::string& name) {
  for (const JsonView container : pod["status"]["containerStatuses"].items()) {
    const std::string which = container["name"].text();
    const JsonView ending =
        container[container["state"]["terminated"].exists() ? "state" : "lastState"]["terminated"];
    if (ending["exitCode"].integer().value_or(0) == 0 || which == render::kSubmitterContainer) continue;
    const JsonView resources = pod["spec"]["containers"].item_with("name", which)["resources"];
    return Death{.pod = name,
                 .cause = ending_trouble("container " + which, ending, false, resources).message,
                 .at = time_in(ending["finishedAt"]),
                 .is_out_of_memory = ending["reason"].text() == "OOMKilled"};
  }
  return std::nullopt;
}

std::optional<Death> find_death(JsonView pod, bool is_head) {
  const std::string name = pod["metadata"]["name"].text();
  const JsonView status = pod["status"];
  const JsonView target = status["conditions"].item_with("type", "DisruptionTarget");
  if (target["status"].text() == "True") {
    return Death{name, fmt::format("{}: {}", target["reason"].text(), target["message"].text()), true,
                 time_in(target["lastTransitionTime"]), contains(target["message"].text(), "memory")};
  }
  const JsonView notice = pod["metadata"]["annotations"][annotation::kNotice];
  if (const JsonView deletion = pod["metadata"]["deletionTimestamp"]; notice.exists() && deletion.exists())
    return Death{name, "its node was ending, as announced by " + notice.text(), true, time_in(deletion)};
  const Time unready_since = time_in(status["conditions"].item_with("type", "Ready")["lastTransitionTime"]);
  if (const Trouble trouble = node_trouble(pod)) return Death{name, trouble.message, true, unready_since};
  // An eviction without DisruptionTarget means that the Pod exceeded its own limits.
  if (status["reason"].exists())
    return Death{name, fmt::format("{}: {}", status["reason"].text(), status["message"].text()), false,
                 unready_since, contains(status["message"].text(), "memory")};
  const JsonView deletion = pod["metadata"]["deletionTimestamp"];
  if (!deletion.exists()) return container_death(pod, name);
  return is_head ? std::optional(Death{name, "it was deleted", false, time_in(deletion)}) : std::nullopt;
}

Trouble find_trouble(JsonView pod) {
  const JsonView status = pod["status"];
  // An eviction, or a kubelet that refused the Pod.
  if (status["reason"].exists()) return {status["reason"].text(), status["message"].text()};
  if (Trouble trouble = scheduling_trouble(status)) return trouble;
  for (const bool is_init : {true, false}) {
    for (const JsonView container : status[is_init ? "initContainerStatuses" : "containerStatuses"].items()) {
      if (Trouble trouble = container_trouble(pod, container, is_init)) return trouble;
    }
  }
  if (Trouble trouble = node_trouble(pod)) return trouble;
  if (status["phase"].text() == "Failed") return {"PodFailed", "it has failed"};
  return {};
}

}  // namespace

Trouble trouble_of(JsonView pod) {
  const Trouble trouble = find_trouble(pod);
  return {trouble.reason, abbreviate(trouble.message, kMaxMessageBytes)};
}

Trouble readiness_of(JsonView pod) {
  const JsonView ready = pod["status"]["conditions"].item_with("type", "Ready");
  Trouble trouble{ready["reason"].text(), ready["message"].text()};
  for (const JsonView container : pod["status"]["containerStatuses"].items()) {
    const JsonView state =
        container["state"][container["state"]["waiting"].exists() ? "waiting" : "terminated"];
    if (trouble.reason != "ContainersNotReady" || !state["reason"].exists()) continue;
    trouble.reason = state["reason"].text();
    trouble.message +=
        fmt::format("; {}: {}", container["name"].text(), state["message"].text_or(trouble.reason));
  }
  return {trouble.reason, abbreviate(trouble.message, kMaxMessageBytes)};
}

std::optional<Death> death_of(JsonView pod, bool is_head) {
  std::optional<Death> death = find_death(pod, is_head);
  if (death) death->cause = abbreviate(death->cause, kMaxMessageBytes / 2);
  return death;
}

std::string why_not_ready(const model::ClusterStatus& cluster) {
  const model::Condition* ready = cluster.conditions.find(model::kReady);
  return ready != nullptr ? ready->message : "It is being created";
}

}  // namespace helio::plan
