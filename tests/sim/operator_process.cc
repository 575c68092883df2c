#include "sim/operator_process.h"

#include "net/http.h"
#include "os/event_loop.h"

namespace helio::testing {

OperatorProcess::OperatorProcess(Stage& stage)
    : stage_(stage),
      reconciler_(stage.settings,
                  {.api = *this,
                   .ray = *this,
                   .record = [](const kube::Occurrence&) {},
                   .monotonic_now = [&stage] { return stage.instant(); },
                   .wall_now = [&stage] { return stage.server.now; },
                   .entropy = [&stage] { return std::to_string(stage.dice.below(SIZE_MAX)); }},
                  [] {}) {
  reconciler_.caches().add_feeds_for(stage.settings.planning.render);
  delivered_.resize(reconciler_.caches().feeds().size());
  for (size_t feed = 0; feed < delivered_.size(); ++feed) relist(feed);
}

void OperatorProcess::relist(size_t feed) {
  const auto& [selection, cache, is_optional] = reconciler_.caches().feeds()[feed];
  cache->begin_list();
  for (const auto* last : stage_.server.living(selection.kind)) {
    if (op::Caches::selects(selection, last->object)) cache->add_listed(last->object);
  }
  delivered_[feed] = stage_.server.history().size();
  cache->end_list(std::to_string(delivered_[feed]));
}

void OperatorProcess::relist_one_feed() { relist(stage_.dice.below(delivered_.size())); }

size_t OperatorProcess::next_stop(size_t feed, bool all) {
  const size_t behind = stage_.server.history().size() - delivered_[feed];
  if (stage_.faults && stage_.is_blind_to_pods && reconciler_.caches().feeds()[feed].selection.kind == "Pod")
    return delivered_[feed] + std::min<size_t>(behind, fault(30) ? 1 : 0);
  return delivered_[feed] + (all ? behind : stage_.dice.below(behind + 1));
}

bool OperatorProcess::was_selected_before(size_t change, const kube::Selection& selection) const {
  const auto& history = stage_.server.history();
  for (size_t earlier = change; earlier-- > 0;) {
    if (history[earlier].meta.ref.uid == history[change].meta.ref.uid)
      return op::Caches::selects(selection, history[earlier].object);
  }
  return false;
}

bool OperatorProcess::deliver_events(bool all) {
  const auto& history = stage_.server.history();
  bool any = false;
  for (size_t feed = 0; feed < delivered_.size(); ++feed) {
    if (!all && !stage_.dice.percent(30)) continue;
    const auto& [selection, cache, is_optional] = reconciler_.caches().feeds()[feed];
    size_t& next = delivered_[feed];
    for (const size_t end = next_stop(feed, all); next < end; ++next) {
      if (history[next].meta.ref.kind != selection.kind) continue;
      const bool is_selected = op::Caches::selects(selection, history[next].object);
      if (!is_selected && !was_selected_before(next, selection)) continue;
      any = true;
      // A watch reports an object that loses the selected label as deleted.
      if (history[next].deleted || !is_selected) {
        cache->deleted(history[next].object);
      } else {
        cache->changed(history[next].object);
      }
    }
  }
  return any;
}

bool OperatorProcess::run_one_pass() {
  const auto key = reconciler_.queue().take(stage_.instant());
  if (key) os::block_on(reconciler_.reconcile(*key));
  return key.has_value();
}

std::optional<Time> OperatorProcess::next_timer() {
  const auto timer = reconciler_.queue().next_timer();
  return timer ? std::optional(Time(timer->time_since_epoch())) : std::nullopt;
}

template <class Reply>
Task<Reply> OperatorProcess::write(std::string description, Task<Reply> request) {
  ++stage_.writes;
  stage_.trace.push_back(description);
  if (fault(4)) throw kube::ApiError(429, "too many requests");
  if (fault(2)) throw net::NetworkError(net::NetworkError::Kind::kTimedOut, "lost on the way there");
  if (fault(20)) stage_.world.step(false);
  Reply reply = co_await std::move(request);
  if (fault(2)) throw Crash();
  // The watch may be quicker than the reply, and the world may have moved on by then.
  if (fault(10)) stage_.world.step(false);
  if (fault(20)) deliver_events(stage_.dice.percent(50));
  if (fault(4)) throw net::NetworkError(net::NetworkError::Kind::kBroken, "lost on the way back");
  co_return reply;
}

/// At the worst moment: after the operator has decided, and before its request arrives.
void OperatorProcess::maybe_recreate(const ObjectRef& ref) {
  if (fault(3) && stage_.world.give_name_to_foreign_object({ref.api_version, ref.kind, ref.ns, ref.name}))
    stage_.trace.push_back("-- a stranger takes the name " + ref.name);
}

Task<std::optional<Json>> OperatorProcess::get(ObjectRef ref) {
  if (fault(10)) throw kube::ApiError(503, "unavailable");
  return stage_.server.get(ref);
}

Task<kube::VersionedList> OperatorProcess::list_with_version(kube::Selection selection) {
  if (fault(10)) throw kube::ApiError(503, "unavailable");
  return stage_.server.list_with_version(selection);
}

Task<Json> OperatorProcess::create_unheard(Json pod) {
  const ObjectRef ref = ObjectRef::of(co_await stage_.server.create(std::move(pod)));
  ++stage_.writes;
  stage_.trace.push_back(fmt::format("create Pod {}, and lose the reply", ref.name));
  if (fault(50)) {
    stage_.server.erase(ref, /*with_grace=*/false);
    stage_.trace.push_back("-- lost " + ref.name);
  }
  throw net::NetworkError(net::NetworkError::Kind::kBroken, "lost on the way back");
}

Task<Json> OperatorProcess::create(Json object) {
  const ObjectRef ref = ObjectRef::of(object);
  if (stage_.is_blind_to_pods && ref.kind == "Pod" && fault(25)) return create_unheard(std::move(object));
  return write(
      fmt::format("create {} {}{}", ref.kind, ref.name, JsonView(object)["metadata"]["generateName"].text()),
      stage_.server.create(object));
}

Task<Json> OperatorProcess::patch(ObjectRef ref, Json changes) {
  maybe_recreate(ref);
  return write(fmt::format("patch {} {}", ref.name, to_json_text(changes)),
               stage_.server.patch(ref, changes));
}

Task<Json> OperatorProcess::replace_status(ObjectRef ref, std::string resource_version, Json status) {
  const JsonView view = status;
  return write(
      fmt::format("status {} {}{}", ref.name, view["state"].text(),
                  view["jobDeploymentStatus"].text() + view["activeServiceStatus"]["rayClusterName"].text() +
                      " " + view["pendingServiceStatus"]["rayClusterName"].text()),
      stage_.server.replace_status(ref, resource_version, status));
}

Task<std::optional<Json>> OperatorProcess::remove(ObjectRef ref, std::string resource_version) {
  maybe_recreate(ref);
  if (fault(3)) {
    stage_.trace.push_back(fmt::format("begin to delete {} {}", ref.kind, ref.name));
    stage_.server.erase_halfway(ref);
    throw Crash();
  }
  return write(fmt::format("delete {} {}", ref.kind, ref.name), stage_.server.remove(ref, resource_version));
}

void OperatorProcess::follow(const kube::WorkKey& key, const plan::Questions& questions) {
  Poll& poll = polls_[key];
  if (poll.questions.job != questions.job) {
    poll.job.reset();
    poll.submitting.reset();
  }
  if (poll.questions.nodes != questions.nodes) poll.nodes.reset();
  if (poll.questions.usage != questions.usage) poll.usage.reset();
  for (size_t slot = 0; slot < poll.serve.size(); ++slot) {
    if (poll.questions.proxy.at(slot) != questions.proxy.at(slot)) poll.proxy.at(slot).reset();
    const std::optional<plan::ServeQuery>& query = questions.serve.at(slot);
    if (poll.questions.serve.at(slot) == query) continue;
    poll.serve.at(slot).reset();
    poll.must_send.at(slot) = query && query->is_new;
  }
  poll.questions = questions;
}

plan::Answers OperatorProcess::answers(const kube::WorkKey& key) const {
  const auto poll = polls_.find(key);
  if (poll == polls_.end()) return {};
  const auto pointer = [](const auto& report) { return report ? &*report : nullptr; };
  const Poll& last = poll->second;
  return {pointer(last.job),
          pointer(last.nodes),
          pointer(last.usage),
          {pointer(last.serve[0]), pointer(last.serve[1])},
          {pointer(last.proxy[0]), pointer(last.proxy[1])}};
}

void OperatorProcess::submit(const kube::WorkKey& key, plan::SubmitJob job) {
  polls_.at(key).submitting = std::move(job);
  polls_.at(key).job.reset();
}

void OperatorProcess::send_submission(const plan::SubmitJob& job) {
  if (fault(10)) return;
  stage_.trace.push_back("submit " + job.query.job_id);
  stage_.world.submit(job);
  // The worst moment: the job has started, nothing says so yet, and its head may not survive.
  for (int accidents = fault(40) ? 3 : 0; accidents > 0; --accidents)
    stage_.trace.push_back(stage_.world.cause_accident());
  if (fault(30)) throw Crash();
}

template <class Query, class Report>
bool OperatorProcess::refresh(const std::optional<Query>& query, std::optional<Report>& report) {
  if (!query) return false;
  const Report answer = stage_.world.ask(*query, /*silent=*/fault(10));
  return std::exchange(report, answer) != answer;
}

bool OperatorProcess::refresh_serve(Poll& poll, size_t slot) {
  const std::optional<plan::ServeQuery>& query = poll.questions.serve.at(slot);
  if (!query) return false;
  const bool sends = poll.must_send.at(slot);
  if (sends) stage_.trace.push_back(fmt::format("deploy to {} {}", query->head.pod, query->config));
  const plan::ServeReport answer = stage_.world.ask(*query, /*silent=*/fault(10), poll.must_send.at(slot));
  if (sends && fault(20)) throw Crash();
  return std::exchange(poll.serve.at(slot), answer) != answer;
}

bool OperatorProcess::poll_ray() {
  bool any = false;
  for (auto& [key, poll] : polls_) {
    if (const auto job = std::exchange(poll.submitting, std::nullopt); job && poll.questions.job)
      send_submission(*job);
    bool changed = refresh(poll.questions.job, poll.job);
    changed |= refresh(poll.questions.nodes, poll.nodes);
    changed |= refresh(poll.questions.usage, poll.usage);
    for (size_t slot = 0; slot < poll.serve.size(); ++slot) {
      changed |= refresh_serve(poll, slot);
      changed |= refresh(poll.questions.proxy.at(slot), poll.proxy.at(slot));
    }
    if (changed) reconciler_.wake(key);
    any |= changed;
  }
  return any;
}

}  // namespace helio::testing
