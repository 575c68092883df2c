#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

class Redis : public ClusterPlan {
 protected:
  Redis() { cluster = with(cluster, "spec: {gcsFaultToleranceOptions: {redisAddress: 'redis:6379'}}"); }

  void delete_cluster() {
    cluster = with(cluster,
                   "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: "
                   "[ray.io/gcs-ft-redis-cleanup-finalizer]}");
  }

  std::string warning() { return last.actions.at(0).event.value_or(plan::Event()).message; }

  static constexpr const char* kRelease = R"(patch {"metadata":{"resourceVersion":"7","finalizers":[]}})";
};

TEST_F(Redis, IsGuardedByAFinalizerBeforeAnyPodStarts) {
  EXPECT_THAT(pass().at(0), HasSubstr("redis-cleanup-finalizer"));
  EXPECT_TRUE(last.actions.at(0).is_prerequisite);
  scene.settings.clean_up_redis = false;
  EXPECT_THAT(pass(), Not(Contains(HasSubstr("finalizer"))));
  delete_cluster();
  EXPECT_THAT(pass(), ElementsAre(kRelease));
}

class PinnedRedis : public Redis {
 protected:
  PinnedRedis() {
    cluster = with(cluster, "spec: {gcsFaultToleranceOptions: {externalStorageNamespace: pinned}}");
    erase("head");
  }

  void add_other(const std::string& metadata, const std::string& address) {
    scene.other_clusters = {
        with(cluster, fmt::format("{{metadata: {{name: o, uid: o-uid, deletionTimestamp: null, {}}}, spec: "
                                  "{{gcsFaultToleranceOptions: {{redisAddress: '{}'}}}}}}",
                                  metadata, address))};
  }
};

TEST_F(PinnedRedis, IsLeftToAnotherClusterThatUsesTheSameKeys) {
  delete_cluster();
  for (const auto& [metadata, address] :
       {std::pair("", "redis"), std::pair("namespace: far", "redis://redis.ns.svc.cluster.local:6379")}) {
    add_other(metadata, address);
    EXPECT_THAT(pass(), ElementsAre(kRelease)) << address;
  }
  for (const auto& [metadata, address] :
       {std::pair("", "redis:6380"), std::pair("namespace: far", "redis:6379")}) {
    add_other(metadata, address);
    EXPECT_THAT(pass(), ElementsAre("create Job c-redis-cleanup")) << address;
  }
}

TEST_F(PinnedRedis, GetsNoNewHeadWhileAnotherClusterMayCleanItUp) {
  add_other("finalizers: [ray.io/gcs-ft-redis-cleanup-finalizer]", "redis");
  EXPECT_THAT(pass(), Contains("create headgroup"));
  value_at(scene.other_clusters[0], {"metadata", "deletionTimestamp"}) = "2030-01-01T00:00:00Z";
  EXPECT_THAT(pass(), Not(Contains("create headgroup")));
}

TEST_F(Redis, IsCleanThoughAnInjectedProxyKeepsTheJobRunning) {
  delete_cluster();
  erase("head");
  scene.add_resource("Job", "c-redis-cleanup", {"RayCluster", "c", "c-uid"});
  plan::PodView& pod = add_pod("cleanup", "");
  pod.is_worker = false;
  pod.has_succeeded = true;
  EXPECT_THAT(pass(), ElementsAre(kRelease));
  EXPECT_EQ(warning(), "");
}

TEST_F(Redis, IsCleanedUpOnceTheHeadIsGone) {
  delete_cluster();
  EXPECT_THAT(pass(), ElementsAre("delete head-uid"));
  EXPECT_EQ(condition("Ready"), "False Deleting");
  erase("head");
  EXPECT_THAT(pass(), ElementsAre("create Job c-redis-cleanup"));
  plan::ResourceView& job = scene.add_resource("Job", "c-redis-cleanup", {"RayCluster", "c", "c-uid"});
  EXPECT_THAT(pass(), IsEmpty());
  job.ending = {scene.now};
  EXPECT_THAT(pass(), ElementsAre(kRelease));
  EXPECT_EQ(warning(), "");
  job.ending = {scene.now, "deadline"};
  EXPECT_THAT(pass(), ElementsAre(kRelease));
  EXPECT_THAT(warning(), HasSubstr("RAYc-uid@"));
}

TEST_F(Redis, HoldsUpADeletionNoLongerThanTheTimeoutWhateverIsStuck) {
  annotate("{ray.io/gcs-ft-deletion-timeout: '20'}");
  delete_cluster();
  terminate(head);
  EXPECT_THAT(pass(), IsEmpty());
  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre(kRelease));
  EXPECT_THAT(warning(), HasSubstr("the head did not end within 20s"));
}

TEST_F(Redis, DoesNotHoldUpTheDeletionOfItsNamespace) {
  delete_cluster();
  erase("head");
  scene.refusals = {{plan::Verb::kCreate, "RedisCleanupJob",
                     "unable to create new content in namespace ns because it is being terminated"}};
  pass();
  EXPECT_THAT(pass(), ElementsAre(kRelease));
  EXPECT_THAT(warning(), HasSubstr("namespace"));
}

}  // namespace
}  // namespace helio::testing
