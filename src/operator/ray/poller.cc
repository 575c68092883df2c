#include "operator/ray/poller.h"

namespace helio::op {
namespace {

template <class Polls>
auto report_in(const Polls& polls, const kube::WorkKey& key) {
  const auto known = polls.find(key);
  const auto* report = known == polls.end() ? nullptr : &known->second->report;
  return report != nullptr && *report ? &**report : nullptr;
}

}  // namespace

template <class Probe>
struct RayPoller::Poll {
  Probe probe;
  /// The probe's may be the one before, until it has been answered.
  Probe::Query query = probe.query;
  std::optional<typename Probe::Report> report = {};
  bool abandoned = false;
  bool ask_again = false;  ///< The answer that is on its way is already out of date.
  os::Notifier changed = {};
};

template <class Probe>
void RayPoller::follow(Polls<Probe>& polls, const kube::WorkKey& key,
                       const std::optional<typename Probe::Query>& query) {
  if (const auto known = polls.find(key); known != polls.end()) {
    Poll<Probe>& poll = *known->second;
    if (poll.query == query) return;
    poll.changed.notify();
    // One task for each head, so that what is sent to it arrives in order.
    if (query && query->head == poll.query.head) {
      poll.query = *query;
      poll.report.reset();
      poll.ask_again = true;
      return;
    }
    poll.abandoned = true;
    polls.erase(known);
  }
  if (!query) return;
  polls[key] = std::make_shared<Poll<Probe>>(Probe{*query});
  tasks_.spawn(keep_polling(key, polls[key]));
}

template <class Probe>
Task<> RayPoller::keep_polling(kube::WorkKey key, std::shared_ptr<Poll<Probe>> poll) {
  Instant changed_at = os::monotonic_now();
  while (!poll->abandoned) {
    poll->ask_again = false;
    if (poll->probe.query != poll->query) poll->probe = Probe{poll->query};
    const typename Probe::Report report = co_await poll->probe.ask(access_);
    if (poll->ask_again || poll->abandoned) continue;
    const Instant now = os::monotonic_now();
    if (report != poll->report) {
      poll->report = report;
      changed_at = now;
      wake_(key);
    }
    co_await poll->changed.wait(now + Probe::pause(report, now - changed_at));
  }
}

void RayPoller::follow(const kube::WorkKey& key, const plan::Questions& questions) {
  follow(jobs_, key, questions.job);
  follow(nodes_, key, questions.nodes);
  follow(usages_, key, questions.usage);
  for (size_t slot = 0; slot < serves_.size(); ++slot) {
    follow(serves_.at(slot), key, questions.serve.at(slot));
    follow(proxies_.at(slot), key, questions.proxy.at(slot));
  }
}

plan::Answers RayPoller::answers(const kube::WorkKey& key) const {
  return {.job = report_in(jobs_, key),
          .nodes = report_in(nodes_, key),
          .usage = report_in(usages_, key),
          .serve = {report_in(serves_[0], key), report_in(serves_[1], key)},
          .proxy = {report_in(proxies_[0], key), report_in(proxies_[1], key)}};
}

void RayPoller::submit(const kube::WorkKey& key, plan::SubmitJob job) {
  const auto known = jobs_.find(key);
  if (known == jobs_.end()) return;
  Poll<JobProbe>& poll = *known->second;
  poll.probe.submission = std::move(job);
  poll.report.reset();
  poll.ask_again = true;
  poll.changed.notify();
}

}  // namespace helio::op
