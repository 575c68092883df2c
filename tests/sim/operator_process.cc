#include "sim/operator_process.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

#include "net/http.h"
#include "os/event_loop.h"

namespace helio::testing {

OperatorProcess::OperatorProcess(Stage& stage)
    : stage_(stage),
      reconciler_(stage.settings,
                  {.api = *this,
                   .heads = heads_,
                   .record = [](const kube::Occurrence&) {},
                   .monotonic_now = [&stage] { return stage.instant(); },
                   .wall_now = [&stage] { return stage.server.now; },
                   .entropy = [&stage] { return std::to_string(stage.dice.below(SIZE_MAX)); },
                   .pause = [this](os::Notifier& changed,
                                   Instant) { return waiting_pollers_.emplace_back(changed).wait(); }},
                  [this] { has_new_work_ = true; }) {
  reconciler_.caches().add_resource_feeds(stage.settings.planning);
  delivered_.resize(reconciler_.caches().feeds().size());
  for (size_t feed = 0; feed < delivered_.size(); ++feed) relist(feed);
  tasks_.spawn(reconciler_.ray().run());
  boost::asio::co_spawn(os::event_loop(), tasks_.run(live()),
                        [this](const std::exception_ptr&) { has_ended_ = true; });
  run_ready_tasks();
}

OperatorProcess::~OperatorProcess() {
  is_dead_ = true;
  killed_.notify();
  os::event_loop().restart();
  while (!has_ended_) os::event_loop().run_one();
}

Task<> OperatorProcess::live() {
  while (!is_dead_) co_await killed_.wait();
}

void OperatorProcess::run_ready_tasks() const {
  os::event_loop().restart();
  os::event_loop().poll();
  if (is_dead_) throw Crash();
  if (has_ended_) throw std::logic_error("an exception has ended the operator");
}

void OperatorProcess::crash() {
  is_dead_ = true;
  throw Crash();
}

Task<> OperatorProcess::maybe_hold_up(Waiting& queue, size_t percent) {
  if (!is_dead_ && fault(percent)) co_await queue.emplace_back().wait();
  if (is_dead_) throw Crash();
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

Task<> OperatorProcess::run_pass(kube::WorkKey key) { co_await reconciler_.reconcile(std::move(key)); }

bool OperatorProcess::run_one_pass() {
  const bool resumes = !held_passes_.empty() && stage_.dice.percent(50);
  const auto key = resumes ? std::nullopt : reconciler_.queue().take(stage_.instant());
  if (key) {
    if (held_passes_.empty() && leads_) stage_.planned_since = stage_.server.now;
    stage_.interleaved_passes += held_passes_.empty() ? 0 : 1;
    tasks_.spawn(run_pass(*key));
  } else if (!held_passes_.empty()) {
    std::swap(held_passes_[stage_.dice.below(held_passes_.size())], held_passes_.back());
    held_passes_.back().notify();
    held_passes_.pop_back();
  } else {
    return false;
  }
  run_ready_tasks();
  return true;
}

bool OperatorProcess::poll_ray() {
  // Probes believe a silence only once it has lasted for several tries.
  constexpr int kTriesToBelieveSilence = 7;
  has_new_work_ = false;
  for (int tries = 0; tries < kTriesToBelieveSilence && !waiting_pollers_.empty(); ++tries) {
    head_was_silent_ = false;
    for (os::Notifier& poller : std::exchange(waiting_pollers_, {})) poller.notify();
    run_ready_tasks();
    if (stage_.faults || has_new_work_ || !head_was_silent_) break;
  }
  return has_new_work_;
}

std::optional<Time> OperatorProcess::next_timer() {
  const auto timer = reconciler_.queue().next_timer();
  return timer ? std::optional(Time(timer->time_since_epoch())) : std::nullopt;
}

template <class Reply>
Task<Reply> OperatorProcess::write(std::string description, Task<Reply> request) {
  co_await maybe_hold_up(held_passes_, 10);
  // As kube::Client does.
  if (!leads_) throw net::NetworkError(net::NetworkError::Kind::kNotSent, "another may be the leader by now");
  ++stage_.writes;
  stage_.trace.push_back(description);
  if (fault(4)) throw kube::ApiError(429, "too many requests");
  if (fault(2)) throw net::NetworkError(net::NetworkError::Kind::kTimedOut, "lost on the way there");
  if (fault(20)) stage_.world.step(false);
  Reply reply = co_await std::move(request);
  if (fault(2)) crash();
  co_await maybe_hold_up(held_passes_, stage_.is_blind_to_pods ? 25 : 10);
  // The watch may be quicker than the reply, and the world may have moved on by then.
  if (fault(10)) stage_.world.step(false);
  if (fault(20)) deliver_events(stage_.dice.percent(50));
  if (fault(4)) throw net::NetworkError(net::NetworkError::Kind::kBroken, "lost on the way back");
  co_return reply;
}

/// At the worst moment: after the operator has decided, and before its request arrives.
void OperatorProcess::maybe_recreate(const ObjectRef& ref) {
  if (fault(3) && stage_.world.give_name_to_foreign_object({ref.api_version, ref.kind, ref.ns, ref.name}))
    stage_.trace.push_back("-- a foreign object takes the name " + ref.name);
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
  if (leads_ && !is_dead_ && stage_.is_blind_to_pods && ref.kind == "Pod" && fault(25))
    return create_unheard(std::move(object));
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
  if (leads_ && !is_dead_ && fault(3)) {
    stage_.trace.push_back(fmt::format("begin to delete {} {}", ref.kind, ref.name));
    stage_.server.erase_halfway(ref);
    crash();
  }
  return write(fmt::format("delete {} {}", ref.kind, ref.name), stage_.server.remove(ref, resource_version));
}

template <class Answer>
Task<std::invoke_result_t<Answer, net::Request>> OperatorProcess::call_head(std::string ip,
                                                                            net::Request request,
                                                                            Answer answer) {
  if (is_dead_) throw Crash();
  const bool writes = request.method != "GET";
  if (writes)
    stage_.trace.push_back(
        fmt::format("{} {}{} {}", request.method, ip, request.target, printable(request.body, "")));
  stage_.deposed_leader_wrote |= writes && !leads_;
  if (stage_.world.session_at(ip).empty() || fault(4)) {
    head_was_silent_ = true;
    throw net::NetworkError(net::NetworkError::Kind::kNotSent, "connection refused");
  }
  auto reply = answer(request);
  // The worst moment: a job has started, nothing says so yet, and its head may not survive.
  for (int accidents = writes && request.target == "/api/jobs/" && fault(40) ? 3 : 0; accidents > 0;
       --accidents)
    stage_.trace.push_back(stage_.world.cause_accident());
  if (writes && fault(25)) crash();
  co_await maybe_hold_up(waiting_pollers_, 25);
  if (fault(3)) throw net::NetworkError(net::NetworkError::Kind::kTimedOut, "timed out");
  co_return reply;
}

OperatorProcess::Transport OperatorProcess::dashboard(const plan::Head& head) {
  return [this, ip = head.ip, session = std::make_shared<std::string>()](net::Request request) {
    // Ray takes seconds to start again, far longer than the gap between two requests.
    const std::string before = std::exchange(*session, stage_.world.session_at(ip));
    if (!before.empty() && before != *session)
      throw net::NetworkError(net::NetworkError::Kind::kBroken, "connection reset");
    return call_head(ip, std::move(request), [this, ip](const net::Request& sent) {
      return stage_.world.answer_dashboard(ip, sent);
    });
  };
}

OperatorProcess::Transport OperatorProcess::pod_port(const plan::Head& head, int64_t /*port*/,
                                                     bool /*uses_tls*/) {
  return [this, ip = head.ip](net::Request request) {
    return call_head(ip, std::move(request),
                     [this, ip](const net::Request&) { return stage_.world.answer_proxy(ip); });
  };
}

ray::GcsClient::Transport OperatorProcess::gcs(const plan::Head& head) {
  return [this, ip = head.ip](net::Request request) {
    return call_head(ip, std::move(request),
                     [this](const net::Request& sent) { return stage_.world.answer_gcs(sent); });
  };
}

}  // namespace helio::testing
