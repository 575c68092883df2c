#include "cli/flags/sizing_flags.h"
#include "cli/kube_verb.h"
#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "model/cluster/config.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "remote/pod_security.h"
#include "remote/progress.h"
#include "remote/provenance.h"

namespace helio::cli {
namespace {

class CreateCluster final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "create cluster",
            .summary = "Create a RayCluster from flags or from a short file",
            .examples = {"helio create cluster demo --worker-replicas 2 --worker-gpu 1 --wait",
                         "helio create cluster demo --dry-run > cluster.yaml"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.optional_argument("NAME", config_.name, "The cluster's name; required unless --file has one");
    flags.option("--file", file_, "FILE",
                 "A YAML file that describes the cluster, in place of the flags below");
    flags.toggle("--dry-run", dry_run_, "Print the manifest, and create nothing");
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format for --dry-run");
    flags.toggle("--wait", waits_, "Wait until the cluster is ready");
    flags.option("--timeout", timeout_, "DURATION", "The time limit for --wait");
    sizing_.declare_cluster(flags);
    flags.pairs("--labels", config_.labels, "Labels for the RayCluster");
    flags.pairs("--annotations", config_.annotations, "Annotations for the RayCluster");
  }

  /// Returns false if the file has errors, which it prints.
  bool read_file() {
    if (const Strings given = flags().given_under(SizingFlags::kHeading); !given.empty())
      throw UsageError("--file cannot be combined with {}", join(given, ", "));
    model::Findings findings;
    const std::string given_name = config_.name;
    const Input input = read_input(file_);
    config_ = model::ClusterConfig::read(input.text, input.name, findings);
    if (config_.name.empty()) config_.name = given_name;
    if (!given_name.empty() && config_.name != given_name)
      throw Error("the file is for the cluster {}, not {}", config_.name, given_name);
    return report(findings);
  }

  Task<int> perform() override {
    const std::optional<Duration> timeout = parse_duration(timeout_);
    if (!timeout) throw UsageError("--timeout: {:?} is not a duration such as 5m", timeout_);
    if (file_.empty() && sizing_.names_templates()) co_await sizing_.fetch_templates(flags(), client(), ns());
    if (file_.empty()) config_.sizing = sizing_.sizing();
    if (!file_.empty() && !read_file()) co_return 1;
    if (config_.name.empty()) throw UsageError("the cluster needs a NAME");
    config_.ns = ns_for(config_.ns);
    Json cluster = config_.ray_cluster();
    check_generated(cluster);
    warn_if_open(config_.sizing);
    if (dry_run_) {
      print_object(cluster, format_);
      co_return 0;
    }
    Json& spec = value_at(cluster, {"spec"});
    if (config_.sizing.uses_default_image()) co_await remote::use_default_image(client(), config_.ns, spec);
    co_await remote::fit_to_pod_security(client(), config_.ns, spec);
    co_await remote::record_owner(client(), cluster, environment());
    const Json stored = co_await client().create(cluster);
    print_result_line("Created Ray cluster: " + config_.name);
    if (waits_) co_await os::race(await_ready(ObjectRef::of(stored)), give_up_after(*timeout));
    co_return 0;
  }

  Task<> await_ready(ObjectRef cluster) {
    co_await remote::wait_until(client(), cluster, remote::is_provisioned, console);
    print_result_line(fmt::format("Ray cluster {} is provisioned", cluster.name));
  }

  Task<> give_up_after(Duration timeout) {
    co_await os::sleep_for(timeout);
    throw Error("RayCluster {} is not ready after {}, and is left as it is; see helio why {}{}", config_.name,
                format_duration(timeout), config_.name, place(config_.ns));
  }

  model::ClusterConfig config_;
  SizingFlags sizing_;
  std::string file_;
  std::string format_ = "yaml";
  std::string timeout_ = "5m";
  bool dry_run_ = false;
  bool waits_ = false;
};

class CreateGroup final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "create workergroup",
            .summary = "Add a group of workers to a cluster",
            .footer = "Without --image or --ray-version, the workers get the head's image and pull secrets.",
            .examples = {"helio create workergroup gpus -c demo --worker-gpu 1 --worker-replicas 2"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("NAME", name_, "The new group's name");
    flags.option("-c,--ray-cluster", cluster_, "NAME", "The cluster to add it to; required");
    sizing_.declare_group(flags);
    flags.count("--worker-min-replicas", min_,
                "The fewest replicas allowed; by default 1, or --worker-replicas if that is less");
    flags.count("--worker-max-replicas", max_,
                "The most replicas allowed; by default 10, or --worker-replicas if that is more");
  }

  [[nodiscard]] Json group_for(JsonView cluster, model::ClusterSizing sizing) const {
    const JsonView head = cluster["spec"]["headGroupSpec"]["template"]["spec"];
    sizing.image_is_inherited = sizing.image.empty() && sizing.ray_version.empty();
    if (sizing.image_is_inherited) sizing.image = head["containers"][0]["image"].text();
    if (head["imagePullSecrets"].exists())
      value_at(sizing.every_template, {"spec", "imagePullSecrets"}) = head["imagePullSecrets"].json();
    model::GroupSizing group = sizing.workers.front();
    group.name = name_;
    const int64_t min = min_.value_or(std::min<int64_t>(1, group.replicas));
    const int64_t max = max_.value_or(std::max(model::kUsualMaxReplicas, group.replicas));
    model::check_counts(min, group.replicas, max);
    Json spec = model::worker_group_spec(group, sizing);
    merge_patch(spec, JsonObject{{"minReplicas", min}, {"maxReplicas", max}});
    // An inherited image runs as the head's does.
    if (const JsonView context = head["containers"][0]["securityContext"];
        sizing.image_is_inherited && context.exists())
      value_at(array_at(spec, {"template", "spec", "containers"}).front(), {"securityContext"}) =
          context.json();
    return spec;
  }

  Task<int> perform() override {
    if (cluster_.empty()) throw UsageError("--ray-cluster is required");
    if (sizing_.names_templates()) co_await sizing_.fetch_templates(flags(), client(), ns());
    const model::ClusterSizing sizing = sizing_.sizing();
    cluster_ = co_await remote::resolve_cluster_name(client(), cluster_, ns());
    const std::function<bool(Json&)> add = [&](Json& cluster) {
      if (JsonView(cluster)["spec"]["workerGroupSpecs"].item_with("groupName", name_).exists())
        throw Error("RayCluster {} has a group {} already", cluster_, name_);
      Json group = group_for(cluster, sizing);
      array_at(cluster, {"spec", "workerGroupSpecs"}).push_back(std::move(group));
      check_generated(cluster);
      return true;
    };
    co_await remote::update(client(), remote::ray_ref(model::kRayCluster, ns(), cluster_), add);
    print_result_line(fmt::format("Updated Ray cluster {}/{} with new worker group", ns(), cluster_));
    co_return 0;
  }

  std::string name_;
  std::string cluster_;
  SizingFlags sizing_;
  std::optional<int64_t> min_;
  std::optional<int64_t> max_;
};

}  // namespace

void add_create_verbs(Verbs& verbs) {
  verbs.push_back(std::make_unique<CreateCluster>());
  verbs.push_back(std::make_unique<CreateGroup>());
}

}  // namespace helio::cli
