#include "preview/forecast.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/defaults.h"
#include "model/job/job.h"
#include "model/service/service.h"
#include "preview/rehearsal.h"

namespace helio::preview {
namespace {

/// Follows the Pods and clusters that come and go.
class Tally {
 public:
  Tally(const Rehearsal& rehearsal, Forecast& forecast) : rehearsal_(rehearsal), forecast_(forecast) {}

  void note(JsonView object, bool is_new) {
    const ObjectRef ref = ObjectRef::of(object);
    if (ref.kind == model::kRayCluster && is_new && has_cluster_that_serves())
      forecast_.starts_second_cluster = true;
    if (ref.kind != "Pod") return;
    plan::PodView pod = plan::PodView::of(object);
    if (!pod.is_head && !pod.is_worker) return;
    const int64_t gpus = std::llround(pod.asked.gpus);
    forecast_.gpu_change += is_new ? gpus : -gpus;
    forecast_.extra_gpus = std::max(forecast_.extra_gpus, forecast_.gpu_change);
    if (is_new) {
      made_[pod.uid] = pod.group;
    } else if (made_.erase(pod.uid) == 0) {
      gpus_gone_ += gpus;
      gone_.push_back(std::move(pod));
    }
  }

  void conclude() {
    std::map<std::string, int64_t> made;
    for (const auto& [uid, group] : made_) ++made[group];
    for (const plan::PodView& pod : gone_) {
      const bool is_replaced = made[pod.group]-- > 0;
      (is_replaced ? forecast_.restarted : forecast_.removed).push_back(pod.name);
      forecast_.loses_head |= pod.is_head;
      forecast_.loses_work |= pod.is_head && !keeps_work(pod, is_replaced);
    }
    forecast_.added = std::ssize(made_) - std::ssize(forecast_.restarted);
    for (Strings* names : {&forecast_.restarted, &forecast_.removed}) std::ranges::sort(*names);
  }

  [[nodiscard]] int64_t gpus_gone() const { return gpus_gone_; }

 private:
  [[nodiscard]] std::string active_cluster() const {
    return rehearsal_.find(forecast_.ref)["status"]["activeServiceStatus"]["rayClusterName"].text();
  }

  [[nodiscard]] bool has_cluster_that_serves() const {
    return rehearsal_.find({"", std::string(model::kRayCluster), "", active_cluster()}).exists();
  }

  /// A spare has no work, a second cluster takes the requests, and Redis keeps the state of a head.
  [[nodiscard]] bool keeps_work(const plan::PodView& head, bool is_replaced) const {
    if (forecast_.ref.kind == model::kRayClusterPool || forecast_.starts_second_cluster) return true;
    if (has_cluster_that_serves() && active_cluster() != head.cluster) return true;
    const JsonView stored = rehearsal_.find({"", std::string(model::kRayCluster), "", head.cluster});
    if (!is_replaced || !stored.exists()) return false;
    const auto cluster = model::RayCluster::from(stored);
    return head.as_head->is_fault_tolerant &&
           model::is_fault_tolerant(cluster.spec, cluster.meta.annotations) &&
           !cluster.spec.recreates_on_edit();
  }

  const Rehearsal& rehearsal_;
  Forecast& forecast_;
  std::map<std::string, std::string> made_;  ///< The group of each new Pod that is still there, by UID.
  std::vector<plan::PodView> gone_;
  int64_t gpus_gone_ = 0;
};

void add_note(std::string text, Forecast& forecast) {
  if (!text.empty() && std::ranges::count(forecast.notes, text) == 0)
    forecast.notes.push_back(std::move(text));
}

void explain_service(const model::RayService& service, int64_t gpus_before, Forecast& forecast) {
  const auto is_of_serve = [](const FieldChange& change) {
    return change.path.starts_with("spec.serveConfigV2");
  };
  if (!forecast.starts_second_cluster && std::ranges::any_of(forecast.changes, is_of_serve))
    add_note("Serve's applications are updated on the running cluster", forecast);
  if (service.status.conditions.has_reason(model::kUpgradeInProgress, "NoPendingCluster"))
    add_note(service.status.conditions.find(model::kUpgradeInProgress)->message, forecast);
  if (!forecast.starts_second_cluster || !service.spec.cluster.autoscaling) return;
  // The rehearsal has no autoscaler, which would give the new cluster what the old one has, or a step of
  // that.
  const int64_t percent = service.spec.is_incremental() ? service.spec.steps.capacity : 100;
  forecast.extra_gpus = std::max(forecast.extra_gpus, ((gpus_before * percent) + 99) / 100);
  add_note("Ray's autoscaler sizes the new cluster, so its workers and GPUs are estimates", forecast);
}

/// Says why an edit does less than one might think.
void explain(JsonView object, int64_t gpus_gone, Forecast& forecast) {
  if (forecast.ref.kind == model::kRayService) {
    explain_service(model::RayService::from(object), gpus_gone, forecast);
  } else if (forecast.ref.kind == model::kRayJob && model::RayJob::from(object).was_edited_since_it_ran()) {
    add_note(model::kRunsOnce, forecast);
  } else if (forecast.ref.kind == model::kRayCronJob && !forecast.is_new) {
    add_note("Only the jobs that it creates from now on follow the edit", forecast);
  } else if (const JsonView update = object["status"]["conditions"].item_with("type", model::kUpToDate);
             update["status"].text() == "False") {
    add_note(update["message"].text(), forecast);
  }
  if (!forecast.removed.empty() && !forecast.loses_head)
    add_note("Where only some of a group go, idle ones are chosen, so the names and their GPUs may differ",
             forecast);
}

}  // namespace

Forecast forecast(std::vector<Json> objects, const Json& edited, const plan::Settings& settings, Time now) {
  Forecast result{ObjectRef::of(edited)};
  Rehearsal rehearsal(result.ref.ns, std::move(objects), settings, now);
  const JsonView live = rehearsal.find(result.ref);
  result.is_new = !live.exists();
  if (!result.is_new) result.changes = changed_fields(live, edited);
  if (result.has_changes()) {
    if (!live["status"]["pendingServiceStatus"]["rayClusterName"].text().empty())
      add_note("An upgrade is under way, and what is left of it is counted too", result);
    Tally tally(rehearsal, result);
    rehearsal.on_change = std::bind_front(&Tally::note, &tally);
    rehearsal.on_event = [&](const plan::Event& event) {
      if (event.is_warning || event.reason == "KeptGroupSize") add_note(event.message, result);
    };
    rehearsal.apply(edited);
    tally.conclude();
    if (const JsonView after = rehearsal.find(result.ref); after.exists())
      explain(after, tally.gpus_gone(), result);
  }
  result.defaults = model::defaults_in_effect(rehearsal.find(result.ref));
  return result;
}

}  // namespace helio::preview
