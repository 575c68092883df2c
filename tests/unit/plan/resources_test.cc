#include "plan/core/owned_resources.h"
#include "render/all_objects.h"
#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

std::string repair_of(std::string_view wanted, std::string_view live) {
  const auto changes = plan::repair(yaml(wanted), yaml(live));
  return changes ? to_json_text(*changes) : "recreate";
}

TEST(Drift, IgnoresWhatServersAndControllersAdd) {
  EXPECT_EQ(
      repair_of(
          "{kind: Service, spec: {type: NodePort, selector: {a: b}, ports: [{name: x, port: 1}, {name: z, "
          "port: 2}]}}",
          R"({metadata: {annotations: {cloud: added}}, spec: {type: NodePort, clusterIP: 10.0.0.1, sessionAffinity: None, selector: {a: b},
                          ports: [{name: z, port: 2, targetPort: 2, protocol: TCP, nodePort: 30002}, {name: x, port: 1, targetPort: 1, protocol: TCP, nodePort: 30001}]}})"),
      "{}");
}

TEST(Drift, UndoesEditsAndDropsWhatTheSpecNoLongerHas) {
  EXPECT_EQ(repair_of("{kind: Service, spec: {selector: {a: b}, ports: []}}",
                      "spec: {type: LoadBalancer, selector: {a: b, extra: c}}"),
            R"({"spec":{"type":"ClusterIP","selector":{"extra":null}}})");
  EXPECT_EQ(
      repair_of("{kind: Ingress, spec: {rules: [{http: 1}]}}",
                "{metadata: {annotations: {old: x, theirs: z, heliostat.dev/managed-keys: "
                "'annotations/old,spec/tls'}}, spec: {tls: [1], rules: [{host: h, http: 1}]}}"),
      R"({"spec":{"rules":[{"http":1}],"tls":null},"metadata":{"annotations":{"old":null,"heliostat.dev/managed-keys":null}}})");
  EXPECT_EQ(repair_of("{kind: Role, rules: [1]}", "rules: [1, 2]"), R"({"rules":[1]})");
}

TEST(Drift, NeedsANewObjectForWhatCannotBeChanged) {
  EXPECT_EQ(repair_of("{kind: Service, spec: {type: NodePort}}", "spec: {clusterIP: None}"), "recreate");
  EXPECT_EQ(repair_of("{kind: RoleBinding, roleRef: {name: a}}", "roleRef: {name: b}"), "recreate");
}

TEST_F(ClusterPlan, NeverTakesAwayTheAddressThatWorkersAreConnectedTo) {
  set_group("replicas: 0");
  service =
      plan::ResourceView::of(with(render::cluster_resources(model::RayCluster::from(cluster), "", {}).at(0),
                                  "spec: {clusterIP: 10.0.0.1}"));
  EXPECT_THAT(pass(), ElementsAre(StartsWith("patch")));
}

TEST_F(ClusterPlan, RemovesOnlyItsOwnLeftoversAndNoneThatAPodStillNeeds) {
  set_group("replicas: 0");
  const ControllerRef owner{"RayCluster", "c", "c-uid"};
  scene.add_resource("Ingress", "c-head-ingress", owner);
  scene.add_resource("Ingress", "made-by-a-platform", owner);
  scene.add_resource("Secret", "c", owner);
  scene.add_resource("Role", "c", owner);
  head.as_head.edit().autoscaler_account = "c";
  EXPECT_THAT(pass(), ElementsAre("delete c-head-ingress-uid"));
  head.as_head.edit().autoscaler_account.clear();
  EXPECT_THAT(pass(), ElementsAre("delete c-head-ingress-uid", "delete c-uid"));
}

TEST_F(ClusterPlan, KeepsARenamedHeadServiceForTheWorkersThatKnowIt) {
  set_group("replicas: 1");
  service = plan::ResourceView::of(with(
      render::cluster_resources(model::RayCluster::from(cluster), "", {}).at(0), "metadata: {uid: old}"));
  add_pod("w", "g", 0);
  cluster = with(cluster, "spec: {headGroupSpec: {headService: {metadata: {name: front}}}}");
  scene.add_resource("Service", "front", {"RayCluster", "c", "c-uid"});
  EXPECT_THAT(pass(), IsEmpty());
  erase("w");
  EXPECT_THAT(pass(), Contains("delete old"));
}

TEST_F(ClusterPlan, DoesNotCutOffARunningHeadWhenItsTemplateIsEdited) {
  set_group("replicas: 0");
  cluster = with(cluster, "spec: {enableInTreeAutoscaling: true}");
  scene.resources.clear();
  for (const Json& object : render::cluster_resources(model::RayCluster::from(cluster), "", {}))
    scene.resources.push_back(plan::ResourceView::of(object));
  head.as_head.edit().autoscaler_account = "c";
  head.as_head.edit().selected_by = {{"app.kubernetes.io/name", "kuberay"}};
  cluster = with(cluster,
                 "spec: {headGroupSpec: {template: {metadata: {labels: {app.kubernetes.io/name: mine}}, "
                 "spec: {serviceAccountName: new}}}}");
  EXPECT_THAT(pass(), ElementsAre(::testing::ContainsRegex(R"("name":"new".*"name":"c")"),
                                  Not(HasSubstr("selector"))));
  erase("head");
  EXPECT_THAT(pass(), Contains(::testing::ContainsRegex(R"("selector":[^}]*"mine")")));
}

}  // namespace
}  // namespace helio::testing
