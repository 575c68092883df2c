// For random edits of each kind, `helio diff` must predict what the real operator then does.
#include "preview/forecast.h"

#include <fmt/format.h>

#include "os/system.h"
#include "sim/simulation.h"
#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

/// Keeps one object, and makes up edits of it.
class Editor final : public User {
 public:
  Editor(Stage& stage, std::string kind) : stage_(stage), dice_(stage.dice), kind_(std::move(kind)) {}

  void create_all() override {}
  std::string edit() override { return ""; }
  void correct_mistakes() override {}
  void check_outcome() const override {}

  /// Stores the first version, or an edit, and returns the stored object.
  Json apply_another() {
    const std::vector<Json> stored = stage_.server.all(kind_);
    if (stored.empty()) return stage_.server.add(first_version());
    return stage_.server.edit(ObjectRef::of(stored.front()),
                              dice_.percent(35) ? edit_of_kind() : in_cluster(cluster_edit()));
  }

 private:
  [[nodiscard]] Json in_cluster(const Json& changes) const {
    Json patch;
    Json* spec = &value_at(patch, {"spec"});
    if (kind_ == "RayCronJob") spec = &value_at(*spec, {"jobTemplate", "rayClusterSpec"});
    if (kind_ == "RayJob") spec = &value_at(*spec, {"rayClusterSpec"});
    if (kind_ == "RayService") spec = &value_at(*spec, {"rayClusterConfig"});
    if (kind_ == "RayClusterPool") spec = &value_at(*spec, {"template"});
    *spec = changes;
    return patch;
  }

  Json group(const std::string& name, size_t hosts) {
    return yaml(fmt::format(
        "{{groupName: {}, numOfHosts: {}, replicas: {}, maxReplicas: 9, template: {{spec: {{containers: "
        "[{{name: w, image: {}, resources: {{limits: {{nvidia.com/gpu: {}}}}}}}]}}}}}}",
        name, hosts, dice_.below(4), dice_.percent(70) ? "one" : "two", dice_.percent(80) ? 1 : 2));
  }

  Json cluster_edit() {
    if (dice_.percent(25))
      return yaml(fmt::format("headGroupSpec: {{rayStartParams: {{num-cpus: '{}'}}}}", dice_.below(3)));
    JsonArray groups(1, group("single", 1));
    if (dice_.percent(60)) groups.push_back(group("pair", 2));
    return JsonObject{{"workerGroupSpecs", groups}};
  }

  Json edit_of_kind() {
    static const std::map<std::string, Strings> edits = {
        {"RayCluster",
         {R"({metadata: {annotations: {heliostat.dev/update-strategy: RollingUpdate}},
              spec: {upgradeStrategy: null}})",
          R"({metadata: {annotations: {heliostat.dev/update-strategy: null}},
              spec: {upgradeStrategy: {type: Recreate}}})",
          "metadata: {annotations: {heliostat.dev/replace-head: 'true'}}", "spec: {suspend: true}",
          "spec: {suspend: false}", "metadata: {labels: {team: a}}"}},
        {"RayJob", {"spec: {suspend: true}", "spec: {suspend: false}", "spec: {entrypoint: other}"}},
        {"RayService",
         {"spec: {serveConfigV2: 'applications: [{name: b}]'}",
          "spec: {upgradeStrategy: {type: None, clusterUpgradeOptions: null}}",
          "spec: {upgradeStrategy: null}", "spec: {suspend: true}", "spec: {suspend: false}",
          "spec: {serveConfigV2: '{http_options: {port: 9000}, applications: [{name: a}]}'}"}},
        {"RayClusterPool", {"spec: {size: 0}", "spec: {size: 1}", "spec: {size: 3}"}},
        {"RayCronJob", {"spec: {suspend: true}", "spec: {schedule: '0 0 2 6 *'}"}}};
    return yaml(dice_.pick(edits.at(kind_)));
  }

  Json first_version() {
    Json object = stored_cluster();
    if (kind_ == "RayJob")
      object = stored_job("spec: {submissionMode: HTTPMode, shutdownAfterJobFinishes: true}");
    if (kind_ == "RayService") object = stored_service();
    if (kind_ == "RayClusterPool") object = stored_pool();
    if (kind_ == "RayCronJob") object = stored_cron_job("spec: {schedule: '0 0 1 6 *'}");
    merge_patch(object, in_cluster(cluster_edit()));
    return object;
  }

  Stage& stage_;
  Dice& dice_;
  std::string kind_;
};

/// What has happened to the Pods, by the API server's history.
struct Effects {
  Effects(const ModelApiServer& server, size_t first_change) {
    std::set<std::string> made;
    for (size_t i = first_change; i < server.history().size(); ++i) {
      const ModelApiServer::Change& change = server.history()[i];
      const bool is_new = change.meta.ref.uid == "uid-" + change.meta.resource_version;
      if (change.meta.ref.kind == "RayCluster" && is_new) ++new_clusters;
      if (change.pod.cluster.empty() || (!is_new && !change.deleted)) continue;
      const JsonView limits = JsonView(change.object)["spec"]["containers"][0]["resources"]["limits"];
      gpus += (is_new ? 1 : -1) * limits["nvidia.com/gpu"].integer().value_or(0);
      most_gpus = std::max(most_gpus, gpus);
      pods += is_new ? 1 : -1;
      if (is_new) made.insert(change.pod.uid);
      if (is_new || made.contains(change.pod.uid)) continue;
      gone.push_back(change.pod.name);
      loses_head |= change.pod.is_head;
    }
  }

  Strings gone;
  int64_t pods = 0;
  int64_t gpus = 0;
  int64_t most_gpus = 0;
  int64_t new_clusters = 0;
  bool loses_head = false;
};

/// The names without their random ends, since Ray chooses among the Pods of a group.
std::multiset<std::string> groups_of(const Strings& pods) {
  std::multiset<std::string> groups;
  for (const std::string& name : pods) groups.insert(name.substr(0, name.rfind('-')));
  return groups;
}

void expect_agreement(const preview::Forecast& forecast, const Effects& effects, bool had_cluster) {
  Strings gone = forecast.restarted;
  gone.insert(gone.end(), forecast.removed.begin(), forecast.removed.end());
  EXPECT_EQ(groups_of(gone), groups_of(effects.gone));
  if (forecast.removed.empty()) {
    EXPECT_THAT(gone, ::testing::UnorderedElementsAreArray(effects.gone));
  }
  EXPECT_EQ(forecast.added - std::ssize(forecast.removed), effects.pods);
  EXPECT_EQ(forecast.loses_head, effects.loses_head);

  EXPECT_EQ(forecast.starts_second_cluster,
            forecast.ref.kind == "RayService" && had_cluster && effects.new_clusters > 0);
  // The Pods of one group may have different GPUs, if they were made from different templates.
  if (!std::ranges::is_permutation(gone, effects.gone)) return;
  EXPECT_EQ(forecast.gpu_change, effects.gpus);
  // Where some Pods drain while others start, spare GPUs are used, but none are needed.
  EXPECT_LE(forecast.extra_gpus, effects.most_gpus);
  if (forecast.starts_second_cluster || gone.empty()) {
    EXPECT_EQ(forecast.extra_gpus, effects.most_gpus);
  }
}

class Forecasts : public ::testing::TestWithParam<const char*> {};

TEST_P(Forecasts, AreWhatTheOperatorThenDoes) {
  constexpr int kEdits = 6;
  int64_t with_changes = 0;
  const int64_t seeds = parse_integer(lookup(os::environment(), "FORECAST_SEEDS")).value_or(25);
  for (int64_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    Stage stage(static_cast<uint64_t>(seed));
    stage.faults = stage.world.jobs_end = false;
    Editor editor(stage, GetParam());
    Simulation simulation(stage, editor);
    simulation.restart_operator();
    for (int edit = 0; edit < kEdits && !HasFailure(); ++edit) {
      const std::vector<Json> before = stage.server.all("");
      const size_t first_change = stage.server.history().size();
      const bool had_cluster = !stage.server.living("RayCluster").empty();
      const preview::Forecast forecast =
          preview::forecast(before, editor.apply_another(), stage.settings.planning, stage.server.now);
      simulation.settle();
      SCOPED_TRACE(
          fmt::format("seed {}, edit {}:\n{}{}", seed, edit, forecast.text(), simulation.recent_trace()));
      expect_agreement(forecast, Effects(stage.server, first_change), had_cluster);
      with_changes += forecast.changes.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(with_changes, seeds);
}

INSTANTIATE_TEST_SUITE_P(OfEachKind, Forecasts,
                         ::testing::Values("RayCluster", "RayJob", "RayService", "RayClusterPool",
                                           "RayCronJob"));

}  // namespace
}  // namespace helio::testing
