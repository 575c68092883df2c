#include "operator/operator.h"

#include "cli/verb.h"
#include "os/event_loop.h"
#include "os/log.h"

namespace helio::cli {
namespace {

log::Encoding encoding_named(std::string_view name) {
  return name == "console" ? log::Encoding::kConsole : log::Encoding::kJson;
}

/// As zap reads it: a name, or a number that is more verbose the higher it is.
log::Level level_named(const std::string& name) {
  if (name == "debug" || parse_integer(name).value_or(0) > 0) return log::Level::kDebug;
  if (name == "info" || name == "0") return log::Level::kInfo;
  if (name == "warn") return log::Level::kWarning;
  if (name == "error" || name == "panic") return log::Level::kError;
  throw Error("--zap-log-level is {:?}; use debug, info, warn or error", name);
}

class Operator final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {"operator", "Run Ray's clusters, jobs and services on Kubernetes",
            "The flags, the config file and the environment switches are KubeRay's."};
  }

  void declare(Flags& flags) override {
    op::Settings& set = settings_;
    flags.option("--kubeconfig", kubeconfig_, "FILE",
                 "Else KUBECONFIG, the Pod's service account, or ~/.kube/config");
    flags.option("--context", context_, "NAME", "Else the kubeconfig's current one");
    flags.option("--config", config_file_, "FILE",
                 "Settings to use instead of the flags below, feature gates apart");
    flags.option("--watch-namespace", set.watch_namespaces, "A,B", "Else all namespaces");
    flags.toggle("--enable-leader-election", set.leader_election, "On unless =false");
    flags.option("--leader-election-namespace", set.leader_election_namespace, "NAME",
                 "Else the operator's own");
    flags.option("--metrics-addr", set.metrics_address, "ADDR", "Serves /metrics; 0 for none");
    flags.option("--health-probe-bind-address", set.probe_address, "ADDR",
                 "Serves /healthz and /readyz; 0 for none");
    flags.toggle("--enable-metrics", set.resource_metrics, "Add metrics about each cluster, job and service");
    flags.option("--reconcile-concurrency", set.concurrency, "Objects handled at once, if more than 8");
    flags.option("--qps", set.qps, "Requests a second to the API server; 0 for no limit");
    flags.option("--burst", set.burst, "Requests that may go at once");
    flags.toggle("--use-kubernetes-proxy", set.use_kubernetes_proxy,
                 "Reach dashboards through the API server");
    flags.option("--feature-gates", feature_gates_, "A=true,B=false", "KubeRay's feature gates");
    flags.option("--batch-scheduler", batch_scheduler_, "NAME",
                 "volcano, yunikorn, kai-scheduler or scheduler-plugins");
    flags.toggle("--enable-batch-scheduler", enable_batch_scheduler_, "The older way to choose volcano");
    flags.option("--log-file-path", set.log_file, "FILE", "Also log to this file");
    flags.choice("--log-file-encoder", set.log_file_encoder, {"json", "console"}, "Format of that file");
    flags.choice("--log-stdout-encoder,--zap-encoder", set.log_stdout_encoder, {"json", "console"},
                 "Format of the log");
    flags.option("--zap-log-level", log_level_, "LEVEL", "debug, info, warn or error");
    flags.ignored_option("--zap-stacktrace-level,--zap-time-encoding");
    flags.ignored_toggle("--zap-devel,--forced-cluster-upgrade");
  }

  int run(const StringMap& environment) override {
    op::apply_batch_scheduler(batch_scheduler_, enable_batch_scheduler_, settings_);
    if (!config_file_.empty()) settings_ = op::read_config(os::read_file(config_file_), config_file_);
    op::apply_feature_gates(feature_gates_, settings_);
    op::apply_environment(environment, settings_);
    op::check(settings_);
    log::configure({.level = level_named(log_level_),
                    .stdout_encoding = encoding_named(settings_.log_stdout_encoder),
                    .file = settings_.log_file,
                    .file_encoding = encoding_named(settings_.log_file_encoder)});
    os::block_on(op::run_operator(
        settings_, kube::find_access({.kubeconfig = kubeconfig_, .context = context_}, environment)));
    return 0;
  }

 private:
  op::Settings settings_;
  std::string kubeconfig_;
  std::string context_;
  std::string config_file_;
  std::string feature_gates_;
  std::string batch_scheduler_;
  bool enable_batch_scheduler_ = false;
  std::string log_level_ = "info";
};

}  // namespace

void add_operator(Verbs& verbs) { verbs.push_back(std::make_unique<Operator>()); }

}  // namespace helio::cli
