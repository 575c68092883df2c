#include <algorithm>

#include "akash/export/parts.h"
#include "akash/gpu_models.h"
#include "base/kubernetes/quantity.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "model/runnable.h"

namespace helio::akash {
namespace {

bool is_set(const Place& field) {
  const Json& value = field.value.json();
  return field.exists() && value != Json(false) && value != JsonArray() && value != JsonObject();
}

void list_all_but(const Place& object, std::initializer_list<std::string_view> carried, Problems& problems) {
  for (const Place& field : object.members()) {
    if (is_set(field) && !is_one_of(field.key(), carried))
      problems.warn(kNotCarried, field.path, "is left out, as Akash has nothing like it");
  }
}

void list_devices(const Place& resources, Problems& problems) {
  std::vector<Place> amounts = resources["limits"].members();
  std::ranges::copy_if(resources["requests"].members(), std::back_inserter(amounts),
                       [&](const Place& request) { return !resources["limits"].has(request.key()); });
  for (const Place& limit : amounts) {
    const std::string& name = limit.key();
    const std::optional<Quantity> amount = Quantity::from(limit.value);
    if (name == "cpu" || name == "memory" || name == "ephemeral-storage" || name == "nvidia.com/gpu") {
      if (const Place request = resources["requests"][name];
          request.exists() && Quantity::from(request.value) != amount)
        problems.note(kNotCarried, request.path, "is left out: the limit is what is leased");
    } else if (amount.value_or(Quantity()).is_zero()) {
      continue;
    } else if (contains(name, "gpu") || contains(name, "tpu") || contains(name, "neuron") ||
               contains(name, "gaudi") || name.starts_with("nvidia.com/")) {
      problems.error(limit.path, "cannot be leased, as Akash has only whole NVIDIA GPUs");
    } else {
      problems.warn(kNotCarried, limit.path, "is left out, as Akash has nothing like it");
    }
  }
  if (is_set(resources["claims"]))
    problems.error(resources["claims"].path, "cannot be carried", "ask for nvidia.com/gpu instead");
}

void list_other_containers(const Source& source, Problems& problems) {
  const auto is_rays_too = [&](const Place& mount) {
    return source.container()["volumeMounts"].value.item_with("name", mount["name"].text()).exists();
  };
  for (const Place& container : source.pod()["initContainers"].items()) {
    if (std::ranges::any_of(container["volumeMounts"].items(), is_rays_too) &&
        !container["restartPolicy"].exists()) {
      problems.error(container.path, "prepares a volume for Ray, but a service on Akash is one container",
                     "move its work into the image, or into Ray's args");
    } else {
      problems.warn(kNotCarried, container.path, "is left out, as a service on Akash is one container");
    }
  }
  const std::vector<Place> containers = source.pod()["containers"].items();
  for (size_t i = 1; i < containers.size(); ++i)
    problems.warn(kNotCarried, containers[i].path, "is left out, as a service on Akash is one container");
}

}  // namespace

void list_dropped_fields(const Source& source, Problems& problems) {
  const Place pod = source.pod();
  list_all_but(source.container(),
               {"name", "image", "command", "args", "workingDir", "env", "envFrom", "resources",
                "volumeMounts", "ports"},
               problems);
  list_all_but(pod,
               {"containers", "initContainers", "volumes", "imagePullSecrets", "nodeSelector", "affinity"},
               problems);
  if (is_set(pod["affinity"]))
    problems.warn(kNotCarried, pod["affinity"].path,
                  "is left out, apart from any GPU models that it requires");
  list_devices(source.container()["resources"], problems);
  list_other_containers(source, problems);
  for (const Place& selector : pod["nodeSelector"].members()) {
    if (!is_gpu_label(selector.key()))
      problems.warn(kNotCarried, selector.path, "is left out", "choose providers with --placement-attribute");
  }
  const Place metadata = Place{source.group.pod_template, source.group.path / "template"}["metadata"];
  list_all_but(metadata, {"annotations"}, problems);
  list_all_but(metadata["annotations"], {annotation::kGpuModels, model::kOverwriteCommand}, problems);
  if (source.group.sets_env("RAY_REDIS_ADDRESS"))
    problems.warn(kNotCarried, source.container()["env"].path,
                  "names a Redis, which must be reachable from the provider");
  if (!source.group.node_labels.empty())
    problems.warn(kNotCarried, source.group.path / "labelRefs", "is left out");
  if (source.group.hosts > 1)
    problems.warn(kNotCarried, source.group.path / "numOfHosts",
                  "only multiplies the count: a replica's hosts are not kept together");
}

void list_dropped_fields(const model::ClusterSpec& spec, Problems& problems) {
  const Place cluster{spec.json, spec.path};
  list_all_but(cluster, {"rayVersion", "headGroupSpec", "workerGroupSpecs", "authOptions"}, problems);
  list_all_but(cluster["authOptions"], {"mode", "secretName"}, problems);
  const Place head = cluster["headGroupSpec"];
  list_all_but(head, {"template", "rayStartParams", "resources", "labels", "headService"}, problems);
  list_all_but(head["headService"], {"metadata"}, problems);
}

void list_dropped_fields(const model::ManifestObject& object, Problems& problems) {
  const Place kind = Place{object.json}["kind"];
  if (object.is(model::kRayService)) {
    problems.warn(kNotCarried, FieldPath() / "spec" / "serveConfigV2",
                  "is not deployed, and Serve's port, which no token guards, is not public",
                  "send it with serve deploy once the cluster is up");
  } else if (const std::optional<model::JobSpec> job = model::job_of(object)) {
    const Place spec{job->json, job->path};
    problems.warn(kNotCarried, spec["entrypoint"].path, "is not run, and the lease does not end with it",
                  "send it with helio job submit --address once the cluster is up");
    for (const char* field :
         {"runtimeEnvYAML", "metadata", "entrypointNumCpus", "entrypointNumGpus", "entrypointResources"}) {
      if (is_set(spec[field]))
        problems.warn(kNotCarried, spec[field].path, "is left out", "give it to helio job submit");
    }
    for (const char* field : {"activeDeadlineSeconds", "backoffLimit"}) {
      if (spec[field].value.integer() > 0)
        problems.warn(kNotCarried, spec[field].path, "is left out, as Akash has nothing like it");
    }
  } else if (!is_one_of(kind.text(),
                        {"RayCluster", "RayClusterPool", "Secret", "ConfigMap", "PersistentVolumeClaim"})) {
    problems.warn(kNotCarried, kind.path, "only Ray goes to Akash, so this object is left out");
  }
}

}  // namespace helio::akash
