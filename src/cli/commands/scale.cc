#include <algorithm>

#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "model/cluster/cluster.h"
#include "model/cluster/sizing.h"
#include "model/kinds.h"
#include "remote/objects.h"

namespace helio::cli {
namespace {

class Scale final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "scale cluster",
            .summary = "Change the number of replicas in a worker group, or its minimum and maximum",
            .examples = {"helio scale cluster demo -w default-group -r 3",
                         "helio scale cluster demo --min-replicas 0 --max-replicas 8"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("NAME", cluster_, kReferenceHelp);
    flags.option("-w,--worker-group", group_, "NAME",
                 "The group to change; required if the cluster has several");
    flags.count("-r,--replicas", replicas_, "The new number of replicas");
    flags.count("--min-replicas", min_, "The fewest replicas allowed");
    flags.count("--max-replicas", max_, "The most replicas allowed");
  }

  size_t find_group(const model::ClusterSpec& spec) {
    Strings names;
    for (const model::GroupSpec& group : spec.workers) names.push_back(group.name);
    if (group_.empty() && names.size() == 1) group_ = names.front();
    const auto found = std::ranges::find(names, group_);
    if (found != names.end()) return static_cast<size_t>(found - names.begin());
    const std::string choices = names.empty() ? "it has none" : "it has " + join(names, ", ");
    if (group_.empty())
      throw Error("choose a group of RayCluster {} with --worker-group; {}", cluster_, choices);
    throw Error("worker group {} not found in RayCluster {}; {}", group_, cluster_, choices);
  }

  bool edit(Json& cluster) {
    const model::ClusterSpec spec = model::RayCluster::from(cluster).spec;
    const size_t index = find_group(spec);
    const model::GroupSpec& group = spec.workers[index];
    model::check_counts(min_.value_or(group.min_replicas), replicas_.value_or(group.replicas),
                        max_.value_or(group.max_replicas));
    changes_.clear();
    const auto set = [&](const char* field, const char* shown, int64_t before, std::optional<int64_t> after) {
      if (after.value_or(before) == before) return;
      value_at(array_at(cluster, {"spec", "workerGroupSpecs"})[index], {field}) = after.value_or(before);
      changes_.push_back(fmt::format("Scaled {}: {} to {}", shown, before, after.value_or(before)));
    };
    set("minReplicas", "minReplicas", group.min_replicas, min_);
    set("maxReplicas", "maxReplicas", group.max_replicas, max_);
    set("replicas", "Replicas", group.replicas, replicas_);
    is_autoscaled_ = spec.autoscaling;
    return !changes_.empty();
  }

  Task<int> perform() override {
    if (!replicas_ && !min_ && !max_)
      throw UsageError("give at least one of --replicas, --min-replicas and --max-replicas");
    cluster_ = co_await remote::resolve_cluster_name(client(), cluster_, ns());
    const std::function<bool(Json&)> change = [this](Json& cluster) { return edit(cluster); };
    co_await remote::update(client(), remote::ray_ref(model::kRayCluster, ns(), cluster_), change);
    const std::string subject =
        fmt::format("group {} in Ray cluster {} in namespace {}", group_, cluster_, ns());
    print_result_line(
        changes_.empty()
            ? fmt::format("Worker {} already matches the requested configuration. Skipping.", subject)
            : fmt::format("Updated worker {} ({})", subject, join(changes_, ", ")));
    if (is_autoscaled_ && replicas_ && !min_)
      print_note("The cluster's autoscaler will change the replicas again; --min-replicas holds them up");
    co_return 0;
  }

  std::optional<Strings> suggest(const std::string& flag, const std::string& /*typed*/) override {
    if (flag == "--worker-group") return group_names(cluster_);
    return flag.empty() ? std::optional(names_of(model::kRayCluster)) : std::nullopt;
  }

  std::string cluster_;
  std::string group_;
  std::optional<int64_t> replicas_;
  std::optional<int64_t> min_;
  std::optional<int64_t> max_;
  Strings changes_;
  bool is_autoscaled_ = false;
};

}  // namespace

void add_scale(Verbs& verbs) { verbs.push_back(std::make_unique<Scale>()); }

}  // namespace helio::cli
