#include "operator/reconciler.h"

#include <algorithm>

#include <boost/system/system_error.hpp>

namespace helio::op {
namespace {

/// Whether to skip an object's first status write, because this pass's creations have already outdated it.
bool is_overtaken(JsonView object, const plan::Plan& plan) {
  const auto creates = [](const plan::Action& action) {
    return std::holds_alternative<plan::Create>(action.request);
  };
  return !object["status"].exists() && plan.actions.size() < plan::kMaxAdditionsPerGroup &&
         std::ranges::any_of(plan.actions, creates);
}

}  // namespace

Reconciler::Reconciler(const Settings& settings, Ports ports, std::function<void()> on_work)
    : settings_(settings),
      ports_(std::move(ports)),
      on_work_(std::move(on_work)),
      caches_(split(settings.watch_namespaces, ','),
              [this](const kube::WorkKey& key, bool only_status) {
                // Writing a failure to the status must not cut short the back-off after that failure.
                if (!only_status || !queue_.is_failing(key)) wake(key);
              }),
      ray_(ports_, [this](const kube::WorkKey& key) { wake(key); }),
      executor_(ports_, caches_, ray_) {}

void Reconciler::wake(const kube::WorkKey& key) {
  queue_.add(key);
  on_work_();
}

Task<bool> Reconciler::reconcile(kube::WorkKey key) {
  bool succeeded = false;
  try {
    succeeded = co_await run_pass(key);
  } catch (const boost::system::system_error&) {
    throw;  // Cancelled.
  } catch (const std::exception& error) {
    // An error in one object must not stop the others.
    const auto* refusal = dynamic_cast<const kube::ApiError*>(&error);
    const bool routine = refusal != nullptr && (refusal->is_conflict() || refusal->is_not_found());
    log::write(routine ? log::Level::kDebug : log::Level::kError, "Pass failed",
               about(key, "error", error.what()));
  }
  if (succeeded) {
    queue_.succeeded(key);
  } else {
    queue_.failed(key, ports_.monotonic_now());
  }
  on_work_();
  co_return succeeded;
}

Task<bool> Reconciler::run_pass(const kube::WorkKey& key) {
  const std::optional<Instant> not_before = co_await executor_.settle_doubts(key);
  if (not_before) {
    queue_.add_at(key, *not_before);
    co_return false;
  }
  co_await executor_.refresh_foreign(key);
  const plan::StoredObject* stored = caches_.find(key.kind, key.ns, key.name);
  if (stored == nullptr) {
    executor_.forget(key);
    ray_.follow(key, {});
    queue_.forget(key);
    co_return true;
  }
  const Json object = stored->parse();
  const Owner owner{key, ObjectMeta::of(object)};
  // A second plan must see the same answers, although the first may have dropped their questions.
  const RayPoller::Snapshot heard = ray_.snapshot(key);
  plan::Plan plan = make_plan(key, object, heard.answers, {});
  ray_.follow(key, plan.questions);
  schedule_next_pass(key, plan);

  const Executor::Outcome outcome = co_await executor_.perform(owner, plan.actions);
  if (outcome.retry_at) queue_.add_at(key, *outcome.retry_at);
  if (outcome.changed_owner || (outcome.failed && outcome.refusals.empty())) co_return !outcome.failed;
  if (outcome.failed) plan = make_plan(key, object, heard.answers, outcome.refusals);
  if (!outcome.failed && is_overtaken(object, plan)) {
    queue_.add(key);
    co_return true;
  }
  if (plan.status) {
    const bool is_written =
        co_await executor_.write_status(owner, std::move(*plan.status), JsonView(object)["status"]);
    if (!is_written) co_return false;
    // The next phase starts from the status just written.
    if (!outcome.failed) queue_.add(key);
  }
  for (const plan::Event& event : plan.events) executor_.announce(owner, event);
  for (const plan::Increment& increment : plan.increments) ports_.count(increment);
  if (!plan.waiting_for.empty()) log::debug("Waiting", about(key, "for", plan.waiting_for));
  co_return !outcome.failed;
}

plan::Plan Reconciler::make_plan(const kube::WorkKey& key, const Json& object, const plan::Answers& answers,
                                 const std::vector<plan::Refusal>& refusals) const {
  const plan::Inputs inputs{.observed = caches_,
                            .settings = settings_.planning,
                            .now = ports_.wall_now(),
                            .entropy = ports_.entropy(),
                            .answers = answers,
                            .refusals = refusals};
  return plan::find_controller(key.kind)->plan(object, inputs);
}

void Reconciler::schedule_next_pass(const kube::WorkKey& key, const plan::Plan& plan) {
  // Add up to 10% of jitter, by name, so that objects loaded together do not resync together.
  constexpr size_t kSpread = 1000;
  const double jitter = static_cast<double>(std::hash<std::string>()(key.name) % kSpread) / kSpread / 10;
  Duration delay = scale(plan::find_controller(key.kind)->resync.value_or(settings_.resync), 1 + jitter);
  if (plan.wake_at) delay = std::min(delay, *plan.wake_at - ports_.wall_now());
  queue_.add_at(key, ports_.monotonic_now() + delay);
}

}  // namespace helio::op
