#include "remote/reports/load.h"

#include "history/pod_amounts.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "os/semaphore.h"
#include "plan/core/observed.h"
#include "ray/usage.h"
#include "remote/head.h"
#include "remote/objects.h"

namespace helio::remote {
namespace {

constexpr Duration kTimeForLoad = 10s;

Task<> ask_head(kube::Client& client, const StringMap& environment, Load& load) {
  Head head(client, load.cluster);
  try {
    const ray::Dashboard reached = co_await head.dashboard(environment);
    ray::DashboardClient dashboard = reached.client();
    const Json summary = co_await dashboard.get("/nodes?view=summary");
    const history::UsageSample sample = history::read_usage(summary, load.nodes, os::wall_now());
    const auto used = [&](const char* resource) {
      return JsonView(sample.total)[resource]["used"].number().value_or(0);
    };
    if (!sample.total.is_null()) load.used = {used("cpu"), used("memory"), used("gpus")};
    const ray::Usage usage = co_await ray::find_usage(dashboard);
    const Time last_use = std::max(load.head_start, usage.last_job_end.value_or(Time()));
    load.idle_for = usage.user.empty() ? std::max(os::wall_now() - last_use, 1ms) : 0ms;
    load.error = load.used ? "" : "its nodes have not reported yet";
  } catch (const Error& error) {
    load.error = error.what();
  }
}

Task<> measure(kube::Client& client, const StringMap& environment, os::Semaphore& turns, Load& load) {
  const os::Semaphore::Permit permit = co_await turns.acquire();
  load.error = "its dashboard did not answer within " + format_duration(kTimeForLoad);
  co_await os::race(ask_head(client, environment, load), os::sleep_for(kTimeForLoad));
}

void add_pod(JsonView pod, Load& load) {
  const plan::PodView view = plan::PodView::of(pod);
  if (view.node.empty() || is_one_of(pod["status"]["phase"].text(), {"Succeeded", "Failed"})) return;
  const render::Totals& totals = view.asked;
  load.asked += totals;
  load.nodes.push_back({view.name, view.ip, view.is_head,
                        JsonObject{{"cpu", totals.cpus}, {"memory", totals.memory}, {"gpus", totals.gpus}}});
  if (view.is_head) load.head_start = view.created_at;
}

}  // namespace

Task<std::vector<Load>> measure_loads(kube::Client& client, std::string ns, const StringMap& environment) {
  constexpr size_t kAtOnce = 16;
  std::map<std::string, Load> by_uid;
  const kube::ListReceiver clusters{.begin = [&] { by_uid.clear(); },
                                    .add =
                                        [&](const Json& cluster) {
                                          const ObjectMeta meta = ObjectMeta::of(cluster);
                                          by_uid[meta.ref.uid] = {
                                              meta.ref, history::workload_of(cluster),
                                              lookup(meta.annotations, annotation::kOwner)};
                                        }};
  co_await client.list_into(all_of_kind(model::kRayCluster, ns), "", clusters);
  const std::map<std::string, Load> without_pods = by_uid;
  const kube::ListReceiver pods{.begin = [&] { by_uid = without_pods; },
                                .add =
                                    [&](const Json& pod) {
                                      if (const auto load = by_uid.find(ControllerRef::of(pod).uid);
                                          load != by_uid.end())
                                        add_pod(pod, load->second);
                                    }};
  co_await client.list_into(kube::outlines_of(ray_pods(ns, "")), "", pods);

  std::vector<Load> loads;
  for (auto& one : by_uid) {
    if (!one.second.nodes.empty()) loads.push_back(std::move(one.second));
  }
  os::Semaphore turns(kAtOnce);
  std::vector<Task<>> tasks;
  tasks.reserve(loads.size());
  for (Load& load : loads) tasks.push_back(measure(client, environment, turns, load));
  co_await os::all(std::move(tasks));
  co_return loads;
}

Task<Load> measure_load(kube::Client& client, ObjectRef cluster, const StringMap& environment) {
  Load load{std::move(cluster), "", ""};
  const kube::ListReceiver pods{.begin = [&load, empty = load] { load = empty; },
                                .add = [&](const Json& pod) { add_pod(pod, load); }};
  co_await client.list_into(kube::outlines_of(ray_pods(load.cluster.ns, load.cluster.name)), "", pods);
  os::Semaphore turn(1);
  co_await measure(client, environment, turn, load);
  co_return load;
}

}  // namespace helio::remote
