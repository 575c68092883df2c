#include "remote/reports/evidence.h"

#include <algorithm>
#include <set>

#include "base/encoding.h"
#include "inspect/listing.h"
#include "model/kinds.h"
#include "remote/head.h"
#include "remote/objects.h"
#include "render/install/install.h"
#include "render/labels.h"

namespace helio::remote {
namespace {

using inspect::Evidence;

constexpr size_t kMostPodsWithEvents = 8;
constexpr Duration kTimeForRay = 5s;

Task<> add_listed(kube::Client& client, kube::Selection selection, std::vector<Json>& objects,
                  Strings& gaps) {
  try {
    std::vector<Json> listed = co_await client.list(std::move(selection));
    std::ranges::move(listed, std::back_inserter(objects));
  } catch (const Error& error) {
    if (std::ranges::count(gaps, error.what()) == 0) gaps.emplace_back(error.what());
  }
}

Task<> add_ray_pods(kube::Client& client, kube::Selection selection, WhichPods which, Evidence& evidence) {
  if (which == WhichPods::kAll)
    co_return co_await add_listed(client, selection, evidence.pods, evidence.gaps);
  std::optional<inspect::PodSampler> sampler;
  const auto begin = [&] {
    evidence.pods.clear();
    evidence.lookalikes.clear();
    sampler.emplace(evidence);
  };
  const kube::ListReceiver receiver{.begin = begin, .add = [&](Json pod) { sampler->add(std::move(pod)); }};
  try {
    co_await client.list_into(std::move(selection), "", receiver);
  } catch (const Error& error) {
    begin();
    evidence.gaps.emplace_back(error.what());
  }
}

Task<> add_cluster(kube::Client& client, WhichPods which, Evidence& evidence) {
  const ObjectRef ref = ObjectRef::of(evidence.object);
  const std::string name = inspect::cluster_name_of(evidence.object);
  if (name.empty()) co_return;
  try {
    std::optional<Json> cluster = evidence.object;
    if (ref.kind != model::kRayCluster)
      cluster = co_await client.get(ray_ref(model::kRayCluster, ref.ns, name));
    evidence.cluster = cluster.value_or(Json());
  } catch (const Error& error) {
    evidence.gaps.emplace_back(error.what());
  }
  co_await add_ray_pods(client, kube::outlines_of(ray_pods(ref.ns, name)), which, evidence);
}

/// The objects whose events are worth reading. Of a group's Pods in the same state, one is enough.
Strings uids_worth_events(const Evidence& evidence) {
  std::set<std::string> uids = {ObjectRef::of(evidence.object).uid, ObjectRef::of(evidence.cluster).uid};
  std::set<std::pair<std::string, std::string>> heard;
  for (const JsonView pod : evidence.pods) {
    const std::string state = inspect::pod_state(pod);
    if (state != "Ready" && heard.size() < kMostPodsWithEvents &&
        heard.emplace(pod["metadata"]["labels"][render::label::kGroup].text(), state).second)
      uids.insert(pod["metadata"]["uid"].text());
  }
  uids.erase("");
  return {uids.begin(), uids.end()};
}

Task<> query_head(kube::Client& client, const Evidence& evidence, const StringMap& environment,
                  inspect::RayEvidence& answers) {
  const JsonView object = evidence.object;
  Head head(client, ObjectRef::of(evidence.cluster));
  try {
    const ray::Dashboard reached = co_await head.dashboard(environment);
    ray::DashboardClient dashboard = reached.client();
    const Json status = co_await dashboard.get("/api/cluster_status?format=1");
    answers.cluster_status = JsonView(status)["data"]["clusterStatus"].text();
    if (object["kind"].text() == model::kRayService) answers.serve = co_await dashboard.serve_details();
    if (object["status"]["jobStatus"].exists())
      answers.job = co_await dashboard.get("/api/jobs/" + url_escape(object["status"]["jobId"].text()));
    if (JsonView(answers.job)["status"].text() == "RUNNING" &&
        model::RayCluster::from(evidence.cluster).spec.denies_egress())
      answers.log = co_await dashboard.log_tail(object["status"]["jobId"].text());
    answers.error.clear();
    answers.is_silent = false;
  } catch (const Error& error) {
    answers.is_silent = dynamic_cast<const net::NetworkError*>(&error) != nullptr;
    answers.error = error.what();
  }
}

}  // namespace

Task<Evidence> gather_evidence(kube::Client& client, Json object, WhichPods which) {
  Evidence evidence{.object = std::move(object), .now = os::wall_now()};
  const ObjectRef ref = ObjectRef::of(evidence.object);
  co_await add_cluster(client, which, evidence);
  if (ref.kind == model::kRayJob) {
    const kube::Selection submitters = submitter_pods(ref);
    co_await add_listed(client, submitters, evidence.pods, evidence.gaps);
  }
  if (ref.kind == model::kRayJob &&
      JsonView(evidence.object)["status"]["jobDeploymentStatus"].text() == "Running") {
    // Only the submitter's Job has an event that says why its Pod is refused.
    const kube::Selection events{"v1", "Event", ref.ns, "",
                                 "involvedObject.kind=Job,involvedObject.name=" + ref.name};
    co_await add_listed(client, events, evidence.events, evidence.gaps);
  }
  for (const std::string& uid : uids_worth_events(evidence)) {
    const kube::Selection events{"v1", "Event", ref.ns, "", "involvedObject.uid=" + uid};
    co_await add_listed(client, events, evidence.events, evidence.gaps);
  }
  // Few users may list Leases, so a failure to do so is not reported.
  Strings unreported;
  const kube::Selection leases{"coordination.k8s.io/v1", "Lease", "", "",
                               std::string("metadata.name=") + render::kLeaseName};
  co_await add_listed(client, leases, evidence.operator_leases, unreported);
  std::erase_if(evidence.operator_leases, [&](JsonView lease) {
    const Strings watched = split(lease["metadata"]["annotations"][render::kWatchedNamespaces].text(), ',');
    return !watched.empty() && std::ranges::find(watched, ref.ns) == watched.end();
  });
  co_return evidence;
}

Task<> ask_ray(kube::Client& client, Evidence& evidence, const StringMap& environment) {
  if (evidence.cluster.is_null()) co_return;
  inspect::RayEvidence answers{.error = "the dashboard did not answer within " + format_duration(kTimeForRay),
                               .is_silent = true,
                               .job = {},
                               .log = {},
                               .serve = {},
                               .cluster_status = {}};
  co_await os::race(query_head(client, evidence, environment, answers), os::sleep_for(kTimeForRay));
  evidence.ray = std::move(answers);
}

}  // namespace helio::remote
