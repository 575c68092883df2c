#include "operator/settings.h"

#include "support/check.h"

namespace helio::testing {
namespace {

TEST(OperatorSettings, ComeFromKubeRaysEnvironmentSwitches) {
  op::Settings settings;
  op::apply_environment({{"CLUSTER_DOMAIN", "corp"},
                         {"ENABLE_PROBES_INJECTION", "False"},
                         {"RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS", "7"}},
                        settings);
  EXPECT_EQ(settings.planning.render.cluster_domain, "corp");
  EXPECT_FALSE(settings.planning.render.inject_probes);
  EXPECT_TRUE(settings.planning.render.inject_init_container);
  EXPECT_EQ(settings.planning.status_check_limit, 7s);
  EXPECT_EQ(error_of([&] { op::apply_environment({{"ENABLE_LOGIN_SHELL", "yes"}}, settings); }),
            R"(ENABLE_LOGIN_SHELL is "yes"; set it to true or false)");
}

TEST(OperatorSettings, ComeFromAConfigFile) {
  const op::Settings settings = op::read_config(R"(
    apiVersion: config.ray.io/v1alpha1
    kind: Configuration
    enableLeaderElection: false
    watchNamespace: a,b
    qps: 2.5
    defaultPodLabels: {team: ml})",
                                                "c.yaml");
  EXPECT_FALSE(settings.leader_election);
  EXPECT_EQ(settings.watch_namespaces, "a,b");
  EXPECT_EQ(settings.qps, 2.5);
  EXPECT_EQ(settings.burst, 1000);
  EXPECT_EQ(settings.planning.render.default_labels.at("team"), "ml");
  EXPECT_EQ(error_of([] { op::read_config("qps: 1\nbursts: 2", "c.yaml"); }),
            "c.yaml:2:1: error: bursts: unknown field; did you mean burst?");
}

TEST(OperatorSettings, RefuseUnknownGatesAndMissingFeatures) {
  op::Settings settings;
  op::apply_feature_gates("RayClusterStatusConditions=true, RayMultiHostIndexing=false", settings);
  EXPECT_FALSE(settings.planning.render.index_labels);
  EXPECT_THAT(error_of([&] { op::apply_feature_gates("Teleport=true", settings); }),
              HasSubstr("there is no gate Teleport"));
  EXPECT_THAT(error_of([&] { op::apply_feature_gates("RayCronJob", settings); }), HasSubstr("as Name=true"));
  EXPECT_THAT(error_of([&] { op::apply_batch_scheduler("vulcano", false, settings); }),
              HasSubstr("there are volcano"));
  EXPECT_THAT(error_of([&] { op::apply_batch_scheduler("yunikorn", true, settings); }),
              HasSubstr("cannot be combined"));
}

}  // namespace
}  // namespace helio::testing
