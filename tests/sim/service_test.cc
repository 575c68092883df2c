// One story at a time, without faults. The safety checks of the simulation apply throughout.

#include "render/service.h"

#include "model/annotations.h"
#include "sim/service_user.h"
#include "sim/simulation.h"
#include "support/check.h"

namespace helio::testing {
namespace {

template <bool IsIncremental>
class Story : public ::testing::Test {
 protected:
  Story() {
    stage.faults = false;
    user.create_all();
    edit("spec: {rayClusterConfig: {workerGroupSpecs: [" + group("g", "replicas: 1, maxReplicas: 3") + "]}}");
    simulation.restart_operator();
    simulation.settle();
    first = status().active.cluster_name;
  }

  static std::string group(const std::string& name, const std::string& counts) {
    return fmt::format("{{groupName: {}, {}, template: {{spec: {{containers: [{{name: w, image: ray}}]}}}}}}",
                       name, counts);
  }

  void edit(const std::string& patch) { stage.server.edit(ServiceUser::ref(), yaml(patch)); }
  void release(const std::string& image, const std::string& application) {
    stage.server.edit(ServiceUser::ref(), ServiceUser::version(image, application));
  }
  /// Stops short of the timers that come later.
  void settle_for(Duration time) {
    const Time end = stage.server.now + time;
    simulation.settle([&] { return stage.server.now >= end; });
    stage.server.now = end;
  }
  model::ServiceStatus status() { return user.service().status; }
  ObjectRef cluster_ref() { return {"ray.io/v1", "RayCluster", "ns", first}; }
  Json groups() { return must(stage.server.find(cluster_ref())).at_pointer("/spec/workerGroupSpecs"); }
  size_t clusters() { return stage.server.all("RayCluster").size(); }
  std::string application_on(const std::string& cluster) {
    return JsonView(stage.world.serve_config_of(cluster))["applications"][0]["name"].text();
  }

  /// "status reason: message"
  std::string condition(std::string_view type) {
    const model::ServiceStatus now = status();
    const model::Condition* found = now.conditions.find(type);
    return found == nullptr ? "" : fmt::format("{} {}: {}", found->status, found->reason, found->message);
  }

  /// Leaves on each object only what KubeRay would have.
  void pretend_kuberay_made_it() {
    for (const Json& cluster : stage.server.all("RayCluster")) {
      stage.server.edit(ObjectRef::of(cluster),
                        yaml(R"(metadata: {annotations: {ray.io/kuberay-version: v1.7.0,
          ray.io/hash-without-replicas-and-workers-to-delete: THEIRS, heliostat.dev/serve-config: null, heliostat.dev/given-counts: null}})"));
    }
    for (const auto* last : stage.server.living("Pod")) {
      if (last->pod.is_head)
        stage.server.edit(last->meta.ref,
                          yaml("metadata: {annotations: {heliostat.dev/serve-config-hash: null}}"));
    }
    simulation.restart_operator();
  }

  Stage stage{1};
  ServiceUser user{stage, IsIncremental};
  Simulation simulation{stage, user};
  std::string first;
};

using Service = Story<false>;

class IncrementalService : public Story<true> {
 protected:
  /// To the second release, until the first cluster has given up some of its capacity.
  [[nodiscard]] bool upgrade_partway() {
    release("two", "second");
    return simulation.settle([&] { return status().active.capacity == 40; });
  }
};

TEST_F(Service, IsSentItsConfigurationOnceAndAgainOnlyWhenThatChanges) {
  EXPECT_EQ(status().endpoints, 2);
  simulation.restart_operator();
  simulation.settle();
  EXPECT_EQ(stage.world.deployments().size(), 1);
  release("one", "second");
  simulation.settle();
  EXPECT_EQ(stage.world.deployments().size(), 2);
  EXPECT_EQ(application_on(first), "second");
}

TEST_F(Service, KeepsTheAutoscalersReplicasWhenOnlyTheCeilingChanges) {
  stage.server.edit(cluster_ref(),
                    yaml("spec: {workerGroupSpecs: [" + group("g", "replicas: 3, maxReplicas: 3") + "]}"));
  edit("spec: {rayClusterConfig: {workerGroupSpecs: [" + group("g", "replicas: 1, maxReplicas: 9") + "]}}");
  simulation.settle();
  EXPECT_EQ(groups(), yaml("[" + group("g", "replicas: 3, maxReplicas: 9") + "]"));
}

TEST_F(Service, IsScaledAndGivenNewGroupsInPlace) {
  const std::string wanted =
      "[" + group("g", "replicas: 2, maxReplicas: 3, suspend: true") + "," + group("h", "replicas: 1") + "]";
  edit("spec: {rayClusterConfig: {workerGroupSpecs: " + wanted + "}}");
  simulation.settle();
  EXPECT_EQ(groups(), yaml(wanted));
  EXPECT_EQ(status().active.cluster_name, first);
}

TEST_F(Service, PassesASuspensionOfItsClusterOnAndResumesTheSameOne) {
  edit(
      "{metadata: {annotations: {ray.io/initializing-timeout: 1m}}, spec: {rayClusterConfig: {suspend: "
      "true}}}");
  simulation.settle();
  EXPECT_EQ(stage.server.all("Pod").size(), 1) << "only the bystander";
  EXPECT_THAT(condition(model::kReady), StartsWith("False Suspended"));
  edit("spec: {rayClusterConfig: {suspend: false}}");
  simulation.settle();
  EXPECT_EQ(status().active.cluster_name, first);
  user.check_outcome();
}

TEST_F(Service, LeavesAloneAClusterThatSomebodyElseHasSuspended) {
  stage.server.edit(cluster_ref(), yaml("spec: {suspend: true}"));
  simulation.settle();
  EXPECT_EQ(model::RayCluster::from(must(stage.server.find(cluster_ref()))).status.state, "suspended");
}

TEST_F(Service, NeedsANewClusterForOtherProxyOptionsButNotForTheDefaultsSpeltOut) {
  const auto configure = [&](const std::string& options) {
    edit("spec: {serveConfigV2: '{applications: [{name: first, needs: one}], " + options + "}'}");
    simulation.settle();
    return status().active.cluster_name;
  };
  EXPECT_EQ(configure("proxy_location: EveryNode, http_options: {host: 0.0.0.0, port: 8000}"), first);
  EXPECT_NE(configure("http_options: {request_timeout_s: 5}"), first);
}

TEST_F(Service, KeepsItsDeletionTimerAcrossRestarts) {
  release("two", "second");
  ASSERT_TRUE(simulation.settle([&] {
    return ObjectMeta::of(must(stage.server.find(cluster_ref())))
        .annotations.contains(annotation::kRetiredAt);
  }));
  const Time retired_at = stage.server.now;
  stage.server.now += 8s;
  simulation.restart_operator();
  ASSERT_TRUE(simulation.settle([&] { return clusters() == 1; }));
  EXPECT_EQ(stage.server.now - retired_at, 12s);
}

TEST_F(Service, RestoresTheOldConfigurationToAnOldHeadThatIsLostDuringAnUpgrade) {
  release("two", "broken");
  simulation.settle();
  stage.server.erase({"v1", "Pod", "ns", status().active.cluster_status.head_pod_name});
  simulation.restart_operator();
  simulation.settle();
  EXPECT_EQ(application_on(first), "first");
  EXPECT_THAT(condition(model::kUpgradeInProgress), HasSubstr("The application broken is DEPLOYING"));
}

TEST_F(Service, NeedsNoNewClusterWhenAnEditIsUndone) {
  release("two", "broken");
  simulation.settle();
  release("one", "first");
  simulation.settle();
  EXPECT_EQ(status().active.cluster_name, first);
  EXPECT_EQ(clusters(), 1);
}

TEST_F(Service, GivesUpAnUpgradeAtItsDeadlineUntilTheSpecIsEdited) {
  edit("metadata: {annotations: {heliostat.dev/upgrade-deadline: 5m}}");
  release("two", "broken");
  const Time began = stage.server.now;
  ASSERT_TRUE(simulation.settle([&] { return !condition(model::kUpgradeFailed).empty(); }));
  EXPECT_NEAR(static_cast<double>((stage.server.now - began) / 1s), 300, 1);
  simulation.restart_operator();
  simulation.settle();
  EXPECT_THAT(condition(model::kUpgradeFailed), HasSubstr("application broken is DEPLOYING"));
  EXPECT_EQ(clusters(), 1);
  EXPECT_EQ(application_on(first), "first");
  release("two", "second");
  simulation.settle();
  user.check_outcome();
}

TEST_F(Service, WithoutUpgradesTakesOnlyTheNewConfiguration) {
  edit("spec: {upgradeStrategy: {type: None}}");
  stage.server.edit(ServiceUser::ref(), with(ServiceUser::version("one", "second"),
                                             "spec: {rayClusterConfig: {rayVersion: 2.55.0}}"));
  simulation.settle();
  EXPECT_EQ(application_on(first), "second");
  EXPECT_THAT(condition(model::kUpgradeInProgress), HasSubstr("upgrades are off"));
}

TEST_F(Service, SaysWhatRayOrTheOperatorRefusesAndServesOn) {
  release("one", "refused");
  simulation.settle();
  EXPECT_THAT(condition(model::kServeConfigRefused), HasSubstr("no such field"));
  edit("spec: {serveConfigV2: '['}");
  simulation.settle();
  EXPECT_THAT(condition(model::kReady), HasSubstr("False ValidationFailed: spec.serveConfigV2"));
  EXPECT_EQ(application_on(first), "first");
  EXPECT_EQ(user.share_of(first), 100);
}

TEST_F(Service, KeepsItsPortsUntilTheClusterThatTheyAreForServes) {
  const auto port = [&] {
    return must(stage.server.find({"v1", "Service", "ns", "s-serve-svc"}))
        .at_pointer("/spec/ports/0/targetPort");
  };
  edit("spec: {serveService: {spec: {ports: [{name: serve, port: 8000, targetPort: 9000}]}}}");
  release("two", "broken");
  simulation.settle();
  EXPECT_EQ(port(), 8000);
  release("two", "second");
  simulation.settle();
  EXPECT_EQ(port(), 9000);
}

TEST_F(Service, CanKeepRequestsOffItsHead) {
  edit("spec: {excludeHeadPodFromServeSvc: true}");
  simulation.settle();
  EXPECT_EQ(status().endpoints, 1);
}

TEST_F(Service, GivesANamedHeadServiceToWhicheverClusterIsActive) {
  edit(
      "spec: {rayClusterConfig: {headGroupSpec: {headService: {metadata: {name: mine}, spec: {type: "
      "NodePort}}}}}");
  simulation.settle();
  const std::string active = status().active.cluster_name;
  EXPECT_NE(active, first);
  for (const std::string& name : Strings{"mine", "s-head-svc", active + "-head-svc"})
    EXPECT_EQ(plan::ResourceView::of(must(stage.server.find({"v1", "Service", "ns", name}))).selected_cluster,
              active);
}

TEST_F(Service, IsSuspendedToTheEndAndThenHasItsTimeoutAnew) {
  edit("spec: {suspend: true}");
  ASSERT_TRUE(simulation.settle([&] { return status().conditions.is_true(model::kServiceSuspending); }));
  edit("{metadata: {annotations: {ray.io/initializing-timeout: 1m}}, spec: {suspend: false}}");
  release("one", "broken");
  ASSERT_TRUE(simulation.settle([&] { return status().conditions.is_true(model::kServiceSuspended); }));
  EXPECT_EQ(clusters(), 0);
  simulation.settle();
  release("one", "first");
  simulation.settle();
  EXPECT_THAT(condition(model::kReady), HasSubstr("False InitializingTimeout"));
  EXPECT_EQ(clusters(), 0);
}

TEST_F(Service, IsAdoptedAsItIsWhateverHasBeenDoneToItsCluster) {
  const Json edited = yaml("[" + group("g", "replicas: 1, maxReplicas: 7, labels: {by: webhook}") + "]");
  stage.server.edit(cluster_ref(), JsonObject{{"spec", JsonObject{{"workerGroupSpecs", edited}}}});
  pretend_kuberay_made_it();
  simulation.settle();
  EXPECT_EQ(status().active.cluster_name, first);
  EXPECT_EQ(groups(), edited);
}

TEST_F(Service, IsUpgradedForAnEditThatKubeRayNeverSaw) {
  release("two", "second");
  pretend_kuberay_made_it();
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalService, AddsCapacityMovesTrafficAndRemovesCapacityInTurn) {
  release("two", "second");
  Strings steps;
  ASSERT_TRUE(simulation.settle([&] {
    const model::ServiceStatus now = status();
    const std::string step = fmt::format("{} {} {}", now.active.capacity.value_or(-1),
                                         now.pending.capacity.value_or(-1), now.pending.traffic.value_or(-1));
    if (now.pending.capacity && (steps.empty() || steps.back() != step)) steps.push_back(step);
    return now.active.cluster_name != first;
  }));
  EXPECT_THAT(steps, ElementsAre("100 0 0", "100 60 0", "100 60 40", "100 60 60", "40 60 60", "40 100 60",
                                 "40 100 100", "0 100 100"));
}

TEST_F(IncrementalService, NeverSendsAThirdVersionToTheFirstClusterThoughRestartedInTheRollback) {
  ASSERT_TRUE(upgrade_partway());
  release("three", "third");
  ASSERT_TRUE(simulation.settle([&] { return status().conditions.is_true(model::kRollbackInProgress); }));
  simulation.restart_operator();
  ASSERT_TRUE(simulation.settle([&] { return user.share_of(first) == 100; }));
  EXPECT_EQ(stage.world.serve_config_of(first),
            yaml("{applications: [{name: first, needs: one}], target_capacity: 100}"));
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalService, GivesTheRouteTimeToSpreadHoweverLateItIsWritten) {
  release("two", "second");
  ASSERT_TRUE(simulation.settle([&] { return status().pending.traffic == 60; }));
  stage.server.now += 1h;
  const Time restarted_at = stage.server.now;
  simulation.restart_operator();
  ASSERT_TRUE(simulation.settle([&] { return status().active.capacity == 40; }));
  EXPECT_GE(stage.server.now - restarted_at, 3s);
}

TEST_F(IncrementalService, RollsBackToAnUnwellClusterFromOneWhoseConfigurationWasRefused) {
  release("one", "unwell");
  simulation.settle();
  ASSERT_TRUE(upgrade_partway());
  release("two", "refused");
  ASSERT_TRUE(simulation.settle([&] { return status().conditions.is_true(model::kServeConfigRefused); }));
  release("three", "third");
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalService, RollsBackWithoutWaitingForWhatHadNeverDeployed) {
  release("one", "broken");
  simulation.settle();
  ASSERT_TRUE(upgrade_partway());
  release("three", "third");
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalService, IsUndoneOnceWhatHadNeverDeployedIsMended) {
  release("one", "broken");
  simulation.settle();
  ASSERT_TRUE(upgrade_partway());
  release("one", "broken");
  settle_for(5min);
  EXPECT_EQ(user.share_of(first), 40);
  EXPECT_THAT(condition(model::kRollbackInProgress), HasSubstr("The application broken is DEPLOYING"));
  release("one", "first");
  simulation.settle();
  EXPECT_EQ(status().active.cluster_name, first);
  user.check_outcome();
}

TEST_F(IncrementalService, EndsARollbackThatMakesNoProgressOnTheClusterThatServes) {
  ASSERT_TRUE(upgrade_partway());
  const std::string second = status().pending.cluster_name;
  const Time edited_at = stage.server.now;
  release("one", "broken");
  ASSERT_TRUE(simulation.settle([&] { return user.share_of(second) == 100; }));
  EXPECT_GE(stage.server.now - edited_at, 10min);
  release("one", "first");
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalService, EndsARollbackThatTheGatewayDoesNotFollow) {
  ASSERT_TRUE(upgrade_partway());
  stage.world.has_gateway_controller = false;
  const Time edited_at = stage.server.now;
  release("one", "first");
  // Each call gives up after eleven quiet minutes.
  while (!simulation.settle([&] { return status().pending.cluster_name.empty(); }))
    ASSERT_LT(stage.server.now - edited_at, 2h);
  EXPECT_GE(stage.server.now - edited_at, 1h);
  EXPECT_EQ(status().active.cluster_name, first);
}

TEST_F(IncrementalService, RollsBackOnlyOnceWhatHadDeployedHasItsCapacityAgain) {
  ASSERT_TRUE(upgrade_partway());
  release("three", "third");
  bool has_waited = false;
  int64_t traffic = 40;
  ASSERT_TRUE(simulation.settle([&] {
    const model::ServingStatus old = status().active;
    const bool is_deploying = old.applications.at("first").state.status == "DEPLOYING";
    EXPECT_FALSE(is_deploying && old.traffic > traffic);
    has_waited = has_waited || (is_deploying && old.capacity > old.traffic);
    traffic = must(old.traffic);
    return traffic == 100;
  }));
  EXPECT_TRUE(has_waited);
}

TEST_F(IncrementalService, WaitsForAnEditOfTheOldClusterAndDropsItForTheNextRelease) {
  ASSERT_TRUE(upgrade_partway());
  release("one", "broken");
  settle_for(5min);
  EXPECT_EQ(user.share_of(first), 40);
  release("three", "third");
  ASSERT_TRUE(simulation.settle([&] { return user.share_of(first) == 100; }));
  EXPECT_EQ(application_on(first), "first");
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalService, GoesOnDeployingAnEditWhenTheNextIsInvalid) {
  release("one", "broken");
  simulation.settle();
  edit("spec: {serveConfigV2: '['}");
  simulation.settle();
  EXPECT_EQ(application_on(first), "broken");
}

TEST_F(IncrementalService, KeepsAnEditThatDeployedDuringTheRollback) {
  ASSERT_TRUE(upgrade_partway());
  release("one", "mended");
  ASSERT_TRUE(simulation.settle([&] { return user.share_of(first) == 80; }));
  release("three", "third");
  ASSERT_TRUE(simulation.settle([&] { return user.share_of(first) == 100; }));
  EXPECT_EQ(application_on(first), "mended");
}

class IncrementalServiceWhoseOldClusterAnswersNothing : public IncrementalService {
 protected:
  void SetUp() override {
    edit("spec: {rayClusterConfig: {workerGroupSpecs: [" + group("g", "replicas: 0, maxReplicas: 0") + "]}}");
    release("one", "broken");
    simulation.settle();
    ASSERT_TRUE(upgrade_partway());
    second = status().pending.cluster_name;
    // The next head has never had a route.
    for (const Json& pod : stage.server.all("Pod")) {
      const ObjectRef ref = ObjectRef::of(pod);
      if (ref.name.starts_with(first)) stage.server.erase(ref);
    }
  }

  std::string second;
};

TEST_F(IncrementalServiceWhoseOldClusterAnswersNothing, GoesOnFromTheNewOneAfterFiveMinutes) {
  release("three", "third");
  const Time edited_at = stage.server.now;
  ASSERT_TRUE(simulation.settle([&] { return user.share_of(second) == 100; }));
  EXPECT_GE(stage.server.now - edited_at, 5min);
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalServiceWhoseOldClusterAnswersNothing, KeepsItIfTheSpecAsksForItAndMendsItInTime) {
  release("one", "broken");
  settle_for(4min);
  EXPECT_EQ(status().active.cluster_name, first);
  release("one", "first");
  simulation.settle();
  EXPECT_EQ(status().active.cluster_name, first);
  user.check_outcome();
}

class IncrementalServiceTooLargeToRecord : public IncrementalService {
 protected:
  void release_first() {
    release("one", "first");
    edit(fmt::format(R"(spec: {{serveConfigV2: "applications: [{{name: first, needs: one, args: {}}}]"}})",
                     std::string(size_t{130} << 10U, 'x')));
    simulation.settle();
  }
};

TEST_F(IncrementalServiceTooLargeToRecord, IsUpgraded) {
  release_first();
  release("two", "second");
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalServiceTooLargeToRecord, RollsBackIfTheEditIsUndone) {
  release_first();
  ASSERT_TRUE(upgrade_partway());
  release("three", "third");
  settle_for(5min);
  EXPECT_EQ(user.share_of(first), 40);
  EXPECT_THAT(condition(model::kRollbackInProgress), HasSubstr("too large to record"));
  release_first();
  user.check_outcome();
}

TEST_F(IncrementalServiceTooLargeToRecord, GoesOnToAThirdReleaseInTheEnd) {
  release_first();
  ASSERT_TRUE(upgrade_partway());
  release("three", "third");
  simulation.settle();
  user.check_outcome();
}

TEST_F(IncrementalService, SendsAllRequestsToTheNewClusterIfTheOldIsDeleted) {
  release("two", "second");
  ASSERT_TRUE(
      simulation.settle([&] { return status().active.capacity == 40 && user.share_of(first) == 40; }));
  const std::string second = status().pending.cluster_name;
  release("three", "broken");
  user.delete_cluster(first);
  simulation.settle();
  EXPECT_EQ(user.share_of(second), 100);
}

TEST_F(IncrementalService, RollsBackAtItsDeadline) {
  edit(
      "{metadata: {annotations: {heliostat.dev/upgrade-deadline: 1m}}, spec: {upgradeStrategy: "
      "{clusterUpgradeOptions: {intervalSeconds: 100}}}}");
  release("two", "second");
  simulation.settle();
  EXPECT_THAT(condition(model::kUpgradeFailed), HasSubstr("takes 40% of the requests"));
  EXPECT_EQ(user.share_of(first), 100);
  EXPECT_EQ(clusters(), 1);
}

TEST_F(IncrementalService, ThatKubeRayBeganIsFinishedWithWhatRaySaysThatTheOldClusterRuns) {
  release("two", "second");
  ASSERT_TRUE(simulation.settle([&] { return status().pending.traffic == 40; }));
  pretend_kuberay_made_it();
  ASSERT_TRUE(simulation.settle(
      [&] { return JsonView(stage.world.serve_config_of(first))["target_capacity"].integer() == 40; }));
  simulation.settle();
  user.check_outcome();
}

}  // namespace
}  // namespace helio::testing
