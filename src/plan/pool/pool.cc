#include "plan/pool/pool.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/kinds.h"
#include "plan/cluster/lookup.h"
#include "plan/core/own_object.h"
#include "plan/core/owned_resources.h"
#include "plan/core/pass.h"
#include "plan/job/lookup.h"
#include "render/names.h"
#include "render/pool.h"

namespace helio::plan {
namespace {

class PoolPass : public Pass<model::RayClusterPool> {
 public:
  using Pass::Pass;

  void decide() {
    std::erase_if(spares_, [](const model::RayCluster& spare) { return spare.meta.deleting; });
    status.size = std::ssize(spares_);
    status.ready = std::ranges::count_if(spares_, std::bind_front(&PoolPass::is_ready, this));
    status.observed_generation = object.meta.generation;
    if (const auto refusal = validate(status.observed_generation != object.status.observed_generation)) {
      report(false, "InvalidSpec", refusal->message);
      if (status_changed()) plan.events.push_back(*refusal);
    } else if (const std::string& scheduler = inputs.settings.render.batch_scheduler; !scheduler.empty()) {
      trim_to(0);
      report(false, "BatchScheduler",
             fmt::format("Jobs under {} claim no clusters, so none are kept", scheduler));
    } else {
      trim_to(object.size);
      refill();
      report_progress();
    }
  }

 private:
  [[nodiscard]] bool is_ready(const model::RayCluster& spare) const {
    return is_claimable(spare, object, inputs);
  }

  /// Why a spare must be replaced; empty if it may stay. A slow starter stays, as a new one would be as slow.
  [[nodiscard]] std::string why_unfit(const model::RayCluster& spare) const {
    const model::Condition* warmed_up = spare.status.conditions.find(model::kWarmedUp);
    if (!render::is_up_to_date(spare, object)) return "it differs from the template";
    if (warmed_up == nullptr || is_ready(spare)) return "";
    return warmed_up->status == "True" ? "it is no longer healthy" : warmed_up->message;
  }

  /// Deletes by resourceVersion, so that a spare which a job has just claimed is left alone.
  void remove(const model::RayCluster& spare, const std::string& why) {
    if (plan.actions.size() >= kMaxActionsPerPass) return;
    plan.actions.push_back({.request = Delete{spare.meta.ref, spare.meta.resource_version},
                            .subject = "RayCluster",
                            .sequence = spare.meta.ref.name,
                            .why = why,
                            .slot = fmt::format("{}/{}/{}", status.size, status.ready, plan.actions.size())});
  }

  /// A spare must be unused, so one that a job has selected is marked outdated and deleted after that job.
  bool set_aside_if_selected(const model::RayCluster& spare) {
    if (unfinished_job_on(inputs.observed, spare.meta.ref).empty()) return false;
    if (render::is_up_to_date(spare, object)) {
      plan.actions.push_back(
          {guarded_patch(spare.meta, {"metadata", "annotations", annotation::kPoolTemplate}, "used"),
           "RayCluster", spare.meta.ref.name, "a job has selected it"});
    }
    look_again_soon();
    return true;
  }

  void trim_to(int64_t size) {
    std::erase_if(spares_, [&](const model::RayCluster& spare) {
      if (set_aside_if_selected(spare)) return true;
      const std::string why = why_unfit(spare);
      if (!why.empty()) remove(spare, why);
      return !why.empty();
    });
    std::ranges::stable_sort(spares_, {}, [&](const model::RayCluster& spare) {
      return std::pair(!is_ready(spare), spare.meta.created_at);
    });
    for (; std::ssize(spares_) > size; spares_.pop_back())
      remove(spares_.back(), "the pool has more than it is to keep");
  }

  /// Replaces claimed spares after a delay, so that they do not compete with the job for CPU and image pulls.
  void refill() {
    const int64_t missing = object.size - std::ssize(spares_);
    if (!status.refill_time && status.size < object.status.size)
      status.refill_time = std::chrono::floor<std::chrono::seconds>(inputs.now + object.refill_delay);
    if (missing > 0 && status.refill_time && !reached(*status.refill_time)) return;
    status.refill_time.reset();
    for (int64_t number = 0; number < missing && plan.actions.size() < kMaxActionsPerPass; ++number) {
      const std::string suffix = render::name_suffix(fmt::format("{}/{}", inputs.entropy, number));
      plan.actions.push_back({Create{render::spare_cluster(object, suffix)}, "RayCluster"});
    }
  }

  void report_progress() {
    const auto slow = std::ranges::find_if_not(spares_, std::bind_front(&PoolPass::is_ready, this));
    if (!inputs.refusals.empty()) {
      report(false, "Refused", refusal_text(inputs));
    } else if (slow != spares_.end()) {
      const bool is_up = slow->status.conditions.is_true(model::kReady);
      report(false, "Starting",
             fmt::format("RayCluster {}: {}", slow->meta.ref.name,
                         is_up ? "Warming up" : why_not_ready(slow->status)));
    } else {
      const bool is_full = std::ssize(spares_) == object.size;
      report(is_full, is_full ? "Full" : "Refilling", "");
    }
  }

  void report(bool is_full, std::string reason, std::string_view message) {
    const bool is_stalled = is_one_of(reason, {"InvalidSpec", "BatchScheduler"});
    status.conditions.set(model::kReady, is_full, std::move(reason), message, inputs.now);
    status.conditions.set_from(model::kStalled, is_stalled ? status.conditions.find(model::kReady) : nullptr,
                               inputs.now);
  }

  std::vector<model::RayCluster> spares_ = clusters_controlled_by(inputs.observed, object.meta.ref);
};

/// Wakes the pool when one of its spares changes or is claimed, or when a job selects one.
void on_object(const Change<StoredObject>& change, const Observed& observed, const Wake& wake) {
  const StoredObject* selected =
      observed.find(model::kRayCluster, change.ns, cluster_with_changed_use(change));
  for (const StoredObject* one : {change.before, change.after, selected}) {
    if (one != nullptr && one->controller.kind == model::kRayClusterPool) wake(one->controller.name);
  }
}

}  // namespace

bool is_claimable(const model::RayCluster& spare, const model::RayClusterPool& pool, const Inputs& inputs) {
  const model::Conditions& conditions = spare.status.conditions;
  return !spare.meta.deleting && conditions.is_true(model::kWarmedUp) && conditions.is_true(model::kReady) &&
         render::is_up_to_date(spare, pool) && unfinished_job_on(inputs.observed, spare.meta.ref).empty();
}

Plan plan_pool(JsonView object, const Inputs& inputs) {
  return run_pass<PoolPass>(object, inputs, [](PoolPass& pass) { pass.decide(); });
}

const Controller& pool_controller() {
  static const Controller controller{
      .kind = model::pool_kind(), .plan = plan_pool, .on_object = on_object, .counter_label = "pool"};
  return controller;
}

}  // namespace helio::plan
