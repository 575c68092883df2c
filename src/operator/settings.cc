#include "operator/settings.h"

#include <algorithm>

#include "base/document.h"
#include "base/overloaded.h"
#include "base/schedule/time_zone.h"
#include "model/manifest.h"
#include "model/schema/shape_check.h"
#include "os/log.h"
#include "render/install/install.h"
#include "render/scheduler.h"

namespace helio::op {
namespace {

void read_variable(std::string_view name, const std::string& text, bool& value) {
  const std::string word = to_lower(text);
  if (word != "true" && word != "false") throw Error("{} is {:?}; set it to true or false", name, word);
  value = word == "true";
}

void read_variable(std::string_view name, const std::string& text, Duration& value) {
  const int64_t seconds = parse_integer(text).value_or(0);
  if (seconds <= 0 || seconds > INT32_MAX)
    throw Error("{} is {:?}; set it to a number of seconds", name, text);
  value = std::chrono::seconds(seconds);
}

model::Schema config_schema() {
  using namespace model::shape;  // NOLINT(google-build-using-namespace): the table is written in these words
  std::vector<model::Field> fields = {{"apiVersion", text()},
                                      {"kind", text()},
                                      {"batchScheduler", text()},
                                      {"enableBatchScheduler", boolean()},
                                      {"headSidecarContainers", list_of(kubernetes("Container"))},
                                      {"workerSidecarContainers", list_of(kubernetes("Container"))},
                                      {"defaultContainerEnvs", list_of(kubernetes("EnvVar"))},
                                      {"allowedNodeLabels", list_of(text())},
                                      {"collectorImage", text()},
                                      {"defaultPodLabels", map_of(text())},
                                      {"defaultPodAnnotations", map_of(text())}};
  const Overloaded shape_of{[](bool*) { return boolean(); }, [](double*) { return number(); },
                            [](std::string*) { return text(); }, [](auto*) { return int32(); }};
  Settings any;
  for (const Setting& setting : table_of(any)) {
    if (!setting.config_key.empty())
      fields.push_back({std::string(setting.config_key), std::visit(shape_of, setting.value)});
  }
  return object(std::move(fields));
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

std::vector<Setting> table_of(Settings& settings) {
  plan::Settings& planning = settings.planning;
  render::Settings& render = planning.render;
  return {
      {&settings.watch_namespaces, "", "watchNamespace", "--watch-namespace A,B",
       "The namespaces to watch; default all"},
      {&settings.leader_election, "", "enableLeaderElection", "--enable-leader-election",
       "Act only while holding the Lease; on unless =false"},
      {&settings.leader_election_namespace, "", "leaderElectionNamespace", "--leader-election-namespace NAME",
       "Where the Lease is; default the operator's namespace"},
      {&settings.metrics_address, "", "metricsAddr", "--metrics-addr ADDR",
       "Where to serve /metrics; 0 for nowhere"},
      {&settings.probe_address, "", "probeAddr", "--health-probe-bind-address ADDR",
       "Where to serve /healthz and /readyz; 0 for nowhere"},
      {&settings.resource_metrics, "", "enableMetrics", "--enable-metrics",
       "Add metrics about each cluster, job and service"},
      {&settings.concurrency, "", "reconcileConcurrency", "--reconcile-concurrency",
       "How many objects to handle at once, if more than 8"},
      {&settings.qps, "", "qps", "--qps", "Requests a second to the API server; 0 for no limit"},
      {&settings.burst, "", "burst", "--burst", "How many requests may exceed that rate at once"},
      {&settings.use_kubernetes_proxy, "", "useKubernetesProxy", "--use-kubernetes-proxy",
       "Reach Ray's dashboards through the API server"},
      {&planning.recorders, "", "recorder", "--recorder URL,URL",
       "The recorders whose last copy a job's clean-up briefly waits for"},
      {&settings.log_file, "", "logFile", "--log-file-path FILE", "Also log to this file"},
      {&settings.log_file_encoder, "", "logFileEncoder", "--log-file-encoder json|console",
       "The format of that file"},
      {&settings.log_stdout_encoder, "", "logStdoutEncoder",
       "--log-stdout-encoder,--zap-encoder json|console", "The format of the log"},
      {&planning.shutdown_deletes_job, "DELETE_RAYJOB_CR_AFTER_JOB_FINISHES", "deleteRayJobAfterJobFinishes"},
      {&planning.allowed_node_labels, "ALLOWED_NODE_LABELS", "", "--allowed-node-labels KEY,KEY",
       "The node labels that labelRefs may pass on to Ray"},
      {&render.cluster_domain, "CLUSTER_DOMAIN"},
      {&render.inject_init_container, "ENABLE_INIT_CONTAINER_INJECTION"},
      {&render.inject_probes, "ENABLE_PROBES_INJECTION"},
      {&render.default_token_auth, "ENABLE_DEFAULT_TOKEN_AUTH"},
      {&render.login_shell, "ENABLE_LOGIN_SHELL"},
      {&render.head_service_has_cluster_ip, "ENABLE_RAY_HEAD_CLUSTER_IP_SERVICE"},
      {&render.fixed_head_pod_name, "ENABLE_DETERMINISTIC_HEAD_POD_NAME"},
      {&planning.clean_up_redis, "ENABLE_GCS_FT_REDIS_CLEANUP"},
      {&settings.ingress_on_openshift, "USE_INGRESS_ON_OPENSHIFT"},
      {&planning.delete_any_surplus_when_autoscaling, "ENABLE_RANDOM_POD_DELETE"},
      {&settings.resync, "RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV"},
      {&planning.submitter_grace, "RAYJOB_DEPLOYMENT_STATUS_TRANSITION_GRACE_PERIOD_SECONDS"},
      {&planning.status_check_limit, "RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS"},
      {&planning.upgrade_services, "ENABLE_ZERO_DOWNTIME"},
  };
}

void apply_environment(const StringMap& environment, Settings& settings) {
  for (const Setting& setting : table_of(settings)) {
    const std::string text = lookup(environment, setting.variable);
    if (setting.variable.empty() || text.empty()) continue;
    if (auto* const* value = std::get_if<bool*>(&setting.value))
      read_variable(setting.variable, text, **value);
    if (auto* const* value = std::get_if<Duration*>(&setting.value))
      read_variable(setting.variable, text, **value);
    if (auto* const* value = std::get_if<std::string*>(&setting.value)) **value = text;
  }
  // As in Go, a zone that cannot be found means UTC.
  if (const std::string zone = lookup(environment, "TZ"); TimeZone::find(zone))
    settings.planning.time_zone = zone;
  bool webhooks = false;
  if (const std::string text = lookup(environment, "ENABLE_WEBHOOKS"); !text.empty())
    read_variable("ENABLE_WEBHOOKS", text, webhooks);
  if (webhooks) throw Error("ENABLE_WEBHOOKS is not supported: helio webhook serves those paths");
}

void apply_feature_gates(std::string_view gates, Settings& settings) {
  // Most gates have no effect: an object that uses an unsupported feature is refused whatever its gate says.
  const Strings known = split(render::kFeatureGates, ' ');
  for (const auto& gate : split(gates, ',')) {
    const Strings parts = split(gate, '=');
    const std::string value = parts.size() == 2 ? to_lower(parts[1]) : "";
    if (value != "true" && value != "false")
      throw Error("--feature-gates: write {:?} as Name=true or Name=false", gate);
    if (std::ranges::find(known, parts[0]) == known.end()) {
      throw Error("--feature-gates: there is no gate {}; there are {}", parts[0], join(known, ", "));
    }
    if (parts[0] == "RayMultiHostIndexing") settings.planning.render.index_labels = value == "true";
    if (parts[0] == "RayNodeEventForwarder" && value == "true")
      log::warn("RayNodeEventForwarder is not supported: the events of nodes are not copied to clusters");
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
  for (const Setting& setting : table_of(settings)) {
    const JsonView given = config[setting.config_key];
    std::visit(Overloaded{[&](bool* value) { *value = given.boolean().value_or(*value); },
                          [&](int64_t* value) { *value = given.integer().value_or(*value); },
                          [&](double* value) { *value = given.number().value_or(*value); },
                          [&](std::string* value) { *value = given.text_or(*value); },
                          [&](Duration* value) { *value = given.integer().value_or(*value / 1s) * 1s; }},
               setting.value);
  }
  apply_batch_scheduler(config["batchScheduler"].text(), config["enableBatchScheduler"].is_true(), settings);
  settings.planning.allowed_node_labels = join(config["allowedNodeLabels"].texts(), ",");
  render::Settings& render = settings.planning.render;
  render.head_sidecars = config["headSidecarContainers"].items();
  render.worker_sidecars = config["workerSidecarContainers"].items();
  render.default_env = config["defaultContainerEnvs"].items();
  render.default_labels = config["defaultPodLabels"].text_map();
  render.default_annotations = config["defaultPodAnnotations"].text_map();
  return settings;
}

void describe_surroundings(const std::string& ns, Settings& settings) {
  render::Settings& render = settings.planning.render;
  render.reaches_ray_through_api_server = settings.use_kubernetes_proxy;
  render.own_namespaces = {ns};
  for (const std::string& url : split(settings.planning.recorders, ',')) {
    // As in http://NAME.NAMESPACE.svc:8080.
    const Strings parts = split(url.substr(0, url.find(".svc")), '.');
    if (contains(url, ".svc") && parts.size() == 2 &&
        std::ranges::count(render.own_namespaces, parts[1]) == 0)
      render.own_namespaces.push_back(parts[1]);
  }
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
