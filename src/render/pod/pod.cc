#include "render/pod/pod.h"

#include <fmt/format.h>

#include "layout/ports.h"
#include "layout/start_flags.h"
#include "model/annotations.h"
#include "model/cluster/ray_version.h"
#include "model/kinds.h"
#include "model/name_rules.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/object.h"
#include "render/pod/auth.h"
#include "render/pod/autoscaler.h"
#include "render/pod/container.h"
#include "render/pod/fingerprint.h"
#include "render/pod/shutdown.h"
#include "render/pod/tls.h"
#include "render/pod/tpu.h"
#include "render/redis.h"
#include "render/rocksdb.h"
#include "render/scheduler.h"

namespace helio::render {
namespace {

using model::kOverwriteCommand;

/// Waits with bash's /dev/tcp: on this container's 200m CPU, Python takes longer to start than a head does.
constexpr std::string_view kWaitForHead = R"sh(trap exit TERM
until why=$(timeout 2 bash -c ": </dev/tcp/{0}/{1}" 2>&1); do
  [ $((tries++ % 20)) != 0 ] || echo "Waiting for the head at {0}:{1} (${{SECONDS}}s). ${{why%%$'\n'*}}"
  sleep 0.25
done
)sh";

/// Whether a container that is not the Ray container may call Ray all the same.
bool may_run_ray(JsonView container, JsonView ray) {
  const std::string image = container["image"].text();
  return image == ray["image"].text() || !model::ray_version_of_image(image).empty() ||
         model::is_floating_ray_image(image) || container["name"].text() == "autoscaler" ||
         std::ranges::count(split(join(layout::command_words(container), " "), ' '), "ray") > 0;
}

class PodBuilder {
 public:
  PodBuilder(const model::RayCluster& cluster, const layout::Node& node, const Settings& settings,
             JsonView head_auth)
      : cluster_(cluster),
        node_(node),
        group_(*node.group),
        settings_(settings),
        auth_(cluster, settings, head_auth),
        uses_tls_(uses_tls(cluster, head_auth)),
        head_(layout::HeadAddress::at(head_service_host(cluster, settings), cluster.spec)),
        flags_(layout::start_flags(cluster.spec, group_, head_)),
        pod_(owned_object("v1", "Pod", "", {}, cluster.meta)),
        spec_(JsonView(group_.pod_template)["spec"].json()),
        ray_(group_.ray_container().json()) {}

  Json build(std::string_view replica_name) && {
    add_name();
    add_labels(replica_name);
    add_annotations();
    add_init_containers();
    if (is_fault_tolerant()) add_fault_tolerance();
    add_ray_command_and_environment();
    add_shared_memory();
    add_metrics_port();
    if (settings_.inject_probes) add_probes(ray_, cluster_, group_);
    prepare_shutdown(cluster_, group_, settings_, pod_, spec_, ray_);
    if (cluster_.spec.autoscaling) add_autoscaling();

    JsonArray& containers = array_at(spec_, {"containers"});
    containers.at(0) = std::move(ray_);
    for (const Json& sidecar : group_.is_head ? settings_.head_sidecars : settings_.worker_sidecars) {
      containers.push_back(sidecar);
    }
    add_auth_to_other_containers();
    value_at(pod_, {"spec"}) = std::move(spec_);
    add_tpus(replica_name);
    scheduler_named(settings_.batch_scheduler).claim({cluster_.meta, &cluster_.spec}, group_.name, pod_);
    return std::move(pod_);
  }

 private:
  [[nodiscard]] JsonView template_metadata() const { return JsonView(group_.pod_template)["metadata"]; }

  [[nodiscard]] bool is_fault_tolerant() const {
    return model::is_fault_tolerant(cluster_.spec, cluster_.meta.annotations);
  }

  void add_name() {
    std::string prefix = pod_name_prefix(cluster_, group_);
    const bool fixed = group_.is_head && settings_.fixed_head_pod_name;
    if (fixed) prefix.pop_back();
    value_at(pod_, {"metadata", fixed ? "name" : "generateName"}) = prefix;
    copy_members(template_metadata(), {"finalizers"}, value_at(pod_, {"metadata"}));
  }

  void add_labels(std::string_view replica_name) {
    const std::string node_type = group_.is_head ? "head" : "worker";
    const std::string& cluster_name = cluster_.meta.ref.name;
    set_labels(pod_, cluster_labels(cluster_.meta));
    set_labels(pod_, {{label::kIsRayNode, "yes"}, {label::kIdentifier, identifier(cluster_name, node_type)}});
    set_labels(pod_, settings_.default_labels);
    set_labels(pod_, template_metadata()["labels"].text_map());
    set_labels(pod_, group_.labels);
    set_labels(
        pod_, {{label::kCluster, cluster_name}, {label::kNodeType, node_type}, {label::kGroup, group_.name}});
    // A worker's readiness probe checks its Serve proxy. The head's cannot, so the operator labels the head.
    if (is_made_for(model::kRayService, cluster_.meta))
      set_labels(pod_, {{label::kServe, is_worker_with_proxy(cluster_, group_) ? "true" : "false"}});
    if (group_.is_head || !has_index_labels(group_, settings_) || (group_.hosts > 1 && replica_name.empty()))
      return;
    set_labels(pod_, {{label::kReplicaIndex, std::to_string(node_.replica)}});
    if (group_.hosts > 1) {
      set_labels(pod_, {{label::kReplicaName, std::string(replica_name)},
                        {label::kHostIndex, std::to_string(node_.host)}});
    }
  }

  void add_annotations() {
    set_annotations(pod_, settings_.default_annotations);
    set_annotations(pod_, template_metadata()["annotations"].text_map());
    if (to_lower(lookup(cluster_.meta.annotations, kOverwriteCommand)) == "true") {
      set_annotations(pod_, {{kOverwriteCommand, "true"}});
    }
    set_annotations(pod_, fingerprints(cluster_, group_));
    if (!group_.is_head) return;
    set_annotations(pod_, {{model::kFaultToleranceEnabled, is_fault_tolerant() ? "true" : "false"}});
    if (model::uses_redis(cluster_.spec, cluster_.meta.annotations))
      set_annotations(pod_, {{model::kStorageNamespace, storage_namespace(cluster_)}});
  }

  void add_fault_tolerance() {
    if (!group_.is_head) {
      // Long enough for a new head to be scheduled and started.
      add_variables(ray_, {{"RAY_gcs_rpc_server_reconnect_timeout_s", "600", true}});
    } else if (cluster_.spec.uses_rocksdb()) {
      add_rocksdb_settings(cluster_, settings_, ray_, spec_);
    } else {
      add_redis_settings(cluster_, ray_, flags_);
    }
  }

  /// The operator writes the labels into an annotation once the Pod has a node. A downward API file, unlike a
  /// variable, is updated while the container runs.
  void wait_for_node_labels(Json& container) {
    const std::string folder = "/var/run/heliostat-node";
    Json file = JsonObject{{"path", "labels"}};
    value_at(file, {"fieldRef", "fieldPath"}) =
        fmt::format("metadata.annotations['{}']", annotation::kNodeLabels);
    add_volume(spec_,
               {{"name", kNodeLabelsVolume}, {"downwardAPI", JsonObject{{"items", JsonArray(1, file)}}}});
    for (Json* reader : {&container, &ray_}) mount(*reader, kNodeLabelsVolume, folder);
    flags_["labels-file"] = folder + "/labels";
    prepend_to_script(container,
                      fmt::format("trap exit TERM; until [ -s {}/labels ]; do sleep 0.25; done", folder));
  }

  /// One init container does all that must precede Ray, since each takes the kubelet a second or so. A worker
  /// waits in it until the head answers, so that it does not start early and fail.
  void add_preparation() {
    const bool waits_for_head = !group_.is_head && settings_.inject_init_container;
    if (!waits_for_head && !uses_tls_ && group_.node_labels.empty()) return;
    Json container = JsonObject{{"name", waits_for_head ? "wait-gcs-ready" : "prepare-ray"},
                                {"resources", fixed_resources("200m", "256Mi")}};
    copy_members(ray_, {"image", "imagePullPolicy", "securityContext", "env", "volumeMounts"}, container);
    set_shell_command(container, waits_for_head ? fmt::format(kWaitForHead, head_.host, head_.port) : "",
                      settings_);
    if (!group_.node_labels.empty()) wait_for_node_labels(container);
    if (uses_tls_) add_certification(cluster_, group_, settings_, container, spec_);
    array_at(spec_, {"initContainers"}).push_back(std::move(container));
  }

  void add_init_containers() {
    add_preparation();
    if (!JsonView(spec_)["initContainers"].exists()) return;
    for (Json& container : array_at(spec_, {"initContainers"})) {
      add_variables(container, layout::head_location_variables(head_));
    }
  }

  void add_ray_command_and_environment() {
    const std::string start = layout::start_command(group_.is_head, flags_);
    const Strings words = layout::command_words(ray_);
    const bool overwritten =
        to_lower(JsonView(pod_)["metadata"]["annotations"][kOverwriteCommand].text()) == "true";
    if (!overwritten && !contains(join(words, " "), "ray start")) {
      // Use `;` after ulimit, so that Ray still starts where the hard limit is lower.
      const std::string script = fmt::format(
          "{}\nulimit -n ${{RAY_START_ULIMIT_OPEN_FILES:-65536}}; {}", layout::setup_script(words),
          group_.is_head ? start : worker_command(cluster_, group_, start));
      set_shell_command(ray_, trim(script), settings_);
    }
    auth_.apply_to(ray_, spec_);
    if (uses_tls_) add_tls_settings(ray_);
    for (const Json& entry : settings_.default_env) default_env(ray_, entry.as_object());
    const std::string origin = lookup(cluster_.meta.labels, label::kOriginKind);
    add_variables(ray_, layout::node_variables(cluster_.spec, group_, ray_, head_, start,
                                               origin.empty() ? model::kRayCluster : origin));
  }

  void add_auth_to_other_containers() {
    for (const std::string_view list : {"initContainers", "containers"}) {
      // Iterate by index, because `apply_to` may add volumes to `spec_` and so invalidate references.
      for (size_t i = list == "containers" ? 1 : 0; i < JsonView(spec_)[list].items().size(); ++i) {
        Json container = JsonView(spec_)[list][i].json();
        if (!may_run_ray(container, group_.ray_container())) continue;
        auth_.apply_to(container, spec_);
        if (uses_tls_ && list == "containers") add_tls_settings(container);
        array_at(spec_, {list}).at(i) = std::move(container);
      }
    }
  }

  /// A container's /dev/shm is 64 MiB, far too small for Ray's object store.
  void add_shared_memory() {
    if (flags_.contains("plasma-directory") || !mount(ray_, "shared-mem", "/dev/shm")) return;
    JsonObject folder{{"medium", "Memory"}};
    for (const std::string_view side : {"requests", "limits"}) {
      const JsonView memory = group_.ray_container()["resources"][side]["memory"];
      if (memory.exists()) folder["sizeLimit"] = memory.json();
    }
    add_volume(spec_, {{"name", "shared-mem"}, {"emptyDir", folder}});
  }

  void add_metrics_port() {
    if (JsonView(ray_)["ports"].item_with("name", "metrics").exists()) return;
    array_at(ray_, {"ports"})
        .emplace_back(JsonObject{{"name", "metrics"}, {"containerPort", layout::metrics_port(group_)}});
  }

  void add_tpus(std::string_view replica_name) {
    const std::optional<model::TpuRequest> request = model::TpuRequest::of(group_);
    // If the replica's other hosts were created without an identity, we cannot tell which host this one is.
    if (!request || (group_.hosts > 1 && replica_name.empty())) return;
    add_tpu_identity(pod_, {cluster_.meta.ref.name, group_.name, node_.replica, node_.host, group_.hosts},
                     *request);
  }

  void add_autoscaling() {
    // Before Ray 2.56, autoscaler v2 assumes that each Pod is one Ray node that never restarts.
    if (cluster_.spec.autoscaler_version == "v2" && JsonView(spec_)["restartPolicy"].text().empty())
      value_at(spec_, {"restartPolicy"}) = "Never";
    if (!group_.is_head) return;
    value_at(spec_, {"serviceAccountName"}) = autoscaler_account_name(cluster_);
    Json sidecar = autoscaler_sidecar(cluster_, settings_, spec_);
    for (Json* container : {&ray_, &sidecar}) {
      if (mount(*container, "ray-logs", "/tmp/ray")) {
        add_volume(spec_, {{"name", "ray-logs"}, {"emptyDir", JsonObject()}});
      }
    }
    array_at(spec_, {"containers"}).push_back(std::move(sidecar));
  }

  const model::RayCluster& cluster_;
  const layout::Node& node_;
  const model::GroupSpec& group_;
  const Settings& settings_;
  Auth auth_;
  bool uses_tls_;
  layout::HeadAddress head_;
  layout::StartFlags flags_;
  Json pod_;
  Json spec_;
  Json ray_;
};

}  // namespace

Json ray_pod(const model::RayCluster& cluster, const layout::Node& node, std::string_view replica_name,
             const Settings& settings, JsonView head_auth) {
  return PodBuilder(cluster, node, settings, head_auth).build(replica_name);
}

JsonView ray_container_of(JsonView pod) {
  const JsonView containers = pod["spec"]["containers"];
  if (containers.items().size() == 1) return containers[0];
  // Both Heliostat and KubeRay set this variable only on the Ray container.
  const auto* found = std::ranges::find_if(containers.items(), [](JsonView container) {
    return container["env"].item_with("name", "KUBERAY_GEN_RAY_START_CMD").exists();
  });
  return found == containers.items().end() ? containers[0] : JsonView(*found);
}

std::string replica_name(const model::GroupSpec& group, std::string_view suffix) {
  return fmt::format("{}-{}", group.name.substr(0, model::kMaxLabelLength - suffix.size() - 1), suffix);
}

bool has_index_labels(const model::GroupSpec& group, const Settings& settings) {
  return settings.index_labels || model::TpuRequest::of(group);
}

}  // namespace helio::render
