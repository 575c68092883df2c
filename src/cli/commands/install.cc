#include "render/install/install.h"

#include <algorithm>

#include "cli/flags/login_flags.h"
#include "cli/terminal.h"
#include "cli/verb.h"
#include "history/archive.h"
#include "model/name_rules.h"
#include "model/schema/crd.h"
#include "os/event_loop.h"
#include "takeover/preflight.h"

namespace helio::cli {
namespace {

std::string section(std::string_view heading, const Strings& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n  {}\n", heading, join(lines, "\n  "));
}

std::string inventory(const takeover::Preflight& found) {
  std::map<std::string, int64_t> counts = found.counts;
  std::string others;
  for (const char* kind : {"RayService", "RayCronJob"}) {
    if (counts[kind] > 0) others += counted(counts[kind], kind) + ", ";
  }
  return fmt::format("Found {} with {}, {}and {}.\n", counted(counts["RayCluster"], "RayCluster"),
                     counted(found.pods, "Pod"), others, counted(counts["RayJob"], "RayJob"));
}

class Install final : public Verb {
 public:
  Install() { installation_.image = "heliostat:" HELIO_VERSION; }

  [[nodiscard]] Help help() const override {
    return {.name = "install",
            .summary = "Print the manifests that install the operator, or check a takeover from KubeRay",
            .examples = {"helio install --check",
                         "helio install --image REGISTRY/heliostat:" HELIO_VERSION " | kubectl apply -f -"}};
  }

  void declare(Flags& flags) override {
    flags.option("-n,--namespace", installation_.ns, "NAME",
                 "The operator's namespace. To take over from KubeRay, use KubeRay's");
    flags.toggle("--create-namespace", create_namespace_, "Print that Namespace too");
    flags.option("--image", installation_.image, "IMAGE", "The operator's image");
    flags.option("--watch-namespace", watched_, "A,B",
                 "Watch only these namespaces, with Roles in place of a ClusterRole");
    flags.repeated("--env", variables_, "NAME=VALUE", "Set an environment variable of the operator");
    flags.option("--feature-gates", installation_.feature_gates, "A=true,B=false", "KubeRay's feature gates");
    flags.option("--batch-scheduler", installation_.batch_scheduler, "NAME",
                 "volcano, yunikorn, kai-scheduler or scheduler-plugins");
    flags.toggle("--use-kubernetes-proxy", installation_.use_kubernetes_proxy,
                 "Reach dashboards through the API server");
    flags.toggle("--skip-crds", skip_crds_,
                 "Leave out the CRDs and the Namespace, for example to keep KubeRay's CRDs");
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format");
    flags.toggle("--check", check_, "List what the operator would change in the cluster, and change nothing");
    flags.option("--kubeconfig", kubeconfig_, "FILE", "The kubeconfig for --check");
    flags.option("--context", context_, "NAME", "The context for --check");
    render::HistoryInstallation& history = installation_.history;
    flags.heading("The recorder, which keeps the run history");
    flags.toggle("--no-history", omits_history_, "Leave it out");
    flags.option("--history-size", history.size, "SIZE",
                 "The size of its volume; runs take up to four fifths of that");
    flags.option("--history-max-age", history.max_age, "TIME", "How long it keeps a run");
    flags.option("--history-storage-class", history.storage_class, "NAME",
                 "The StorageClass of its volume, if not the default one");
    flags.option("--history-s3", history.s3_url, "s3://BUCKET/PREFIX",
                 "Keep the history there, and not on a volume");
    flags.option("--history-secret", history.secret, "NAME",
                 "A Secret with its variables, such as AWS_ACCESS_KEY_ID");
    flags.heading("The web console, which the recorder serves");
    flags.toggle("--no-console", omits_console_, "Leave it out");
    declare_login(flags, console_url_, oidc_);
    flags.option("--oidc-secret", installation_.console.secret, "NAME",
                 "A Secret with OIDC_CLIENT_SECRET and, for a private authority, OIDC_CA");
  }

  int run(const StringMap& environment) override {
    const op::Settings settings = read_options();
    if (check_) return check(settings, environment);
    std::vector<Json> objects;
    // Deleting the output of --skip-crds must not delete clusters, as deleting their Namespace would.
    if (create_namespace_ && skip_crds_) {
      print_note("--skip-crds leaves out the Namespace too; if it is missing: kubectl create namespace " +
                 installation_.ns);
    } else if (create_namespace_) {
      objects.emplace_back(JsonObject{
          {"apiVersion", "v1"}, {"kind", "Namespace"}, {"metadata", JsonObject{{"name", installation_.ns}}}});
    }
    for (const model::Kind* kind : model::all_kinds()) {
      if (!skip_crds_) objects.push_back(model::custom_resource_definition(*kind));
    }
    std::ranges::move(render::operator_objects(installation_), std::back_inserter(objects));
    std::ranges::move(render::recorder_objects(installation_), std::back_inserter(objects));
    print_objects(objects, format_);
    return 0;
  }

 private:
  /// What the operator would refuse to start with is refused here.
  op::Settings read_options() {
    if (!model::is_dns_label(installation_.ns))
      throw Error("--namespace: {:?} is not a namespace's name", installation_.ns);
    if (trim(installation_.image).empty()) throw Error("--image is empty");
    for (const std::string& ns : split(watched_, ',')) {
      if (!model::is_dns_label(ns)) throw Error("--watch-namespace: {:?} is not a namespace's name", ns);
      if (std::ranges::count(installation_.watched_namespaces, ns) == 0)
        installation_.watched_namespaces.push_back(ns);
    }
    for (const std::string& variable : variables_) {
      const size_t equals = variable.find('=');
      if (equals == 0 || equals == std::string::npos)
        throw Error("--env: write {:?} as NAME=VALUE", variable);
      installation_.environment[variable.substr(0, equals)] = variable.substr(equals + 1);
    }
    check_history();
    console::check_login_settings(console_url_, oidc_);
    installation_.console.is_enabled = !omits_console_;
    installation_.console.flags = {{"--console-url", console_url_},
                                   {"--oidc-issuer", oidc_.issuer},
                                   {"--oidc-client-id", oidc_.client_id},
                                   {"--oidc-scopes", oidc_.scopes}};
    op::Settings settings;
    op::apply_feature_gates(installation_.feature_gates, settings);
    op::apply_batch_scheduler(installation_.batch_scheduler, /*enabled=*/false, settings);
    op::apply_environment(installation_.environment, settings);
    return settings;
  }

  void check_history() {
    render::HistoryInstallation& chosen = installation_.history;
    chosen.is_enabled = !omits_history_;
    if (chosen.max_age.empty() || chosen.size.empty())
      throw Error("--history-max-age and --history-size need values");
    history::Limits::parse({chosen.max_age, chosen.size, ""}, {"--history-max-age", "--history-size", ""});
    if (!chosen.s3_url.empty() && !chosen.s3_url.starts_with("s3://"))
      throw Error("--history-s3: write {:?} as s3://BUCKET/PREFIX", chosen.s3_url);
    for (const auto& [flag, name] : {std::pair("--history-secret", chosen.secret),
                                     std::pair("--oidc-secret", installation_.console.secret),
                                     std::pair("--history-storage-class", chosen.storage_class)}) {
      if (!name.empty() && !model::is_dns_subdomain(name))
        throw Error("{}: {:?} is not a Kubernetes name", flag, name);
    }
  }

  [[nodiscard]] int check(const op::Settings& settings, const StringMap& environment) const {
    kube::Client client(std::make_shared<kube::Credentials>(
                            kube::find_access({.kubeconfig = kubeconfig_, .context = context_}, environment)),
                        std::nullopt);
    const takeover::Preflight found = os::block_on(takeover::run_preflight(client, settings, installation_));
    print_result(inventory(found));
    print_result(found.changes.empty() ? "Heliostat would create, change and delete nothing.\n"
                                       : section("Heliostat would:", found.changes));
    print_result(section(
        "New clusters of these would ask for a token, as their Ray does by default. Running ones keep their\n"
        "mode. To leave new ones open too, add --env ENABLE_DEFAULT_TOKEN_AUTH=false:",
        found.getting_tokens));
    print_result(section("Settle these first:", found.obstacles));
    print_result(section("Once KubeRay has stopped:", found.afterwards));
    if (!found.has_predecessor)
      print_note("Found no Deployment of KubeRay, so its settings were not compared");
    return found.obstacles.empty() ? 0 : 1;
  }

  render::Installation installation_;
  std::string watched_;
  Strings variables_;
  std::string format_ = "yaml";
  std::string kubeconfig_;
  std::string context_;
  bool create_namespace_ = false;
  bool skip_crds_ = false;
  bool check_ = false;
  bool omits_history_ = false;
  bool omits_console_ = false;
  std::string console_url_;
  console::OidcSettings oidc_;
};

}  // namespace

void add_install(Verbs& verbs) { verbs.push_back(std::make_unique<Install>()); }

}  // namespace helio::cli
