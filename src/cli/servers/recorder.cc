#include "recorder/recorder.h"

#include "cli/flags/login_flags.h"
#include "cli/verb.h"
#include "model/name_rules.h"
#include "os/event_loop.h"
#include "os/log.h"
#include "os/system.h"

namespace helio::cli {
namespace {

class Recorder final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "recorder",
        .summary = "Run the recorder, which keeps the run history on Kubernetes",
        .footer =
            "helio install and the chart run it for you. For S3 it reads AWS's usual variables.\nFor OIDC it "
            "reads OIDC_CLIENT_SECRET, and a private authority's certificates from OIDC_CA.",
        .examples = {"helio recorder --store /data/store --index-dir /data/index --scratch-dir /scratch"}};
  }

  void declare(Flags& flags) override {
    flags.option("--store", settings_.store, "FOLDER|s3://BUCKET/PREFIX", "Where to keep the history");
    flags.option("--index-dir", index_folder_, "FOLDER",
                 "Where to keep the index, which can be rebuilt from the store");
    flags.option("--scratch-dir", scratch_folder_, "FOLDER",
                 "For downloads, and for writes that wait while the store is away");
    flags.option("--max-age", limits_[0], "TIME", "How long to keep a run; 30d by default");
    flags.option("--max-size", limits_[1], "SIZE", "The most that all runs may take; 16Gi by default");
    flags.option(
        "--max-run-size", limits_[2], "SIZE",
        "The most for one run's logs, and again for its output files; a tenth of --max-size by default");
    flags.option("--watch-namespace", watched_, "A,B", "The namespaces to record; default all");
    flags.toggle("--use-kubernetes-proxy", settings_.uses_kubernetes_proxy,
                 "Reach Ray's nodes through the API server");
    flags.option("--api-addr", settings_.api_address, "ADDR", "Where to serve the history, over HTTPS");
    flags.option("--metrics-addr", settings_.metrics_address, "ADDR",
                 "Where to serve /metrics and /healthz, and answer the operator");
    flags.option("--kubeconfig", kubeconfig_, "FILE",
                 "Default KUBECONFIG, the Pod's service account, or ~/.kube/config");
    flags.toggle("--verbose", is_verbose_, "Also log each thing that could not be copied");
    flags.heading("The web console");
    flags.option("--console-addr", settings_.console_address, "ADDR",
                 "Where to serve it, over HTTP; by default nowhere");
    declare_login(flags, settings_.console_url, settings_.oidc);
  }

  int run(const StringMap& environment) override {
    if (settings_.store.empty() || index_folder_.empty() || scratch_folder_.empty())
      throw UsageError("give --store, --index-dir and --scratch-dir");
    settings_.index_folder = index_folder_;
    settings_.scratch_folder = scratch_folder_;
    settings_.limits = history::Limits::parse(limits_, {"--max-age", "--max-size", "--max-run-size"});
    for (const std::string& ns : split(watched_, ',')) {
      if (!model::is_dns_label(ns)) throw Error("--watch-namespace: {:?} is not a namespace's name", ns);
      if (std::ranges::count(settings_.namespaces, ns) == 0) settings_.namespaces.push_back(ns);
    }
    settings_.oidc.client_secret = trim(lookup(environment, "OIDC_CLIENT_SECRET"));
    settings_.oidc.authorities = lookup(environment, "OIDC_CA");
    log::configure({.level = is_verbose_ ? log::Level::kDebug : log::Level::kInfo, .file = ""});
    os::raise_descriptor_limit();
    os::block_on(recorder::run_recorder(
        settings_, kube::find_access({.kubeconfig = kubeconfig_}, environment), environment));
    return 0;
  }

 private:
  recorder::Settings settings_;
  std::array<std::string, 3> limits_;
  std::string index_folder_;
  std::string scratch_folder_;
  std::string watched_;
  std::string kubeconfig_;
  bool is_verbose_ = false;
};

}  // namespace

void add_recorder(Verbs& verbs) { verbs.push_back(std::make_unique<Recorder>()); }

}  // namespace helio::cli
