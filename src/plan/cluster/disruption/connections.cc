#include <fmt/format.h>

#include "base/encoding.h"
#include "embedded/close_connections_py.h"
#include "model/annotations.h"
#include "plan/cluster/policies.h"
#include "plan/job/running.h"
#include "render/pod/shutdown.h"

namespace helio::plan {
namespace {

using Closed = PodView::Closed;

/// How long a dashboard may fail to answer before the connections are given up.
constexpr Duration kPatience = 30s;

bool is_about_to_go(const PodView* pod) {
  const bool goes = pod->deleting ? pod->is_evicted && pod->is_held : pod->is_worker && pod->drain_until;
  return goes && pod->phase == PodView::Phase::kRunning && pod->closed == Closed::kNothing &&
         (pod->takes_requests || pod->is_head);
}

Json closing_job(const std::string& id, Duration timeout, const Strings& addresses) {
  std::string command = fmt::format("exec \"$(command -v python || command -v python3)\" -c {} {}",
                                    shell_quote(embedded::close_connections_py), timeout / 1s);
  for (const std::string& address : addresses) command += " " + shell_quote(address);
  // The mark keeps it out of the history and of `helio job list`.
  return JsonObject{{"submission_id", id},
                    {"entrypoint", command},
                    {"metadata", JsonObject{{"heliostat.dev/helper", "true"}}}};
}

}  // namespace

void close_kept_connections(ClusterPass& pass) {
  const PodView* head_pod = pass.pods.head();
  if (head_pod == nullptr || !head_pod->is_serving() || head_pod->closed == Closed::kCluster ||
      !render::holds_pods(pass.cluster))
    return;
  const std::optional<Time> retired_at =
      parse_time(lookup(pass.cluster.meta.annotations, annotation::kRetiredAt));
  Pods pods = {head_pod};
  if (!retired_at) {
    pods.insert(pods.end(), pass.pods.workers.begin(), pass.pods.workers.end());
    std::erase_if(pods, std::not_fn(is_about_to_go));
  }
  const std::optional<Head> head =
      pods.empty() ? std::nullopt : reach_head(pass.cluster, pass.pods, pass.inputs.settings);
  if (!head) return;

  Strings addresses;
  Sha1 identity;
  for (const PodView* pod : retired_at ? Pods() : pods) {
    addresses.push_back(pod->ip);
    identity.add(pod->uid);
  }
  const JobQuery query{.head = *head,
                       .job_id = kCloseConnectionsJob + to_hex(identity.digest().substr(0, 6))};
  const JobReport* report = answer_to(query, pass.inputs.answers.job);
  const bool is_silent = report != nullptr && report->answer == JobReport::Answer::kError;
  if ((report != nullptr && (is_final(report->status) || report->write.is_refused())) ||
      (is_silent && retired_at && pass.reached(*retired_at + kPatience))) {
    for (const PodView* pod : pods)
      pass.edit(*pod, "annotations", annotation::kConnectionsClosed, retired_at ? "cluster" : "pod");
    if (report->status != "SUCCEEDED" && !pass.plan.actions.empty())
      pass.plan.actions.back().event = {true, "FailedToCloseConnections",
                                        "Requests on connections that clients keep open may fail: " +
                                            report->message + report->write.message};
  } else if (report != nullptr && report->answer == JobReport::Answer::kUnknownJob) {
    pass.send(SubmitJob{query, closing_job(query.job_id, pass.options.drain_timeout, addresses)}, report, 1s);
  }
  pass.plan.questions.job = query;
}

}  // namespace helio::plan
