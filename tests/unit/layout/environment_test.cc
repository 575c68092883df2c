#include "layout/environment.h"

#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

bool has_short_pause(std::string_view container) {
  const auto cluster = model::RayCluster::from(stored_cluster("{}"));
  const auto variables = layout::node_variables(cluster.spec, cluster.spec.head, yaml(container),
                                                {"head", "6379"}, "", "RayCluster");
  return std::ranges::count(variables, "RAY_raylet_client_connect_timeout_milliseconds",
                            &layout::Variable::name) == 1;
}

TEST(NodeVariables, ShortenTheRayletsPauseOnlyWhereItsStoreSurelyStartsInTime) {
  EXPECT_TRUE(has_short_pause("{resources: {limits: {memory: 32Gi}}}"));
  EXPECT_FALSE(has_short_pause("{resources: {limits: {memory: 33Gi}}}"));
  EXPECT_FALSE(has_short_pause("{name: unlimited}"));
}

TEST(NodeVariables, LeaveTheRayletsPauseToAContainerThatMaySetIt) {
  EXPECT_FALSE(
      has_short_pause("{resources: {limits: {memory: 1Gi}}, env: [{name: "
                      "RAY_raylet_client_num_connect_attempts, value: '30'}]}"));
  EXPECT_FALSE(has_short_pause("{resources: {limits: {memory: 1Gi}}, envFrom: [{configMapRef: {name: a}}]}"));
}

}  // namespace
}  // namespace helio::testing
