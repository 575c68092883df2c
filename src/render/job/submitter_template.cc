#include "render/job/submitter_template.h"

#include <algorithm>
#include <set>

#include "render/pod/container.h"

namespace helio::render {
namespace {

/// Clients written in Go, such as Kueue, send empty values for what they leave unset.
bool is_unset(JsonView value) {
  return !value.exists() || value.json() == "" || value.json() == JsonObject() || value.json() == JsonArray();
}

void inherit_pod_settings(JsonView head, Json& pod) {
  const auto inherit = [&](JsonPath path) {
    JsonView theirs = head;
    JsonView own = pod;
    for (const std::string_view key : path) {
      theirs = theirs[key];
      own = own[key];
    }
    if (is_unset(own) && theirs.exists()) value_at(pod, path) = theirs.json();
  };
  for (const std::string_view field :
       {"securityContext", "serviceAccountName", "automountServiceAccountToken", "runtimeClassName",
        "priorityClassName", "hostUsers", "dnsConfig"})
    inherit({"spec", field});
  // Skip the head's affinity if there is a nodeSelector: a queue may have assigned the two different nodes.
  if (is_unset(JsonView(pod)["spec"]["nodeSelector"])) inherit({"spec", "affinity", "nodeAffinity"});
  inherit({"spec", "nodeSelector"});
  // Join the head's service mesh in order to reach it. With other labels, it could be selected as the head.
  for (const std::string_view part : {"labels", "annotations"}) {
    for (const std::string_view key :
         {"sidecar.istio.io/inject", "istio.io/rev", "istio.io/dataplane-mode", "linkerd.io/inject"})
      inherit({"metadata", part, key});
  }
  for (const std::string_view list : {"imagePullSecrets", "tolerations"}) {
    for (const Json& item : head["spec"][list].items()) {
      JsonArray& own = array_at(pod, {"spec", list});
      if (std::ranges::count(own, item) == 0) own.push_back(item);
    }
  }
}

}  // namespace

Json default_submitter(const model::GroupSpec& head, Json& pod_spec) {
  // Kueue assumes exactly these resources for the default submitter.
  const JsonObject resources{{"requests", JsonObject{{"cpu", "500m"}, {"memory", "200Mi"}}},
                             {"limits", JsonObject{{"cpu", "1"}, {"memory", "1Gi"}}}};
  Json container = JsonObject{{"name", kSubmitterContainer},
                              {"image", head.ray_container()["image"].text()},
                              {"resources", resources}};
  run_like(head.ray_container(), container, pod_spec);
  return container;
}

Json submitter_template(const model::RayJob& job, const model::GroupSpec& head) {
  const JsonView written = job.spec["submitterPodTemplate"];
  const std::string image = head.ray_container()["image"].text();
  Json pod = written.json();
  Json container = written["spec"]["containers"][0].json();
  if (!written.exists()) {
    container = default_submitter(head, value_at(pod, {"spec"}));
  } else if (job.spec.has_own_submitter_command() || JsonView(container)["image"].text_or(image) != image) {
    return pod;
  }
  value_at(container, {"image"}) = image;
  run_like(head.ray_container(), container, value_at(pod, {"spec"}));
  JsonArray& containers = array_at(pod, {"spec", "containers"});
  containers.resize(std::max<size_t>(containers.size(), 1));
  containers[0] = std::move(container);
  inherit_pod_settings(head.pod_template, pod);
  return pod;
}

bool submitter_only_submits(const model::JobSpec& spec) {
  static const std::set<std::string_view> inert = {"name", "image", "imagePullPolicy", "resources",
                                                   "securityContext"};
  const JsonView pod = spec["submitterPodTemplate"]["spec"];
  return !spec.names_local_files() && pod["containers"].items().size() <= 1 &&
         is_unset(pod["initContainers"]) &&
         std::ranges::all_of(pod["containers"][0].members(), [](const auto& field) {
           return inert.contains(field.key()) || is_unset(field.value());
         });
}

}  // namespace helio::render
