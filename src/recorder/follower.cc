#include "recorder/follower.h"

#include "inspect/report.h"
#include "model/annotations.h"
#include "os/log.h"
#include "recorder/objects.h"
#include "remote/reports/evidence.h"

namespace helio::recorder {
namespace {

constexpr Duration kStepPeriod = 10s;
constexpr Duration kDiagnosisPeriod = 30s;
constexpr size_t kMaxStarterBytes = 100;

std::string starter_of(const ObjectMeta& meta) {
  for (const char* key : {annotation::kStartedBy, annotation::kOwner}) {
    const std::string user = lookup(meta.annotations, key);
    if (!user.empty() && (key == std::string_view(annotation::kStartedBy) || meta.controller.kind.empty()))
      return abbreviate(printable(user), kMaxStarterBytes);
  }
  return meta.controller.kind.empty() ? "" : meta.controller.kind + "/" + meta.controller.name;
}

}  // namespace

void Follower::observe(JsonView object) {
  const ObjectMeta meta = ObjectMeta::of(object);
  ref_ = meta.ref;
  created_at_ = meta.created_at;
  generation_ = meta.generation;
  Json kept = object.json();
  object_at(kept, {"metadata"}).erase("managedFields");
  if (!meta.annotations.empty())
    object_at(kept, {"metadata", "annotations"}).erase("kubectl.kubernetes.io/last-applied-configuration");
  text_ = to_json_text(kept);
  text_.shrink_to_fit();
  wake();
}

void Follower::note_gone() {
  is_gone_ = true;
  wake();
}

void Follower::wake() {
  is_woken_ = true;
  changed_.notify();
}

bool Follower::recheck_manifest() {
  if (is_manifest_whole_) return false;
  manifest_generation_ = -1;
  wake();
  return true;
}

Task<> Follower::rest(Duration longest) {
  if (!is_woken_) co_await changed_.wait(os::monotonic_now() + longest);
  is_woken_ = false;
}

Task<> Follower::open() {
  const ObjectRef ns_ref{"v1", "Namespace", "", ref_.ns};
  const std::optional<Json> ns = co_await context.client.get(ns_ref);
  // The object may be from an earlier namespace of this name.
  if (!ns || ObjectMeta::of(*ns).created_at > created_at_) co_return;
  const ObjectMeta meta = ObjectMeta::of(object());
  history::Record fresh{
      .id = id_,
      .scope = scope_of(*ns),
      .kind = ref_.kind,
      .name = ref_.name,
      .object_uid = ref_.uid,
      .labels = meta.labels,
      .started_by = starter_of(meta),
      .owner = abbreviate(printable(lookup(meta.annotations, annotation::kOwner)), kMaxStarterBytes),
      .created_at = created_at_};
  const bool is_wanted = co_await describe(fresh);
  if (!is_wanted) co_return;
  const std::shared_ptr<history::OpenRun> run =
      co_await history::OpenRun::open(context.copy.archive, std::move(fresh));
  co_await run->save();
  run_ = run;
}

Task<> Follower::run() {
  co_await history::keep_trying("open the run of " + ref_.kind + " " + ref_.name,
                                std::bind_front(&Follower::open, this));
  if (is_recording()) co_await os::race(follow(), work());
}

Task<bool> Follower::take_step() {
  if (const int64_t generation = generation_;
      manifest_generation_ < 0 || (follows_edits() && generation != manifest_generation_)) {
    is_manifest_whole_ = co_await store_manifest(context.client, object(), *run_);
    manifest_generation_ = generation;
  }
  const bool goes_on = co_await step();
  if (goes_on) co_await run_->save();
  co_return goes_on;
}

Task<> Follower::follow() {
  // A step that keeps failing must not keep the run of a deleted object open for ever.
  constexpr int kFailuresAfterTheEnd = 60;
  diagnosis_due_ = os::monotonic_now() + kStepPeriod;
  for (int failures = 0; !is_gone_ || failures < kFailuresAfterTheEnd;) {
    try {
      const bool goes_on = co_await take_step();
      if (!goes_on) break;
      failures = 0;
    } catch (const Error& error) {
      if (failures++ == 0)
        log::warn(
            "Cannot record",
            {{"kind", ref_.kind}, {"namespace", ref_.ns}, {"name", ref_.name}, {"error", error.what()}});
    }
    co_await rest(failures > 0 ? 1s : kStepPeriod);
  }
  const Time ended_at = co_await finish();
  co_await history::keep_trying("close the run of " + ref_.kind + " " + ref_.name,
                                std::bind_front(&Follower::close, this, ended_at));
}

Task<> Follower::keep_diagnosis(bool is_well) {
  if (is_well) run_->record.diagnosis = nullptr;
  if (is_well || is_gone_ || os::monotonic_now() < diagnosis_due_) co_return;
  const os::Semaphore::Permit permit = co_await context.diagnoses.acquire();
  // What has been stuck for long is asked about seldom.
  diagnosis_due_ = os::monotonic_now() +
                   std::clamp<Duration>((os::wall_now() - created_at_) / 10, kDiagnosisPeriod, 10min);
  const inspect::Evidence evidence = co_await remote::gather_evidence(context.client, object());
  Json report = inspect::report(evidence);
  object_at(report, {}).erase("details");
  run_->mask->apply_within(value_at(report, {"cause"}));
  if (!is_gone_) run_->record.diagnosis = std::move(report);
}

}  // namespace helio::recorder
