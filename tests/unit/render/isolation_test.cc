#include "render/network/policies.h"
#include "render/pod/auth.h"
#include "render/pod/fingerprint.h"
#include "render/pod/pod.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Json head_policy(std::string_view patch, const render::Settings& settings = {},
                 const render::ApiServers& servers = {}) {
  const auto cluster = model::RayCluster::from(with(stored_cluster("spec: {networkPolicy: {}}"), patch));
  return render::network_policies(cluster, settings, servers).at(0).at("spec");
}

Json last_rule(const Json& policy, std::string_view direction) {
  return policy.at(direction).as_array().back();
}

TEST(NetworkPolicy, OpensNothingButDnsByDefault) {
  EXPECT_EQ(head_policy("{}"), yaml(R"(
    podSelector: {matchLabels: {ray.io/cluster: c, ray.io/node-type: head}}
    policyTypes: [Ingress, Egress]
    ingress:
    - from: [{podSelector: {matchLabels: {ray.io/cluster: c}}}]
    - {from: [{podSelector: {matchLabels: {heliostat.dev/submits-to: c}}}], ports: [{port: 8265, protocol: TCP}]}
    egress:
    - to: [{podSelector: {matchLabels: {ray.io/cluster: c}}}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}])"));
}

TEST(NetworkPolicy, AdmitsOurComponentsOnlyFromTheirOwnNamespace) {
  render::Settings settings;
  settings.own_namespaces = {"home"};
  EXPECT_EQ(head_policy("{}", settings).at("ingress").at(1),
            yaml(R"(from: [{podSelector: {matchLabels: {app.kubernetes.io/part-of: heliostat}},
      namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: home}}}])"));
}

TEST(NetworkPolicy, LetsTheHeadReachTheApiServerAndRedis) {
  EXPECT_EQ(last_rule(head_policy("spec: {enableInTreeAutoscaling: true}", {}, {{"1.2.3.4", "fd00::1"}, 443}),
                      "egress"),
            yaml("{to: [{ipBlock: {cidr: 1.2.3.4/32}}, {ipBlock: {cidr: 'fd00::1/128'}}], ports: [{port: "
                 "443, protocol: TCP}]}"));
  EXPECT_EQ(
      last_rule(head_policy("spec: {gcsFaultToleranceOptions: {redisAddress: 'rediss://r.example:6380'}}"),
                "egress"),
      yaml("ports: [{port: 6379, protocol: TCP}, {port: 6380, protocol: TCP}]"));
}

TEST(NetworkPolicy, GivesWayToANarrowerRuleForTheSamePort) {
  const Json policy = head_policy(
      "spec: {networkPolicy: {head: {egressRules: [{to: [{namespaceSelector: {}}], ports: [{port: 53, "
      "protocol: UDP}]}]}}}");
  EXPECT_EQ(policy.at("egress").as_array().size(), 2);
  EXPECT_TRUE(JsonView(last_rule(policy, "egress"))["to"].exists());
}

bool worker_uses_tls(std::string_view spec_of_head, std::string_view spec_now) {
  const auto before = model::RayCluster::from(stored_cluster(spec_of_head));
  const Json head = render::ray_pod(before, {.group = &before.spec.head}, "", {});
  const auto now = model::RayCluster::from(stored_cluster(spec_now));
  const Json worker =
      render::ray_pod(now, {.group = &now.spec.workers.at(0)}, "", {},
                      render::auth_settings_of(render::ray_container_of(head), head.at("spec")));
  return render::ray_container_of(worker)["env"].item_with("name", "RAY_USE_TLS").exists();
}

TEST(Tls, ANewWorkerFollowsTheRunningHead) {
  constexpr const char* kOn = "spec: {tlsOptions: {enabled: true}}";
  EXPECT_TRUE(worker_uses_tls(kOn, kOn));
  EXPECT_TRUE(worker_uses_tls(kOn, "{}"));
  EXPECT_FALSE(worker_uses_tls("{}", kOn));
}

TEST(Fingerprint, IgnoresWhatNoPodDependsOn) {
  const auto marks = [](std::string_view patch) {
    const auto cluster = model::RayCluster::from(stored_cluster(patch));
    return render::fingerprints(cluster, cluster.spec.head);
  };
  EXPECT_EQ(marks("spec: {idleSuspend: true, idleTerminationOptions: {timeoutSeconds: 1}, networkPolicy: "
                  "{mode: DenyAll}}"),
            marks("{}"));
  EXPECT_NE(marks("spec: {tlsOptions: {enabled: true}}"), marks("{}"));
}

}  // namespace
}  // namespace helio::testing
