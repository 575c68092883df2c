#include "history/holdings.h"

#include <numeric>
#include <random>

#include <fmt/format.h>

#include "base/formats/table.h"
#include "history/copy/ray_state.h"
#include "recorder/meter.h"
#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

double total_since(const std::vector<history::Holding>& holdings, Time start,
                   const std::string& resource = "gpu:h100") {
  double total = 0;
  for (const history::Holding& holding : holdings)
    total += history::Holding::from_json(holding.to_json()).since(start)[resource];
  return total;
}

Json gpu_pod(const std::string& name, Time start, std::optional<Time> end = {}) {
  return yaml(
      fmt::format("{{metadata: {{name: {0}, uid: {0}}}, spec: {{nodeSelector: {{accelerator: h100}}, "
                  "containers: [{{resources: {{limits: {{nvidia.com/gpu: 2}}}}}}]}},"
                  " status: {{startTime: '{1}', phase: {2}, containerStatuses: [{{state: {{terminated: "
                  "{{finishedAt: '{3}'}}}}}}]}}}}",
                  name, format_time(start), end ? "Failed" : "Running", format_time(end.value_or(Time()))));
}

TEST(Meter, CountsFromEachPodsOwnStartToItsOwnEndAlsoAcrossARestart) {
  const Time start = Time(1000h);
  const Json cluster = stored_cluster();
  std::vector<history::Holding> holdings;
  recorder::Meter before;
  before.observe(gpu_pod("a", start));
  before.settle(cluster, {{"a", 1}}, start + 100s, holdings);
  recorder::Meter after;
  after.observe(gpu_pod("a", start));
  after.observe(gpu_pod("b", start + 150s));
  after.settle(cluster, {}, start + 200s, holdings);
  after.observe(gpu_pod("a", start, start + 195s));
  after.forget("b", start + 205s);
  after.settle(cluster, {}, start + 210s, holdings);
  after.settle(cluster, {}, start + 900s, holdings);
  EXPECT_NEAR(total_since(holdings, Time()), 2 * (195 + 55), 0.01);
  EXPECT_NEAR(total_since(holdings, Time(), "idle-gpu"), 100, 0.01);
  EXPECT_NEAR(total_since(holdings, start + 50s), 2 * (145 + 55), 0.01);
}

TEST(Holdings, OfAnAutoscaledClusterStayFewAndRightForEachPeriod) {
  std::mt19937 dice(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed): it must replay
  constexpr Duration kStep = 10min;
  std::vector<history::Holding> holdings;
  std::vector<double> amounts;
  Time now = Time(24h * 1000);
  for (double gpus = 8; std::ssize(amounts) < 60 * 24h / kStep; now += kStep) {
    if (dice() % 6 == 0) gpus = static_cast<double>(dice() % 16);
    amounts.push_back(gpus * (kStep / 1s));
    history::add_holding(holdings, {now, now + kStep, "", "", {{"gpu:h100", amounts.back()}}});
  }
  EXPECT_LE(holdings.size(), 128);
  for (const int days : {1, 7, 30, 60}) {
    const double exact = std::accumulate(amounts.end() - (days * 24h / kStep), amounts.end(), 0.0);
    EXPECT_NEAR(total_since(holdings, now - (days * 24h)), exact, exact / 100) << days;
  }
}

TEST(Holdings, EndWithWhatIsIdleNowAndStayFewWhileIdlenessWavers) {
  std::vector<history::Holding> holdings;
  Time now = Time(24h * 1000);
  for (int sample = 0; sample < 360; ++sample, now += 10s) {
    const double idle = sample % 3;
    history::add_holding(holdings, {now, now + 10s, "", "", {{"gpu:h100", 20}, {"idle-gpu", idle * 10}}});
    EXPECT_EQ(total_since(holdings, now, "idle-gpu"), idle * 10);
  }
  EXPECT_LE(holdings.size(), 6);
}

TEST(IdleGpus, AreThoseThatComputeNothingOrElseThoseThatRayHasNotAllocated) {
  const Json summary = yaml(R"(data:
      nodeLogicalResources: {n1: "1.0/4.0 CPU\n2.0/2.0 GPU", n2: "0.5/2.0 GPU"}
      summary:
      - {ip: a, cpu: 1, raylet: {state: ALIVE, nodeId: n1}, gpus: [{utilizationGpu: 0}, {utilizationGpu: 40}]}
      - {ip: b, cpu: 1, raylet: {state: ALIVE, nodeId: n2}}
      - {ip: c, cpu: 1, raylet: {state: ALIVE, nodeId: n3}})");
  std::vector<history::NodeFacts> nodes;
  for (const char* name : {"a", "b", "c"}) nodes.push_back({name, name, false, yaml("gpus: 2")});
  EXPECT_EQ(history::read_usage(summary, nodes, Time()).idle_gpus,
            (std::map<std::string, double>{{"a", 1}, {"b", 1.5}}));
}

TEST(Csv, HasNoFormulas) {
  EXPECT_EQ(csv_line({"=1+1", "+a", "-b", "@c", " =d", "\t=e", "ada@example.com", "1.5", ""}),
            "'=1+1,'+a,'-b,'@c,' =d,\\x09=e,ada@example.com,1.5,\r\n");
  EXPECT_EQ(csv_line({"a,=b", "a;=b", "\"=c"}), "\"a,=b\",\"a;'=b\",\"'\"\"=c\"\r\n");
}

}  // namespace
}  // namespace helio::testing
