#include "console/fleet/row.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/schedule/cron.h"
#include "inspect/diagnosis.h"
#include "inspect/listing.h"
#include "model/annotations.h"
#include "model/cron_job/cron_job.h"
#include "model/kinds.h"
#include "model/pool/pool.h"
#include "plan/core/observed.h"

namespace helio::console {
namespace {

using Outlook = inspect::Diagnosis::Outlook;

constexpr std::array<std::string_view, 8> kStates = {"running",   "waiting", "stuck",   "suspended",
                                                     "succeeded", "failed",  "stopped", "ended"};
constexpr size_t kMaxRowTextBytes = 300;

State state_of(const inspect::Diagnosis& diagnosis) {
  if (diagnosis.outlook == Outlook::kWell)
    return diagnosis.reason == "Complete" ? State::kSucceeded : State::kRunning;
  if (diagnosis.outlook == Outlook::kWaiting)
    return diagnosis.reason == "Suspended" ? State::kSuspended : State::kWaiting;
  if (diagnosis.outlook == Outlook::kStuck) return State::kStuck;
  return diagnosis.reason == "Stopped" ? State::kStopped : State::kFailed;
}

void add_pods(const inspect::Evidence& evidence, Row& row) {
  if (evidence.cluster.is_null()) return;
  const auto cluster = model::RayCluster::from(evidence.cluster);
  int64_t ready = 0;
  for (const JsonView pod : evidence.pods) {
    const plan::PodView view = plan::PodView::of(pod);
    if (!view.is_head && !view.is_worker) continue;
    ready += inspect::pod_state(pod) == "Ready" ? 1 : 0;
    if (!is_one_of(pod["status"]["phase"].text(), {"Succeeded", "Failed"}))
      (view.node.empty() ? row.waiting_gpus : row.gpus) += view.asked.gpus;
  }
  row.details["pods"] = JsonObject{
      {"ready", ready}, {"total", cluster.spec.suspended ? 0 : 1 + cluster.spec.desired_worker_pods()}};
  if (cluster.status.conditions.is_true(model::kIdle) && !cluster.spec.suspended)
    row.idle_since = cluster.status.conditions.find(model::kIdle)->since();
}

void add_what_its_kind_has(JsonView object, Time now, Row& row) {
  const JsonView spec = object["spec"];
  if (row.kind == model::kRayJob) {
    row.entrypoint = spec["entrypoint"].text();
    row.ended_at = parse_time(object["status"]["endTime"].text());
  } else if (row.kind == model::kRayCronJob) {
    row.entrypoint =
        spec["jobTemplate"]["spec"]["entrypoint"].text_or(spec["jobTemplate"]["entrypoint"].text());
    row.details["schedule"] = spec["schedule"].text();
    for (const Time tick : next_ticks(object, now, 1)) row.details["nextTick"] = format_time(tick);
  } else if (row.kind == model::kRayClusterPool) {
    const auto pool = model::RayClusterPool::from(object);
    row.details["spares"] = JsonObject{{"ready", pool.status.ready}, {"total", pool.size}};
  }
  row.entrypoint = abbreviate(row.entrypoint, kMaxRowTextBytes);
}

}  // namespace

State state_named(std::string_view word) {
  const auto* found = std::ranges::find(kStates, word);
  if (found == kStates.end()) throw Error("{:?} is not a state", abbreviate(word, 100));
  return static_cast<State>(found - kStates.begin());
}

State state_of(history::Outcome outcome) {
  constexpr std::array kByOutcome = {State::kRunning, State::kSucceeded, State::kFailed,
                                     State::kStopped, State::kEnded,     State::kFailed};
  return kByOutcome.at(static_cast<size_t>(outcome));
}

std::vector<Time> next_ticks(JsonView cron_job, Time now, size_t count) try {
  const auto cron = model::RayCronJob::from(cron_job);
  const std::optional<TimeZone> zone = TimeZone::find(cron.time_zone.value_or("UTC"));
  std::vector<Time> ticks;
  if (cron.suspended || !zone) return ticks;
  const CronSchedule schedule = CronSchedule::parse(cron.schedule);
  // A period, as in "@every 90m", counts from the last tick.
  const Time served = cron.status.last_schedule_time.value_or(cron.meta.created_at);
  std::optional<Time> tick = schedule.last_after(served, now, *zone).value_or(served);
  while (ticks.size() < count) {
    tick = schedule.first_after(*tick, *zone);
    if (!tick) break;
    ticks.push_back(*tick);
  }
  return ticks;
} catch (const Error&) {
  return {};
}

Row Row::of(const inspect::Evidence& evidence) {
  const ObjectMeta meta = ObjectMeta::of(evidence.object);
  const inspect::Diagnosis diagnosis = inspect::diagnose(evidence);
  Row row{.kind = meta.ref.kind,
          .ns = meta.ref.ns,
          .name = meta.ref.name,
          .uid = meta.ref.uid,
          .run_uid = history::job_uid_of(evidence.object),
          .state = state_of(diagnosis),
          .cause = abbreviate(diagnosis.cause, kMaxRowTextBytes),
          .owner = abbreviate(lookup(meta.annotations, annotation::kOwner), kMaxRowTextBytes),
          .created_at = meta.created_at,
          .cluster = inspect::cluster_name_of(evidence.object),
          .details = {{"reason", diagnosis.reason}}};
  if (model::find_kind(meta.controller.kind) != nullptr) row.parent = meta.controller;
  add_pods(evidence, row);
  add_what_its_kind_has(evidence.object, evidence.now, row);
  return row;
}

Row Row::of(const history::Record& run) {
  const JsonView diagnosis = run.diagnosis;
  const std::string outlook = run.ended_at ? "" : diagnosis["outlook"].text();
  return {.kind = run.kind,
          .ns = run.ns(),
          .name = run.name,
          .run_uid = run.object_uid,
          .state = is_one_of(outlook, {"stuck", "waiting"}) ? state_named(outlook) : state_of(run.outcome),
          .cause = abbreviate(diagnosis["cause"].text(), kMaxRowTextBytes),
          .owner = run.whose(),
          .entrypoint = run.entrypoint,
          .created_at = run.created_at,
          .ended_at = run.ended_at,
          .details = {{"run", run.id}, {"attempt", run.attempt}, {"reason", diagnosis["reason"].text()}}};
}

Json Row::to_json() const {
  JsonObject json = details;
  const StringMap texts = {{"kind", kind},
                           {"namespace", ns},
                           {"name", name},
                           {"uid", uid},
                           {"cause", cause},
                           {"owner", owner},
                           {"entrypoint", entrypoint},
                           {"createdAt", format_micro_time(created_at)}};
  for (const auto& [key, text] : texts) {
    if (!text.empty()) json[key] = text;
  }
  json["state"] = kStates.at(static_cast<size_t>(state));
  if (ended_at) json["endedAt"] = format_micro_time(*ended_at);
  if (!parent.name.empty()) json["parent"] = JsonObject{{"kind", parent.kind}, {"name", parent.name}};
  if (gpus + waiting_gpus > 0) json["gpus"] = gpus + waiting_gpus;
  return json;
}

}  // namespace helio::console
