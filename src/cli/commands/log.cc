#include <algorithm>

#include "base/encoding.h"
#include "cli/history/logs.h"
#include "cli/history/verb.h"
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

class Log final : public HistoryVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "log",
            .summary = "Download the container output and Ray's log files from a cluster's Pods",
            .footer =
                "For a job's own output, use helio job logs NAME.\nIf the Pods are gone, the logs come from "
                "the history, with Ray's lists of jobs, nodes, actors and failed tasks.",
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
    declare_target(flags);
  }

  /// Returns the object. Throws NotFound unless it has Pods, or only a link is wanted.
  Task<Json> find_pods() {
    const ObjectRef ref = remote::parse_reference(reference_, ns(), model::kRayCluster);
    clusters_ = {ref.name};
    if (ref.kind != model::kRayCluster) {
      object_ = co_await remote::fetch(client(), ref);
      clusters_ = remote::cluster_names_of(object_);
    }
    if (clusters_.empty())
      throw remote::NotFound("No Ray nodes found for resource {}: it has no cluster", ref.name);
    if (link_.empty()) pods_ = co_await pods_of(clusters_);
    if (link_.empty() && pods_.empty())
      throw remote::NotFound("No Ray nodes found for resource {} in namespace {}", ref.name, ref.ns);
    co_return object_;
  }

  Task<> save_from_history(history::Record run) {
    // A folder of its own, since ./NAME may well be the project that ran.
    const os::Path folder =
        os::Path(folder_.empty() ? history::to_segment(run.name) : folder_) / history::to_segment(run.id);
    history::Catalog* runs = co_await catalog();
    const int64_t count = co_await save_recorded_logs(*runs, run, folder, node_type_);
    print_result_line(fmt::format("Saved {} of {} from the history in {}", counted(count, "file"), run.id,
                                  folder.string()));
  }

  /// The workers of a job that has ended may be gone while its head stays.
  Task<> add_what_has_gone() {
    const history::Query query{.name = ObjectRef::of(object_).name,
                               .object_uid = history::job_uid_of(object_)};
    std::optional<history::Record> run = co_await glance_at_run(query);
    if (run) co_await save_from_history(std::move(*run));
  }

  Task<int> perform() override {
    if (!link_.empty()) {
      co_await find_pods();
      print_result_line(gke_link(clusters_.front()));
      co_return 0;
    }
    if (!folder_.empty() && !std::filesystem::is_directory(folder_))
      throw Error("--out-dir {}: Directory does not exist.", folder_);
    const history::Query query = query_for(reference_, {});
    Found found = co_await find_live_or_recorded(query, std::bind_front(&Log::find_pods, this));
    if (found.run && !object_.is_null() && found.run->object_uid != history::job_uid_of(object_))
      throw remote::NotFound(
          "No Ray nodes found for resource {} in namespace {}. For an earlier run, see helio history",
          query.name, ns());
    if (found.run) {
      co_await save_from_history(std::move(*found.run));
      co_return 0;
    }

    print_result_line(fmt::format("Command set to retrieve {} node logs.",
                                  node_type_ == "all" ? "both head and worker" : "only " + node_type_));
    if (folder_.empty())
      print_result_line(
          "No output directory specified, creating dir under current directory using resource name.");
    remote::LogDownload download{folder_.empty() ? query.name : folder_, "", [](const std::string& pod) {
                                   print_result_line("Downloading log for Ray Node " + pod);
                                 }};
    download.ray_logs = co_await ray_logs_of(clusters_.front());
    const Strings failures = co_await remote::download_logs(client(), pods_, download);
    for (const std::string& failure : failures) print_error(failure);
    if (JsonView(object_)["status"]["endTime"].exists()) co_await add_what_has_gone();
    co_return failures.empty() ? 0 : 1;
  }

  /// The Pods of these clusters that --node-type selects, heads first.
  Task<std::vector<Json>> pods_of(const Strings& clusters) {
    std::vector<Json> pods;
    for (const std::string& cluster : clusters) {
      std::vector<Json> listed = co_await client().list(kube::outlines_of(remote::ray_pods(ns(), cluster)));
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
  Json object_;  ///< Null for a RayCluster.
  Strings clusters_;
  std::vector<Json> pods_;
};

}  // namespace

void add_log(Verbs& verbs) { verbs.push_back(std::make_unique<Log>()); }

}  // namespace helio::cli
