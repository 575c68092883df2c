#include "unit/plan/cluster_fixture.h"

namespace helio::testing {
namespace {

/// A cluster whose Pods KubeRay made, all at once.
class TakenOverTls : public ClusterPlan {
 protected:
  TakenOverTls() {
    add_pod("a", "g", 0);
    add_pod("b", "g", 1);
    for (plan::PodView& pod : scene.all_pods) {
      pod.tls = render::TlsSource::kCertManager;
      pod.created_at = scene.now;
    }
  }
};

TEST_F(TakenOverTls, ReplacesWorkersOneByOneBeforeTheirCertificatesRunOut) {
  scene.now += 75 * 24h;
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_THAT(last.events, IsEmpty());
  scene.now += 2 * 24h;
  EXPECT_THAT(ray_says({{"a", true}, {"b", true}}), ElementsAre("drain a"));
  EXPECT_EQ(last.events.at(0).reason, "MTLSCertificateExpiringSoon");
}

TEST_F(TakenOverTls, TakesNoWorkerWhileAnotherIsMissing) {
  scene.now += 77 * 24h;
  erase("a");
  EXPECT_THAT(pass(), ElementsAre("create g 0"));
}

TEST_F(ClusterPlan, ReplacesAWorkerThatLacksItsHeadsTls) {
  add_pod("a", "g", 0).ready = false;
  add_pod("b", "g", 1);
  EXPECT_THAT(pass(), IsEmpty());
  head.tls = render::TlsSource::kOwnCertificate;
  EXPECT_THAT(pass(), ElementsAre("delete a-uid"));
}

TEST_F(ClusterPlan, BacksOffFromWorkersThatKeepLackingTls) {
  head.tls = render::TlsSource::kOwnCertificate;
  add_pod("b", "g", 1);
  plan::PodView& pod = add_pod("a", "g", 0);
  pod.ready = false;
  pod.created_at = scene.now;
  EXPECT_THAT(pass(), IsEmpty());
  scene.now += 10s;
  EXPECT_THAT(pass(), ElementsAre("delete a-uid"));
}

TEST_F(TakenOverTls, ReplacesAHeadWithoutFaultToleranceOnlyAtTheEnd) {
  scene.now += 89 * 24h;
  EXPECT_THAT(pass(), Not(Contains("delete head-uid")));
  scene.now += 24h;
  EXPECT_THAT(pass(), Contains("delete head-uid"));
}

TEST_F(ClusterPlan, StartsNoPodBeforeItsSecretsExist) {
  cluster = with(cluster, "spec: {tlsOptions: {enabled: true}}");
  EXPECT_THAT(pass(), ElementsAre("create Secret c-ca-secret-c-uidxxx", "create Secret ray-head-secret-c",
                                  "create Secret ray-worker-secret-c"));
}

}  // namespace
}  // namespace helio::testing
