#include "plan/core/notice.h"
#include "render/budget.h"
#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

TEST(Notice, IsATaintThatAnnouncesAnEnd) {
  const auto on = [](const std::string& key, const std::string& labels = "{}") {
    return plan::Notice::of(
        yaml("{metadata: {labels: " + labels + "}, spec: {taints: [{key: " + key + "}]}}"));
  };
  for (const char* harmless :
       {"node.kubernetes.io/unschedulable", "DeletionCandidateOfClusterAutoscaler",
        "kubernetes.azure.com/scalesetpriority", "aws-node-termination-handler/rebalance-recommendation"})
    EXPECT_FALSE(on(harmless)) << harmless;
  for (const char* key : {"karpenter.sh/disrupted", "ToBeDeletedByClusterAutoscaler",
                          "cloud.google.com/impending-node-termination"})
    EXPECT_EQ(on(key), (plan::Notice{std::string("the taint ") + key}));
  EXPECT_EQ(on("aws-node-termination-handler/spot-itn").time_left, 2min);
  EXPECT_EQ(
      on("cloud.google.com/impending-node-termination", "{cloud.google.com/gke-spot: 'true'}").time_left,
      30s);
  EXPECT_EQ(
      plan::Notice::of(yaml("status: {conditions: [{type: PreemptScheduled, status: 'True'}]}")).time_left,
      30s);
}

class Disruption : public ClusterPlan {
 protected:
  Disruption() : first(add_pod("w0", "g", 0)), second(add_pod("w1", "g", 1)) {}

  void evict(plan::PodView& pod) const {
    terminate(pod);
    pod.is_evicted = true;
    pod.death.edit().at = scene.now;
  }

  Time deadline_sent() {
    for (const plan::Action& action : last.actions) {
      if (const auto* write = std::get_if<plan::RayWrite>(&action.request))
        return std::get<plan::DrainNodes>(*write).deadlines.begin()->second;
    }
    return {};
  }

  void make_it_a_services() {
    cluster = with(cluster, "metadata: {labels: {ray.io/originated-from-crd: RayService}}");
    scene.add_resource("Service", "c-hold-svc", {"RayCluster", "c", "c-uid"});
    for (plan::PodView& pod : scene.all_pods) pod.is_held = true;
  }

  std::optional<int64_t> min_available() {
    scene.may_watch_budgets = true;
    pass();
    for (const plan::Action& action : last.actions) {
      const auto* creation = std::get_if<plan::Create>(&action.request);
      if (creation != nullptr && ObjectRef::of(creation->object).kind == render::kBudget)
        return JsonView(creation->object)["spec"]["minAvailable"].integer();
    }
    return std::nullopt;
  }

  plan::PodView& first;
  plan::PodView& second;
};

TEST_F(Disruption, AnEvictedWorkerIsReplacedAtOnceAndDrainedUntilItsGracePeriodEnds) {
  evict(first);
  EXPECT_THAT(pass(), ElementsAre("create g 2"));
  add_pod("w2", "g", 2);
  EXPECT_THAT(ray_says({{"w0", true}}), ElementsAre("tell Ray to drain w0"));
  EXPECT_EQ(deadline_sent(), first.gone_by);
}

TEST_F(Disruption, ANoticeDrainsWithItsDeadlineAndAnEvictionThenCorrectsThat) {
  scene.notices["w1-node"] = {"the taint spot", 2min};
  EXPECT_THAT(pass(), ElementsAre("drain w1", "create g 2"));
  EXPECT_TRUE(last.actions[0].is_prerequisite);
  const JsonView marks =
      JsonView(std::get<plan::Patch>(last.actions[0].request).changes)["metadata"]["annotations"];
  EXPECT_EQ(marks[annotation::kDrainUntil].text(), format_time(scene.now + 2min));
  second.notice = marks[annotation::kNotice].text();
  second.drain_until = scene.now + 2min;
  add_pod("w2", "g", 2);
  EXPECT_THAT(ray_says({}, "timed out"), IsEmpty());
  draining.insert("w1");
  EXPECT_THAT(ray_says({{"w1", true}}), IsEmpty());
  evict(second);
  EXPECT_THAT(ray_says({{"w1", true}}), ElementsAre("tell Ray to drain w1"));
  EXPECT_EQ(deadline_sent(), scene.now + 30s);
}

TEST_F(Disruption, AReplacementAvoidsTheEndingNodeAndStaysIfItLandsThere) {
  scene.notices["w1-node"] = {"the taint spot"};
  ASSERT_THAT(pass(), ElementsAre("drain w1", "create g 2"));
  Json made = std::get<plan::Create>(last.actions[1].request).object;
  EXPECT_FALSE(plan::PodView::of(with(made, "spec: {nodeName: w1-node}")).is_on_avoided_node);
  made = with(made, "spec: {tolerations: [{operator: Exists}]}");
  EXPECT_FALSE(plan::PodView::of(with(made, "spec: {nodeName: w0-node}")).is_on_avoided_node);
  EXPECT_TRUE(plan::PodView::of(with(made, "spec: {nodeName: w1-node}")).is_on_avoided_node);
  second.is_on_avoided_node = true;
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(Disruption, AServicesNewHeadAvoidsTheEndingNodeOfTheOldOne) {
  const std::string owned =
      "ownerReferences: [{apiVersion: ray.io/v1, kind: RayService, name: s, uid: s-uid, controller: true}]";
  cluster = with(cluster, "metadata: {" + owned + "}");
  scene.owned_clusters.push_back(with(cluster, "metadata: {name: old, uid: old-uid}"));
  head.cluster = "old";
  for (const char* name : {"w0", "w1"}) erase(name);
  scene.notices["head-node"] = {"the taint spot"};
  ASSERT_THAT(pass(), Contains("create headgroup"));
  for (const plan::Action& action : last.actions) {
    if (action.subject != "HeadPod") continue;
    const Json made = with(std::get<plan::Create>(action.request).object,
                           "spec: {tolerations: [{operator: Exists}], nodeName: head-node}");
    EXPECT_TRUE(plan::PodView::of(made).is_on_avoided_node);
  }
}

TEST_F(Disruption, ARefusedSpecBlocksNoDrain) {
  shows_pins = scene.may_watch_budgets = true;
  make_it_a_services();
  scene.add_resource(render::kBudget, "c-budget", {"RayCluster", "c", "c-uid"});
  annotate("{heliostat.dev/fallback: 'g=missing'}");
  head.pins[1] = plan::PodView::Pin::kSet;
  scene.notices["head-node"] = {"the taint karpenter"};
  EXPECT_THAT(pass(), ElementsAre("delete c-budget-uid", "unpin head"));
}

TEST_F(Disruption, AReplicaLeavesWithAllItsHosts) {
  for (const char* name : {"w0", "w1"}) erase(name);
  use_slices("{replicas: 1, numOfHosts: 2}");
  evict(add_host("r", 0, 0));
  add_host("r", 0, 1);
  EXPECT_THAT(pass(), ElementsAre("drain r1", "create g 1 0", "create g 1 1"));
}

TEST_F(Disruption, AWorkerThatIsScaledAwayDrainsAndDoesNotHoldUpTheNextOne) {
  set_group("replicas: 1");
  EXPECT_THAT(ray_says({{"w0", true}, {"w1", true}}), ElementsAre("drain w1"));
  second.is_surplus = true;
  second.drain_until = scene.now + 5min;
  set_group("replicas: 2");
  EXPECT_THAT(pass(), ElementsAre("create g 2"));
  set_group("{replicas: 2, suspend: true}");
  EXPECT_THAT(pass(), ElementsAre("delete w1-uid", "delete w0-uid"));
}

TEST_F(Disruption, BusyWorkersArePinnedUntilTheyHaveBeenIdleForAMinute) {
  shows_pins = true;
  EXPECT_THAT(ray_says({{"w0", true}, {"w1", false}}), ElementsAre("pin w0"));
  EXPECT_FALSE(must(last.questions.nodes).is_urgent);
  first.pins[0] = plan::PodView::Pin::kSet;
  EXPECT_THAT(ray_says({{"w0", false}}), IsEmpty());
  scene.nodes.emplace(must(scene.nodes)).nodes["w0"].idle_minutes = 1;
  EXPECT_THAT(pass(), ElementsAre("unpin w0"));
  set_group("template: {metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}}}");
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(Disruption, AHeadsPinNeverBlocksADrainForEver) {
  shows_pins = true;
  EXPECT_THAT(pass(), IsEmpty());
  scene.may_watch_nodes = true;
  EXPECT_THAT(pass(), ElementsAre("pin head"));
  head.pins[1] = plan::PodView::Pin::kSet;
  scene.notices["head-node"] = {"the taint karpenter"};
  EXPECT_THAT(pass(), ElementsAre("drain head"));
  head.notice = std::string("the taint karpenter");
  head.drain_until = scene.now + 5min;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(condition("Ready"), "True AllPodsReady");
  scene.now += 5min;
  EXPECT_THAT(pass(), ElementsAre("unpin head"));
}

TEST_F(Disruption, AServicesPodIsHeldOnlyAfterAnEvictionAndUntilItHasDrained) {
  make_it_a_services();
  terminate(first);
  EXPECT_THAT(pass(), ElementsAre("release w0"));
  evict(first);
  add_pod("w2", "g", 2);
  draining.insert("w0");
  EXPECT_THAT(ray_says({{"w0", true}}), IsEmpty());
  EXPECT_THAT(ray_says({}, "timed out"), IsEmpty());
  EXPECT_THAT(ray_says({}), ElementsAre("release w0"));
}

TEST_F(Disruption, AServicesBudgetAllowsOneEvictionAtATimeAndWaitsForNothingThatMayLast) {
  EXPECT_EQ(min_available(), std::nullopt);
  make_it_a_services();
  EXPECT_EQ(min_available(), 2);
  evict(first);
  EXPECT_EQ(min_available(), 2);
  erase("w0");
  plan::PodView& stuck = add_pod("w2", "g", 2);
  stuck.ready = false;
  stuck.phase = Phase::kPending;
  stuck.created_at = scene.now;
  EXPECT_EQ(min_available(), 2);
  stuck.made_from = std::string("g");
  stuck.unschedulable = plan::Unschedulable{scene.now, "7"};
  EXPECT_EQ(min_available(), 1);
  stuck.made_from = {};
  scene.now += 5min;
  EXPECT_EQ(min_available(), 1);
}

TEST_F(Disruption, AnyClusterCanHaveABudgetButNeverASecond) {
  annotate("{heliostat.dev/max-disrupted: '0'}");
  EXPECT_EQ(min_available(), 3);
  annotate("{heliostat.dev/max-disrupted: 70%}");
  EXPECT_EQ(min_available(), 1);
  plan::ResourceView& own = scene.add_resource(render::kBudget, "mine", {});
  own.content = R"({"spec": {"selector": {"matchLabels": {"app": "other"}}}})";
  EXPECT_EQ(min_available(), 1);
  own.content =
      R"({"spec": {"selector": {"matchExpressions": [{"key": "ray.io/group", "operator": "In", "values": ["g"]}]}}})";
  EXPECT_EQ(min_available(), std::nullopt);
  scene.add_resource(render::kBudget, "c-budget", {"RayCluster", "c", "c-uid"});
  EXPECT_THAT(pass(), ElementsAre("delete c-budget-uid"));
}

TEST_F(Disruption, ApplyingTheSameReplicasAgainKeepsTheAutoscaledSize) {
  autoscale();
  pass();
  cluster = with(
      cluster,
      R"(metadata: {generation: 5, managedFields: [{manager: kustomize-controller, operation: Apply, groups: [g]}],
      annotations: {heliostat.dev/applied-replicas: '{"generation": 1, "groups": {"g": 3}}'}})");
  set_group("replicas: 3");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("replicas":2)")));
  set_group("replicas: 4");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr("applied-replicas"), "create g 2", "create g 3"));
  set_group("replicas: 3");
  cluster = with(cluster,
                 "metadata: {managedFields: [{manager: python-requests, operation: Update, groups: [g]}]}");
  EXPECT_THAT(pass(), ElementsAre("create g 2"));
}

TEST_F(Disruption, AGroupThatIsResumedGetsTheReplicasOfItsManifest) {
  autoscale();
  pass();
  for (const char* name : {"w0", "w1"}) erase(name);
  cluster =
      with(cluster,
           R"(metadata: {generation: 5, managedFields: [{manager: kubectl, operation: Apply, groups: [g]}],
      annotations: {heliostat.dev/applied-replicas: '{"groups": {"g": 2}, "limits": {"g": "0 9 true"}}'}})");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr("applied-replicas"), "create g 0", "create g 1"));
}

TEST(StoredWorkerGroups, LackTheDefaultsOfTheNamespace) {
  const Json stored =
      with(stored_cluster("{}", "{}", "{}"),
           R"(metadata: {annotations: {heliostat.dev/defaults: '{"image-pull-secrets": "s"}'}})");
  const Json cached = plan::StoredObject::of(stored).parse();
  EXPECT_THAT(to_json_text(JsonView(cached)["spec"]["workerGroupSpecs"].json()),
              HasSubstr("imagePullSecrets"));
  EXPECT_EQ(plan::stored_worker_groups(cached), JsonView(stored)["spec"]["workerGroupSpecs"].json());
}

class FallingBack : public ClusterPlan {
 protected:
  FallingBack() {
    annotate("{heliostat.dev/fallback: 'g=a100,l4', heliostat.dev/fallback-after: 1m}");
    for (const char* group :
         {"{groupName: a100, replicas: 0, maxReplicas: 1}", "{groupName: l4, replicas: 0}"})
      array_at(cluster, {"spec", "workerGroupSpecs"})
          .push_back(stored_cluster("{}", "{}", group).at_pointer("/spec/workerGroupSpecs/0"));
  }

  plan::PodView& add_stuck(const std::string& name, int32_t index) {
    plan::PodView& pod = add_pod(name, "g", index);
    pod.node.clear();
    pod.ready = false;
    pod.phase = Phase::kPending;
    pod.unschedulable = plan::Unschedulable{scene.now, "7"};
    return pod;
  }
};

TEST_F(FallingBack, TriesEachGroupInTurnWithinItsMaximum) {
  add_stuck("w0", 0);
  add_stuck("w1", 1);
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 1min;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(message("FallingBack-g"), "Replicas of g were unschedulable for 1m, so they are made in a100");
  EXPECT_THAT(pass(), ElementsAre("delete w0-uid"));
  EXPECT_EQ(std::get<plan::Delete>(last.actions[0].request).resource_version, "7");
  erase("w0");
  EXPECT_THAT(pass(), ElementsAre("create a100 0"));
  const auto made = plan::PodView::of(std::get<plan::Create>(last.actions[0].request).object);
  EXPECT_EQ(std::pair(made.group, made.template_group()), std::pair(std::string("g"), std::string("a100")));
  add_pod("n0", "g", 0).made_from = std::string("a100");
  pass();
  EXPECT_THAT(pass(), ElementsAre("delete w1-uid"));
  erase("w1");
  EXPECT_THAT(pass(), ElementsAre("create l4 1"));
  add_pod("n1", "g", 1).made_from = std::string("l4");
  scene.now += 1h;
  EXPECT_THAT(pass(), IsEmpty());
  erase("n1");
  EXPECT_THAT(pass(), ElementsAre("create g 1"));
}

TEST_F(FallingBack, KeepsTheLabelThatRaysAutoscalerCountsBy) {
  autoscale();
  add_pod("w0", "g", 0);
  cluster = with(cluster, "status: {conditions: [{type: FallingBack-g, status: 'True', reason: Choice1}]}");
  EXPECT_THAT(pass(), ElementsAre("create g 1"));
  EXPECT_EQ(*plan::PodView::of(std::get<plan::Create>(last.actions[0].request).object).made_from, "a100");
}

TEST_F(FallingBack, RefusesRulesThatCannotWork) {
  const std::vector<std::pair<std::string, std::string>> cases = {{"g", "write it as h100=a100,l4"},
                                                                  {"g=a100 l4=g", "with a semicolon"},
                                                                  {"g=a10", "did you mean a100?"},
                                                                  {"g=l4,g", "has g twice"}};
  for (const auto& [rule, complaint] : cases) {
    annotate("{heliostat.dev/fallback: '" + rule + "'}");
    pass();
    EXPECT_THAT(message("Stalled"), HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace helio::testing
