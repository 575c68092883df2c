#include "support/check.h"
#include "takeover/preflight.h"

namespace helio::testing {
namespace {

TEST(Predecessor, IsComparedByItsLeaseSwitchesAndFlags) {
  const Json deployment = yaml(R"(
    metadata: {namespace: ray-system}
    spec:
      template:
        metadata: {labels: {app.kubernetes.io/component: kuberay-operator}}
        spec:
          containers:
            - env: [{name: TZ, value: UTC}, {name: CLUSTER_DOMAIN, value: corp}, {name: ENABLE_LOGIN_SHELL, value: "false"}]
              args: [--watch-namespace, a, "--batch-scheduler=", "-feature-gates=RayCronJob=false,RayMultiHostIndexing=false"])");
  EXPECT_TRUE(takeover::is_kuberay(deployment));
  render::Installation installation;
  EXPECT_FALSE(takeover::is_kuberay(render::operator_objects(installation).back()));
  EXPECT_THAT(takeover::differences_from(deployment, installation),
              ElementsAre(HasSubstr("--namespace ray-system"), HasSubstr("--env CLUSTER_DOMAIN=corp"),
                          HasSubstr("--watch-namespace a"), HasSubstr("RayMultiHostIndexing=false")));

  installation = {"ray-system", "", {"a"}, {{"CLUSTER_DOMAIN", "corp"}}, "RayMultiHostIndexing=false"};
  EXPECT_THAT(takeover::differences_from(deployment, installation), IsEmpty());
}

}  // namespace
}  // namespace helio::testing
