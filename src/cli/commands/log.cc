#include <algorithm>

#include "base/encoding.h"
#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "model/cluster/cluster.h"
#include "model/kinds.h"
#include "remote/log_download.h"
#include "remote/objects.h"
#include "render/labels.h"

namespace helio::cli {
namespace {

namespace label = render::label;

std::string node_type_of(JsonView pod) { return pod["metadata"]["labels"][label::kNodeType].text(); }

class Log final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "log",
            .summary = "Download the container output and Ray's log files from a cluster's Pods",
            .footer = "For a job's own output, use helio job logs NAME.",
            .aliases = {"logs"},
            .examples = {"helio log demo", "helio log rayjob/train --node-type head --out-dir logs"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("REF", reference_, kReferenceHelp);
    flags.choice("--node-type", node_type_, {"all", "head", "worker"}, "Which Pods to download from");
    flags.option("--out-dir", folder_, "FOLDER",
                 "An existing folder to save them in; by default ./NAME is created");
    flags.choice("--link", link_, {"gke"},
                 "Print a link to the cloud provider's log viewer, and download nothing");
  }

  Task<int> perform() override {
    const ObjectRef ref = remote::parse_reference(reference_, ns(), model::kRayCluster);
    Strings clusters = {ref.name};
    if (ref.kind != model::kRayCluster) {
      const Json object = co_await remote::fetch(client(), ref);
      clusters = remote::cluster_names_of(object);
    }
    if (clusters.empty()) throw Error("No Ray nodes found for resource {}: it has no cluster", ref.name);
    if (!link_.empty()) {
      print_result_line(gke_link(clusters.front()));
      co_return 0;
    }
    if (!folder_.empty() && !std::filesystem::is_directory(folder_))
      throw Error("--out-dir {}: Directory does not exist.", folder_);
    const std::vector<Json> pods = co_await pods_of(clusters);
    if (pods.empty()) throw Error("No Ray nodes found for resource {} in namespace {}", ref.name, ref.ns);

    print_result_line(fmt::format("Command set to retrieve {} node logs.",
                                  node_type_ == "all" ? "both head and worker" : "only " + node_type_));
    if (folder_.empty())
      print_result_line(
          "No output directory specified, creating dir under current directory using resource name.");
    remote::LogDownload download{folder_.empty() ? ref.name : folder_, "", [](const std::string& pod) {
                                   print_result_line("Downloading log for Ray Node " + pod);
                                 }};
    download.ray_logs = co_await ray_logs_of(clusters.front());
    const Strings failures = co_await remote::download_logs(client(), pods, download);
    for (const std::string& failure : failures) print_error(failure);
    co_return failures.empty() ? 0 : 1;
  }

  /// The Pods of these clusters that --node-type selects, heads first.
  Task<std::vector<Json>> pods_of(const Strings& clusters) {
    std::vector<Json> pods;
    for (const std::string& cluster : clusters) {
      std::vector<Json> listed = co_await client().list(remote::ray_pods(ns(), cluster));
      std::ranges::move(listed, std::back_inserter(pods));
    }
    std::erase_if(pods, [&](JsonView pod) { return node_type_ != "all" && node_type_of(pod) != node_type_; });
    std::ranges::stable_sort(pods, {}, node_type_of);
    co_return pods;
  }

  Task<std::string> ray_logs_of(const std::string& cluster_name) {
    const std::optional<Json> cluster =
        co_await client().get(remote::ray_ref(model::kRayCluster, ns(), cluster_name));
    const std::string chosen =
        cluster ? lookup(model::RayCluster::from(*cluster).spec.head.ray_start_params, "temp-dir") : "";
    co_return (chosen.empty() ? "/tmp/ray" : chosen) + "/session_latest/logs/";
  }

  std::string gke_link(const std::string& cluster) {
    const Strings parts = split(access().context, '_');
    if (parts.size() < 2 || parts[0] != "gke")
      throw Error("--link gke takes the project from a context called gke_PROJECT_..., and this one is {:?}",
                  access().context);
    const std::string query = fmt::format(
        "resource.type=\"k8s_container\"\nresource.labels.namespace_name=\"{}\"\nlabels.\"k8s-pod/ray_io/"
        "cluster\"=\"{}\"\nlabels.\"k8s-pod/ray_io/{}\"=\"{}\"",
        ns(), cluster, node_type_ == "all" ? "is-ray-node" : "node-type",
        node_type_ == "all" ? "yes" : node_type_);
    return fmt::format("https://console.cloud.google.com/logs/query;query={}?project={}", url_escape(query),
                       url_escape(parts[1]));
  }

  std::string reference_;
  std::string node_type_ = "all";
  std::string folder_;
  std::string link_;
};

}  // namespace

void add_log(Verbs& verbs) { verbs.push_back(std::make_unique<Log>()); }

}  // namespace helio::cli
