#include "operator/settings.h"

#include <algorithm>

#include "base/document.h"
#include "base/schedule/time_zone.h"
#include "model/manifest.h"
#include "model/schema/shape_check.h"
#include "render/scheduler.h"

namespace helio::op {
namespace {

void read_switch(const StringMap& environment, std::string_view name, bool& value) {
  const std::string text = to_lower(lookup(environment, name));
  if (text.empty()) return;
  if (text != "true" && text != "false") throw Error("{} is {:?}; set it to true or false", name, text);
  value = text == "true";
}

void read_seconds(const StringMap& environment, std::string_view name, Duration& value) {
  const std::string text = lookup(environment, name);
  if (text.empty()) return;
  const int64_t seconds = parse_integer(text).value_or(0);
  if (seconds <= 0 || seconds > INT32_MAX)
    throw Error("{} is {:?}; set it to a number of seconds", name, text);
  value = std::chrono::seconds(seconds);
}

model::Schema config_schema() {
  using namespace model::shape;  // NOLINT(google-build-using-namespace): the table is written in this
                                 // vocabulary
  return object({{"apiVersion", text()},
                 {"kind", text()},
                 {"metricsAddr", text()},
                 {"probeAddr", text()},
                 {"enableLeaderElection", boolean()},
                 {"leaderElectionNamespace", text()},
                 {"watchNamespace", text()},
                 {"reconcileConcurrency", int32()},
                 {"qps", number()},
                 {"burst", int32()},
                 {"enableMetrics", boolean()},
                 {"useKubernetesProxy", boolean()},
                 {"batchScheduler", text()},
                 {"enableBatchScheduler", boolean()},
                 {"logFile", text()},
                 {"logFileEncoder", text()},
                 {"logStdoutEncoder", text()},
                 {"deleteRayJobAfterJobFinishes", boolean()},
                 {"headSidecarContainers", list_of(kubernetes("Container"))},
                 {"workerSidecarContainers", list_of(kubernetes("Container"))},
                 {"defaultContainerEnvs", list_of(kubernetes("EnvVar"))},
                 {"defaultPodLabels", map_of(text())},
                 {"defaultPodAnnotations", map_of(text())}});
}

Json checked_config(std::string_view text, const std::string& file) {
  std::vector<Document> documents;
  try {
    documents = parse_documents(text);
  } catch (const SyntaxError& error) {
    throw Error(model::Finding{file, error.position(), error.problem()}.text());
  }
  if (documents.empty()) return JsonObject();
  if (documents.size() > 1) throw Error("{} holds more than one document", file);
  Problems problems;
  model::check_shape(config_schema(), documents[0].value, {}, Severity::kError, problems);
  for (const Problem& problem : problems.all()) {
    if (problem.severity != Severity::kError) continue;
    throw Error(model::Finding{file, documents[0].source.find(problem.path).position, problem}.text());
  }
  return documents[0].value;
}

}  // namespace

void apply_environment(const StringMap& environment, Settings& settings) {
  plan::Settings& planning = settings.planning;
  render::Settings& render = planning.render;
  if (const std::string domain = lookup(environment, "CLUSTER_DOMAIN"); !domain.empty())
    render.cluster_domain = domain;
  read_switch(environment, "ENABLE_INIT_CONTAINER_INJECTION", render.inject_init_container);
  read_switch(environment, "ENABLE_PROBES_INJECTION", render.inject_probes);
  read_switch(environment, "ENABLE_DEFAULT_TOKEN_AUTH", render.default_token_auth);
  read_switch(environment, "ENABLE_LOGIN_SHELL", render.login_shell);
  read_switch(environment, "ENABLE_RAY_HEAD_CLUSTER_IP_SERVICE", render.head_service_has_cluster_ip);
  read_switch(environment, "ENABLE_DETERMINISTIC_HEAD_POD_NAME", render.fixed_head_pod_name);
  read_switch(environment, "ENABLE_GCS_FT_REDIS_CLEANUP", planning.clean_up_redis);
  read_switch(environment, "USE_INGRESS_ON_OPENSHIFT", settings.ingress_on_openshift);
  read_switch(environment, "ENABLE_RANDOM_POD_DELETE", planning.delete_any_surplus_when_autoscaling);
  read_switch(environment, "DELETE_RAYJOB_CR_AFTER_JOB_FINISHES", planning.shutdown_deletes_job);
  read_seconds(environment, "RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV", settings.cluster_resync);
  read_seconds(environment, "RAYJOB_DEPLOYMENT_STATUS_TRANSITION_GRACE_PERIOD_SECONDS",
               planning.submitter_grace);
  read_seconds(environment, "RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS", planning.status_check_limit);
  read_switch(environment, "ENABLE_ZERO_DOWNTIME", planning.upgrade_services);
  // As in Go, a zone that cannot be found means UTC.
  if (const std::string zone = lookup(environment, "TZ"); TimeZone::find(zone)) planning.time_zone = zone;
  bool webhooks = false;
  read_switch(environment, "ENABLE_WEBHOOKS", webhooks);
  if (webhooks) throw Error("ENABLE_WEBHOOKS is not supported: helio webhook serves those paths");
}

void apply_feature_gates(std::string_view gates, Settings& settings) {
  // An object that uses a feature which this version lacks is refused by name, whatever its gate says.
  static const Strings known = {"RayClusterStatusConditions",
                                "RayJobDeletionPolicy",
                                "RayMultiHostIndexing",
                                "RayServiceIncrementalUpgrade",
                                "RayCronJob",
                                "SidecarSubmitterRestart",
                                "RayClusterNetworkPolicy",
                                "GCSFaultToleranceEmbeddedStorage",
                                "RayClusterMTLS",
                                "RayClusterHistoryServer",
                                "KubernetesWAS"};
  for (const auto& gate : split(gates, ',')) {
    const Strings parts = split(gate, '=');
    const std::string value = parts.size() == 2 ? to_lower(parts[1]) : "";
    if (value != "true" && value != "false")
      throw Error("--feature-gates: write {:?} as Name=true or Name=false", gate);
    if (std::ranges::find(known, parts[0]) == known.end()) {
      throw Error("--feature-gates: there is no gate {}; there are {}", parts[0], join(known, ", "));
    }
    if (parts[0] == "RayMultiHostIndexing") settings.planning.render.index_labels = value == "true";
    if (parts[0] == "KubernetesWAS") settings.planning.render.workload_scheduling = value == "true";
  }
}

void apply_batch_scheduler(const std::string& name, bool enabled, Settings& settings) {
  const Strings& known = render::batch_scheduler_names();
  if (!name.empty() && std::ranges::find(known, name) == known.end()) {
    throw Error("there is no batch scheduler {:?}; there are {}", name, join(known, ", "));
  }
  if (enabled && !name.empty())
    throw Error("--enable-batch-scheduler cannot be combined with --batch-scheduler; use only the second");
  settings.planning.render.batch_scheduler = enabled ? "volcano" : name;
}

Settings read_config(std::string_view text, const std::string& file) {
  const Json json = checked_config(text, file);
  const JsonView config = json;
  Settings settings;
  settings.metrics_address = config["metricsAddr"].text_or(settings.metrics_address);
  settings.probe_address = config["probeAddr"].text_or(settings.probe_address);
  settings.leader_election = config["enableLeaderElection"].boolean().value_or(settings.leader_election);
  settings.leader_election_namespace = config["leaderElectionNamespace"].text();
  settings.watch_namespaces = config["watchNamespace"].text();
  settings.concurrency = config["reconcileConcurrency"].integer().value_or(settings.concurrency);
  settings.qps = config["qps"].number().value_or(settings.qps);
  settings.burst = config["burst"].integer().value_or(settings.burst);
  settings.resource_metrics = config["enableMetrics"].is_true();
  settings.use_kubernetes_proxy = config["useKubernetesProxy"].is_true();
  apply_batch_scheduler(config["batchScheduler"].text(), config["enableBatchScheduler"].is_true(), settings);
  settings.log_file = config["logFile"].text();
  settings.log_file_encoder = config["logFileEncoder"].text_or(settings.log_file_encoder);
  settings.log_stdout_encoder = config["logStdoutEncoder"].text_or(settings.log_stdout_encoder);
  settings.planning.shutdown_deletes_job = config["deleteRayJobAfterJobFinishes"].is_true();

  render::Settings& render = settings.planning.render;
  render.head_sidecars = config["headSidecarContainers"].items();
  render.worker_sidecars = config["workerSidecarContainers"].items();
  render.default_env = config["defaultContainerEnvs"].items();
  render.default_labels = config["defaultPodLabels"].text_map();
  render.default_annotations = config["defaultPodAnnotations"].text_map();
  return settings;
}

void check(const Settings& settings) {
  if (settings.concurrency < 0) throw Error("the reconcile concurrency is negative");
  if (settings.qps > 0 && settings.burst < 1) throw Error("the burst must be at least 1");
  for (const std::string* encoder : {&settings.log_file_encoder, &settings.log_stdout_encoder}) {
    if (*encoder != "json" && *encoder != "console")
      throw Error("a log encoder is {:?}; use json or console", *encoder);
  }
}

}  // namespace helio::op
