#include "plan/pool/pool.h"

#include "render/pool.h"
#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

constexpr const char* kWarm =
    "status: {conditions: [{type: Ready, status: 'True'}, {type: WarmedUp, status: 'True'}]}";

class Pool : public JobPlan {
 protected:
  Pool() { edit("metadata: {finalizers: [ray.io/rayjob-finalizer]}"); }

  Json& pool() { return scene.pool ? *scene.pool : scene.pool.emplace(stored_pool()); }

  Json& add_spare(const std::string& suffix, std::string_view patch = kWarm) {
    Json spare = with(render::spare_cluster(model::RayClusterPool::from(pool()), suffix), patch);
    value_at(spare, {"metadata", "uid"}) = suffix;
    value_at(spare, {"metadata", "resourceVersion"}) = "5";
    return scene.owned_clusters.emplace_back(spare);
  }

  /// Plans the pool, and stores its status. Names that are drawn at random are left out.
  Strings keep() {
    last = plan::plan_pool(pool(), scene.inputs());
    if (last.status) value_at(pool(), {"status"}) = *last.status;
    Strings actions = actions_of(last);
    for (std::string& action : actions) {
      if (action.starts_with("create RayCluster pool-")) action = "create";
    }
    return actions;
  }

  std::string reason() { return JsonView(pool())["status"]["conditions"][0]["reason"].text(); }

  bool claims() {
    const Json before = job;
    pass();
    job = before;
    return !last.actions.empty();
  }
};

TEST_F(Pool, FillsAndThenRests) {
  EXPECT_THAT(keep(), ElementsAre("create", "create"));
  add_spare("a");
  add_spare("b", "{}");
  EXPECT_THAT(keep(), IsEmpty());
  EXPECT_EQ(reason(), "Starting");
  EXPECT_EQ(JsonView(pool())["status"]["ready"].integer(), 1);
  scene.owned_clusters.back() = with(scene.owned_clusters.back(), kWarm);
  keep();
  EXPECT_EQ(reason(), "Full");
  keep();
  EXPECT_FALSE(last.status);
}

TEST_F(Pool, RefillsOnlyOnceTheClaimingJobHasHadItsTime) {
  add_spare("a");
  add_spare("b");
  keep();
  scene.owned_clusters.pop_back();
  EXPECT_THAT(keep(), IsEmpty());
  EXPECT_EQ(last.wake_at, scene.now + 10s);
  // A stream of claims must not put it off for ever.
  scene.now += 9s;
  scene.owned_clusters.pop_back();
  EXPECT_THAT(keep(), IsEmpty());
  scene.now += 1s;
  EXPECT_THAT(keep(), ElementsAre("create", "create"));
}

TEST_F(Pool, KeepsASpareThatWasChangedAsItWasCreated) {
  add_spare("a");
  Json& changed = add_spare("b");
  changed = with(changed, "{metadata: {generation: 1}, spec: {headServiceAnnotations: {by: webhook}}}");
  EXPECT_THAT(keep(), IsEmpty());
}

TEST_F(Pool, KeepsTheWorkersOfAnAutoscaledSpareUntilItIsClaimed) {
  pool() = with(pool(), "spec: {template: {enableInTreeAutoscaling: true}}");
  edit("spec: {rayClusterSpec: {enableInTreeAutoscaling: true}}");
  Json spare = add_spare("a");
  EXPECT_EQ(model::RayCluster::from(spare).spec.workers.at(0).min_replicas, 2);
  ASSERT_TRUE(claims());
  merge_patch(spare, std::get<plan::Patch>(last.actions.at(0).request).changes);
  EXPECT_EQ(model::RayCluster::from(spare).spec.workers.at(0).min_replicas, 0);
}

TEST_F(Pool, IsRefusedIfItsClustersWouldShareTheirState) {
  pool() = with(
      pool(), "spec: {template: {gcsFaultToleranceOptions: {redisAddress: r, externalStorageNamespace: n}}}");
  EXPECT_THAT(keep(), IsEmpty());
  EXPECT_EQ(reason(), "InvalidSpec");
}

TEST_F(Pool, AJobWhoseClaimGotNoClearAnswerAndDidNotLandStartsCold) {
  add_spare("a");
  scene.refusals = {
      {.verb = plan::Verb::kUpdate, .subject = "RayCluster", .message = "500", .may_have_succeeded = true}};
  pass();
  EXPECT_EQ(phase(), "ClaimInDoubt");
  scene.refusals.clear();
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(phase(), "Initializing");
  EXPECT_EQ(last.increments.at(0).metric, "helio_pool_misses_total");
}

TEST_F(Pool, ReplacesSparesThatAreUnfitByTheVersionThatItSaw) {
  pool() = with(pool(), "spec: {size: 1}");
  for (const char* fault :
       {"spec: {rayVersion: 2.53.0}", "metadata: {annotations: null}",
        "status: {conditions: [{type: Ready, status: 'False'}, {type: WarmedUp, status: 'True'}]}",
        "status: {conditions: [{type: Ready, status: 'True'}, {type: WarmedUp, status: 'False', message: "
        "m}]}"}) {
    scene.owned_clusters.clear();
    Json& spare = add_spare("a");
    spare = with(spare, fault);
    EXPECT_FALSE(claims()) << fault;
    ASSERT_THAT(keep(), ElementsAre("delete a", "create")) << fault;
    EXPECT_EQ(std::get<plan::Delete>(last.actions[0].request).resource_version, "5");
  }
}

TEST_F(Pool, ShrinksByThoseThatAreNotReady) {
  add_spare("a", "{}");
  add_spare("b");
  pool() = with(pool(), "spec: {size: 1}");
  EXPECT_THAT(keep(), ElementsAre("delete a"));
}

TEST_F(Pool, KeepsItsSparesThroughABadEditAndNoneUnderABatchScheduler) {
  add_spare("a");
  pool() = with(pool(), "spec: {template: {suspend: true}}");
  EXPECT_THAT(keep(), IsEmpty());
  EXPECT_EQ(reason(), "InvalidSpec");
  pool() = stored_pool();
  scene.settings.render.batch_scheduler = "volcano";
  EXPECT_FALSE(claims());
  EXPECT_THAT(keep(), ElementsAre("delete a"));
}

TEST_F(Pool, AJobNamesASpareOnlyOnceItOwnsIt) {
  edit("metadata: {labels: {team: a}}");
  Json& spare = add_spare("a");
  pass();
  EXPECT_FALSE(last.status);
  const Json changes = std::get<plan::Patch>(last.actions.at(0).request).changes;
  EXPECT_EQ(JsonView(changes)["metadata"]["resourceVersion"].text(), "5");

  merge_patch(spare, changes);
  const ObjectMeta meta = ObjectMeta::of(spare);
  EXPECT_EQ(meta.controller.uid, "j-uid");
  EXPECT_EQ(meta.labels, (StringMap{{"team", "a"},
                                    {"ray.io/job-submission-mode", "K8sJobMode"},
                                    {"ray.io/originated-from-cr-name", "j"},
                                    {"ray.io/originated-from-crd", "RayJob"}}));
  add_spare("b");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(status("rayClusterName"), "pool-a");
  EXPECT_EQ(last.increments.at(0).metric, "helio_pool_hits_total");
}

TEST_F(Pool, AnEmptyOneMeansAColdStart) {
  add_spare("a", "status: {conditions: [{type: Ready, status: 'True'}]}");
  pass();
  EXPECT_THAT(status("rayClusterName"), StartsWith("j-"));
  EXPECT_EQ(last.increments.at(0).metric, "helio_pool_misses_total");
}

TEST_F(Pool, AJobWaitsOnlyForAClaimThatMayHaveLanded) {
  add_spare("a");
  scene.refusals = {{.verb = plan::Verb::kUpdate, .subject = "", .message = "", .may_have_succeeded = true}};
  pass();
  EXPECT_THAT(status("rayClusterName"), IsEmpty());
  EXPECT_THAT(status("message"), HasSubstr("whether a claim on a pool has landed"));
  scene.refusals.front().may_have_succeeded = false;
  pass();
  EXPECT_THAT(status("rayClusterName"), StartsWith("j-"));
}

TEST_F(Pool, OnlyAJobThatWouldGetTheSamePodsClaims) {
  add_spare("a");
  const Json plain = job;
  const std::map<std::string, bool> cases = {
      {"metadata: {annotations: {note: any}}", true},
      {"spec: {submissionMode: HTTPMode}", true},
      {"spec: {rayClusterSpec: {headGroupSpec: {rayStartParams: {}}}}", true},
      {"spec: {rayClusterSpec: {headGroupSpec: {rayStartParams: {num-cpus: '0'}}}}", false},
      {"spec: {submissionMode: SidecarMode}", false},
      {"spec: {suspend: true, shutdownAfterJobFinishes: true}", false},
      {"metadata: {labels: {kueue.x-k8s.io/queue-name: q}}", false},
      {"metadata: {annotations: {ray.io/overwrite-container-cmd: 'true'}}", false},
      {"metadata: {annotations: {ray.io/ft-enabled: 'true'}}", false}};
  for (const auto& [patch, is_alike] : cases) {
    job = with(plain, patch);
    EXPECT_EQ(claims(), is_alike) << patch;
    EXPECT_NE(JsonView(last.status.value_or(Json()))["jobDeploymentStatus"].text(), "ValidationFailed")
        << patch;
  }
}

TEST_F(Pool, ReplacesASpareThatAJobHasSelectedButDeletesItOnlyAfterThatJob) {
  add_spare("a");
  scene.unfinished_job = "j";
  EXPECT_THAT(keep(), ElementsAre(HasSubstr(R"(pool-template":"used")"), "create", "create"));
  merge_patch(scene.owned_clusters.back(), std::get<plan::Patch>(last.actions.front().request).changes);
  EXPECT_THAT(keep(), ElementsAre("create", "create"));
  scene.unfinished_job.clear();
  EXPECT_THAT(keep(), Contains("delete a"));
}

}  // namespace
}  // namespace helio::testing
