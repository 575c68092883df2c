#include <algorithm>

#include <fmt/format.h>

#include "base/kubernetes/refusal_cause.h"
#include "inspect/causes.h"
#include "inspect/listing.h"
#include "plan/core/trouble.h"
#include "render/labels.h"
#include "render/pod/pod.h"

namespace helio::inspect {
namespace {

using Outlook = Diagnosis::Outlook;
namespace label = render::label;

constexpr Duration kRecently = 10min;

std::string name_of(JsonView pod) { return pod["metadata"]["name"].text(); }
std::string owner_of(JsonView pod) {
  const std::string group = pod["metadata"]["labels"][label::kGroup].text();
  if (is_head(pod)) return "the head";
  return group.empty() ? "the submitter" : "group " + group;
}

std::string step_for_lack(const std::string& message, const std::string& owner) {
  constexpr std::string_view kLack = "Insufficient ";
  const size_t at = message.rfind(kLack);
  if (at == std::string::npos) return "";
  std::string resource =
      message.substr(at + kLack.size(), message.find_first_of(", ", at + kLack.size()) - at - kLack.size());
  if (resource.ends_with('.')) resource.pop_back();
  if (contains(message, "taint {" + resource))
    return fmt::format("Give {} a toleration for the taint {}, or add a node that has some free.", owner,
                       resource);
  return fmt::format(
      "Add a node with free {}, or have {} ask for less. A node autoscaler may be adding one now.", resource,
      owner);
}

/// The scheduler lists each cause that rules out some nodes. Fixing any one may be enough, so offer them all.
std::string step_for_scheduling(const std::string& message, const std::string& owner) {
  Strings steps = {step_for_lack(message, owner)};
  const auto add_if = [&](std::initializer_list<const char*> signs, std::string step) {
    const bool applies =
        std::ranges::any_of(signs, [&](const char* sign) { return contains(message, sign); });
    if (applies) steps.push_back(std::move(step));
    return applies;
  };
  bool has_node_taint = add_if({"were unschedulable", "node.kubernetes.io/unschedulable"},
                               "Wait for the work on a cordoned node to end, or run kubectl uncordon NODE; "
                               "kubectl get nodes shows which.");
  has_node_taint |=
      add_if({"taint {node.kubernetes.io/not-ready", "taint {node.kubernetes.io/unreachable", "-pressure"},
             "Repair the nodes that are not healthy: kubectl describe nodes.");
  add_if({"PersistentVolumeClaim", "persistentvolumeclaim", "volume node affinity", "persistent volumes",
          "max volume count"},
         fmt::format("See why a volume of {} is not available: kubectl describe pvc.", owner));
  add_if({"Too many pods", "no nodes available"}, "Add a node, since none has room for another Pod.");
  add_if({"free ports"}, fmt::format("Take hostPort or hostNetwork off {}, or add a node.", owner));
  add_if({"pod affinity", "anti-affinity", "topology spread"},
         fmt::format("Loosen the Pod affinity or spread of {}, or add a node.", owner));
  std::erase(steps, "");
  const bool lacks_resources = contains(message, "Insufficient ");
  if (!has_node_taint && !lacks_resources)
    add_if({"untolerated taint"},
           fmt::format("Give {} a toleration for the taint, or add a node without it.", owner));
  if (steps.empty() || (!lacks_resources && contains(message, "node affinity/selector")))
    steps.push_back(fmt::format(
        "Make the node selector, affinity and tolerations of {} fit a node, or add one that fits.", owner));
  return join(steps, " Or: ");
}

std::string step_for(const plan::Trouble& trouble, JsonView pod) {
  const std::string owner = owner_of(pod);
  const std::string place = fmt::format("-n {} {}", pod["metadata"]["namespace"].text(), name_of(pod));
  if (trouble.reason == "Unschedulable") return step_for_scheduling(trouble.message, owner);
  if (trouble.reason == "SchedulingGated")
    return "Wait for whatever set the gate, such as Kueue, to admit it.";
  if (trouble.reason == "ImagePullFailed")
    return fmt::format("Correct the image of {}, or give it imagePullSecrets for a private registry.", owner);
  if (trouble.reason == "OutOfMemory")
    return fmt::format("Raise the memory limit of {}, or run less on it at once.", owner);
  if (trouble.reason == "CrashLoop")
    return "Read its last words: kubectl logs --all-containers --previous " + place;
  if (trouble.reason == "ContainerFailed")
    return "Read its last words: kubectl logs --all-containers " + place;
  if (trouble.reason == "NodeNotReady")
    return fmt::format("Repair or delete Node {}.", pod["spec"]["nodeName"].text());
  return "See the details: kubectl describe pod " + place;
}

Diagnosis from_trouble(const plan::Trouble& trouble, JsonView pod) {
  const bool may_pass = trouble.reason == "SchedulingGated";
  return {may_pass ? Outlook::kWaiting : Outlook::kStuck, trouble.reason,
          fmt::format("Pod {} of {}: {}", name_of(pod), owner_of(pod), trouble.message),
          step_for(trouble, pod)};
}

bool has_started(JsonView pod) {
  const std::string name = render::ray_container_of(pod)["name"].text();
  return pod["status"]["containerStatuses"].item_with("name", name)["state"]["running"].exists();
}

Diagnosis startup_of(JsonView pod, const Evidence& evidence) {
  const std::string subject = fmt::format("Pod {} of {}", name_of(pod), owner_of(pod));
  const auto waiting = [&](const char* reason, std::string_view doing) {
    return Diagnosis{Outlook::kWaiting, reason, fmt::format("{} {}", subject, doing), "Wait."};
  };
  if (!pod["spec"]["nodeName"].exists()) return waiting("Scheduling", "is waiting for the scheduler");
  if (has_started(pod)) return waiting("RayStarting", "is starting Ray");
  if (pod["status"]["initContainerStatuses"].item_with("name", "wait-gcs-ready")["state"]["running"].exists())
    return waiting("WaitingForHead", "is waiting for the head");
  const std::string pulling = newest_event(evidence, name_of(pod), "Pulling");
  const std::string image = pulling.substr(std::min(pulling.size(), pulling.find('"')));
  if (!image.empty() && !contains(newest_event(evidence, name_of(pod), "Pulled"), image))
    return waiting("PullingImage", "is pulling the image " + image);
  return waiting("ContainersStarting", "is starting its containers");
}

std::optional<Diagnosis> refusal_of(const model::RayCluster& cluster) {
  const model::Condition* found = nullptr;
  for (const model::Condition& condition : cluster.status.conditions.all()) {
    const bool is_refusal =
        condition.type == model::kReplicaFailure || condition.type.starts_with(model::kSliceRefused);
    if (is_refusal && cluster.status.conditions.is_true(condition.type)) found = &condition;
  }
  if (found == nullptr) return std::nullopt;
  // Under KubeRay too, the condition quotes the API server.
  const RefusalCause cause = refusal_cause(found->message);
  if (cause == RefusalCause::kQuotaNeedsAmounts)
    return Diagnosis{Outlook::kStuck, "QuotaNeedsAmounts", found->message,
                     "Set the requests or limits that it names in each of those containers: the quota admits "
                     "no Pod without them."};
  if (cause != RefusalCause::kQuotaExceeded && cause != RefusalCause::kQuotaOther)
    return Diagnosis{Outlook::kStuck, found->reason, found->message,
                     "Change the spec so that the API server accepts it, or remove what is in the way."};
  return Diagnosis{Outlook::kStuck, "QuotaExceeded", found->message,
                   "Free some of the quota, have it raised, or ask for less: kubectl describe quota -n " +
                       cluster.meta.ref.ns};
}

/// The cause in the Ready condition, for failed Pods that are gone or not replaced. KubeRay does not set it.
std::optional<Diagnosis> operators_cause(const model::RayCluster& cluster) {
  const model::Condition* ready = cluster.status.conditions.find(model::kReady);
  if (ready == nullptr || cluster.status.conditions.is_true(model::kReady) || ready->reason == "PodsStarting")
    return std::nullopt;
  return Diagnosis{Outlook::kStuck, ready->reason, ready->message,
                   fmt::format("See the details: kubectl describe raycluster -n {} {}", cluster.meta.ref.ns,
                               cluster.meta.ref.name)};
}

}  // namespace

std::optional<Diagnosis> diagnose_pod(JsonView pod, const Evidence& evidence) {
  const std::string state = pod_state(pod);
  if (state == "Ready" || state == "Terminating" || state == "Succeeded") return std::nullopt;
  if (const plan::Trouble trouble = plan::trouble_of(pod)) return from_trouble(trouble, pod);
  // Failures before any container is created, such as a failed mount, show only in events.
  if (has_started(pod)) return std::nullopt;
  for (const char* reason : {"FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"}) {
    const std::string message = newest_event(evidence, name_of(pod), reason);
    if (!message.empty() && pod["status"]["podIP"].text().empty())
      return from_trouble({reason, message}, pod);
  }
  return std::nullopt;
}

std::optional<Diagnosis> diagnose_pods(const model::RayCluster& cluster, const Evidence& evidence) {
  std::vector<JsonView> pods(evidence.pods.begin(), evidence.pods.end());
  std::erase_if(pods, [](JsonView pod) {
    return !pod["metadata"]["labels"][label::kNodeType].exists() || pod_state(pod) == "Terminating";
  });
  // Check the head first, because its problems also affect the workers.
  std::ranges::stable_partition(pods, is_head);
  for (const JsonView pod : pods) {
    if (std::optional<Diagnosis> found = diagnose_pod(pod, evidence)) return found;
  }
  if (std::optional<Diagnosis> refusal = refusal_of(cluster)) return refusal;
  int64_t count = 0;
  for (const JsonView pod : pods) count += evidence.count_like(pod);
  const bool lacks_pods =
      pods.empty() || !is_head(pods.front()) || count <= cluster.spec.desired_worker_pods();
  if (std::optional<Diagnosis> known = lacks_pods ? operators_cause(cluster) : std::nullopt) return known;
  if (const auto starting =
          std::ranges::find_if(pods, [](JsonView pod) { return pod_state(pod) != "Ready"; });
      starting != pods.end())
    return startup_of(*starting, evidence);
  if (!lacks_pods) return std::nullopt;
  return Diagnosis{
      Outlook::kWaiting, "PodsMissing",
      fmt::format("RayCluster {} is waiting for the operator to create its Pods", cluster.meta.ref.name),
      "Wait."};
}

JsonView container_killed_for_memory(JsonView pod, Time now) {
  for (const JsonView container : pod["status"]["containerStatuses"].items()) {
    const JsonView ending = container["lastState"]["terminated"];
    if (ending["reason"].text() == "OOMKilled" && now - plan::time_in(ending["finishedAt"]) <= kRecently)
      return container;
  }
  return {};
}

std::optional<Diagnosis> recent_memory_kill(const Evidence& evidence) {
  for (const JsonView pod : evidence.pods) {
    const JsonView container = container_killed_for_memory(pod, evidence.now);
    if (!container.exists()) continue;
    const Duration age = evidence.now - plan::time_in(container["lastState"]["terminated"]["finishedAt"]);
    return from_trouble(
        {"OutOfMemory", fmt::format("container {} ran out of memory {} ago, and was restarted",
                                    container["name"].text(), format_age(age))},
        pod);
  }
  return std::nullopt;
}

}  // namespace helio::inspect
