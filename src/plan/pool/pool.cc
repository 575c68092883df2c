#include "plan/pool/pool.h"

#include <algorithm>

#include <fmt/core.h>

#include "model/kinds.h"
#include "plan/core/admission.h"
#include "plan/core/own_object.h"
#include "plan/core/owned_resources.h"
#include "render/names.h"
#include "render/pool.h"

namespace helio::plan {
namespace {

class PoolPass {
 public:
  PoolPass(const model::RayClusterPool& pool, const Inputs& inputs)
      : pool_(pool),
        inputs_(inputs),
        spares_(inputs.observed.clusters_controlled_by(pool.meta.ref)),
        status_(pool.status) {
    std::erase_if(spares_, [](const model::RayCluster& spare) { return spare.meta.deleting; });
    status_.size = std::ssize(spares_);
    status_.ready = std::ranges::count_if(spares_, std::bind_front(&PoolPass::is_ready, this));
    status_.observed_generation = pool.meta.generation;
  }

  Plan make(const Problems& problems) && {
    if (status_.observed_generation != pool_.status.observed_generation) add_warning_event(problems, plan_);
    if (problems.has_errors()) {
      const Event event = refusal_event(model::kRayClusterPool, problems);
      report(false, "InvalidSpec", event.message);
      if (status_ != pool_.status) plan_.events.push_back(event);
    } else if (const std::string& scheduler = inputs_.settings.render.batch_scheduler; !scheduler.empty()) {
      trim_to(0);
      report(false, "BatchScheduler",
             fmt::format("Jobs under {} claim no clusters, so none are kept", scheduler));
    } else {
      trim_to(pool_.size);
      refill();
      report_progress();
    }
    if (status_ != pool_.status) plan_.status = status_.to_json();
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool is_ready(const model::RayCluster& spare) const {
    return is_claimable(spare, pool_, inputs_);
  }

  /// Empty if it is not. One that is still starting stays however long that takes: another would fare no
  /// better.
  [[nodiscard]] std::string why_unfit(const model::RayCluster& spare) const {
    const model::Condition* warmed_up = spare.status.conditions.find(model::kWarmedUp);
    if (!render::is_up_to_date(spare, pool_)) return "it differs from the template";
    if (warmed_up == nullptr || is_ready(spare)) return "";
    return warmed_up->status == "True" ? "it is no longer healthy" : warmed_up->message;
  }

  /// By its version, so that one which a job has just claimed is left alone.
  void remove(const model::RayCluster& spare, const std::string& why) {
    if (plan_.actions.size() >= kMaxActionsPerPass) return;
    plan_.actions.push_back(
        {.request = Delete{spare.meta.ref, spare.meta.resource_version},
         .subject = "RayCluster",
         .sequence = spare.meta.ref.name,
         .why = why,
         .slot = fmt::format("{}/{}/{}", status_.size, status_.ready, plan_.actions.size())});
  }

  /// A spare must be unused. One that a job has selected is marked as out of date, and goes after that job.
  bool set_aside_if_selected(const model::RayCluster& spare) {
    if (inputs_.observed.unfinished_job_on(spare.meta.ref).empty()) return false;
    if (render::is_up_to_date(spare, pool_)) {
      plan_.actions.push_back(
          {guarded_patch(spare.meta, {"metadata", "annotations", render::kPoolTemplate}, "used"),
           "RayCluster", spare.meta.ref.name, "a job has selected it"});
    }
    keep_earlier(plan_.wake_at, inputs_.now + kLookAgainAfter);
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

  /// A cluster that starts beside a job that starts takes its CPUs and its image pulls.
  void refill() {
    const int64_t missing = pool_.size - std::ssize(spares_);
    if (!status_.refill_time && status_.size < pool_.status.size)
      status_.refill_time = std::chrono::floor<std::chrono::seconds>(inputs_.now + pool_.refill_delay);
    if (missing > 0 && status_.refill_time && !plan_.reached(*status_.refill_time, inputs_.now)) return;
    status_.refill_time.reset();
    for (int64_t number = 0; number < missing && plan_.actions.size() < kMaxActionsPerPass; ++number) {
      const std::string suffix = render::name_suffix(fmt::format("{}/{}", inputs_.entropy, number));
      plan_.actions.push_back({Create{render::spare_cluster(pool_, suffix)}, "RayCluster"});
    }
  }

  void report_progress() {
    const auto slow = std::ranges::find_if_not(spares_, std::bind_front(&PoolPass::is_ready, this));
    if (!inputs_.refusals.empty()) {
      report(false, "Refused", refusal_text(inputs_));
    } else if (slow != spares_.end()) {
      const bool is_up = slow->status.conditions.is_true(model::kReady);
      report(false, "Starting",
             fmt::format("RayCluster {}: {}", slow->meta.ref.name,
                         is_up ? "Warming up" : why_not_ready(slow->status)));
    } else {
      const bool is_full = std::ssize(spares_) == pool_.size;
      report(is_full, is_full ? "Full" : "Refilling", "");
    }
  }

  void report(bool is_full, std::string reason, std::string_view message) {
    status_.conditions.set(model::kReady, is_full, std::move(reason), message, inputs_.now);
  }

  const model::RayClusterPool& pool_;
  const Inputs& inputs_;
  std::vector<model::RayCluster> spares_;
  model::PoolStatus status_;
  Plan plan_;
};

}  // namespace

bool is_claimable(const model::RayCluster& spare, const model::RayClusterPool& pool, const Inputs& inputs) {
  const model::Conditions& conditions = spare.status.conditions;
  return !spare.meta.deleting && conditions.is_true(model::kWarmedUp) && conditions.is_true(model::kReady) &&
         render::is_up_to_date(spare, pool) && inputs.observed.unfinished_job_on(spare.meta.ref).empty();
}

Plan plan_pool(JsonView object, const Inputs& inputs) {
  const auto pool = model::RayClusterPool::from(object);
  // Its spares are the garbage collector's to remove.
  if (pool.meta.deleting) return {};
  return PoolPass(pool, inputs).make(review(object, inputs.settings));
}

}  // namespace helio::plan
