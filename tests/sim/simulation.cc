#include "sim/simulation.h"

#include "sim/oracle.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

/// Orphans do not count: the operator has deleted their owner, and the garbage collector has yet to run.
void check_for_piles(const ModelApiServer& server) {
  constexpr size_t kMaxObjects = 60;
  constexpr size_t kMaxClustersOfService = 5;
  size_t objects = 0;
  size_t clusters = 0;
  for (const ModelApiServer::Change* object : server.living("")) {
    const ObjectMeta& meta = object->meta;
    if (server.is_orphan(meta)) continue;
    ++objects;
    if (meta.ref.kind == "RayCluster" && meta.controller.kind == "RayService" && !meta.deleting) ++clusters;
  }
  require(objects < kMaxObjects, "objects pile up");
  require(clusters <= kMaxClustersOfService, "a service's clusters pile up");
}

}  // namespace

Simulation::Simulation(Stage& stage, User& user) : stage_(stage), user_(user) {
  stage_.world.add_foreign({"v1", "Pod", "ns", "bystander"});
}

void Simulation::run() {
  user_.create_all();
  restart_operator();
  for (size_t steps = (user_.most_steps() / 11) + dice().below(user_.most_steps() * 10 / 11); steps > 0;
       --steps) {
    try {
      random_step();
      check();
      if (const size_t chance = user_.chance_of_extra_edit(); chance > 0 && dice().percent(chance))
        stage_.trace.push_back("-- the user " + user_.edit());
      if (dice().percent(user_.chance_of_progress())) make_progress();
    } catch (const Crash&) {
      restart_operator();
    }
    check();
  }
  end_faults();
  user_.check_outcome();

  const size_t writes = stage_.writes;
  restart_operator();
  settle();
  require(stage_.writes == writes, "a new operator wrote although nothing had changed");
}

void Simulation::run_under(std::function<void(Json&, bool)> webhook) {
  constexpr size_t kMaxWrites = 1500;
  stage_.faults = false;
  user_.create_all();
  restart_operator();
  if (dice().percent(50)) settle();
  const auto honest = std::exchange(server().admit, std::move(webhook));
  is_under_webhook_ = true;
  stage_.trace.push_back("-- " + stage_.world.cause_accident());
  stage_.trace.push_back("-- the user " + user_.edit());
  user_.correct_mistakes();
  const size_t writes = stage_.writes;
  const Time end = server().now + 1h;
  settle([&] {
    require(stage_.writes - writes < kMaxWrites, "the operator writes without bound");
    check_for_piles(server());
    return server().now > end;
  });
  server().admit = honest;
  stage_.trace.emplace_back("-- the webhook is gone");
  // What it has changed stays changed, so the user starts over.
  for (const char* kind : {"RayJob", "RayService", "RayClusterPool", "RayCluster"}) {
    for (const Json& object : server().all(kind)) server().erase(ObjectRef::of(object));
  }
  end_faults();
  user_.check_outcome();
}

std::string Simulation::recent_trace() const {
  const auto shown = std::min<ptrdiff_t>(60, std::ssize(stage_.trace));
  Strings lines(stage_.trace.end() - shown, stage_.trace.end());
  for (std::string& line : lines) line = abbreviate(line, 200);
  lines.push_back("At " + format_time(stage_.server.now) + " there are:");
  for (const Json& pod : stage_.server.all("Pod")) {
    const auto view = plan::PodView::of(pod);
    lines.push_back(fmt::format("{} {}/{} {}{}{}", view.name, view.replica_index.value_or(0),
                                view.host_index.value_or(0), JsonView(pod)["status"]["phase"].text(),
                                view.drain_until ? " draining" : "",
                                view.deleting ? " deleting until " + format_time(view.gone_by) : ""));
  }
  return join(lines, "\n");
}

void Simulation::restart_operator() {
  stage_.trace.emplace_back("-- operator starts");
  operator_.reset();
  operator_ = std::make_unique<OperatorProcess>(stage_);
}

void Simulation::pause_or_resume_leader() {
  if (!paused_) {
    stage_.trace.emplace_back("-- the leader is paused past its lease");
    paused_ = std::move(operator_);
    paused_->depose();
    restart_operator();
    return;
  }
  stage_.trace.emplace_back("-- the old leader runs on for a moment");
  const std::unique_ptr<OperatorProcess> old = std::move(paused_);
  for (int rounds = 0; rounds < 10; ++rounds) {
    if (!old->run_one_pass()) old->poll_ray();
  }
}

void Simulation::random_step() {
  const size_t roll = dice().below(100);
  if (roll < 40) {
    operator_->run_one_pass();
  } else if (roll < 59) {
    operator_->deliver_events(false);
  } else if (roll < 74) {
    stage_.world.step(false);
  } else if (roll < 84) {
    operator_->poll_ray();
  } else if (roll < 92) {
    server().now += Duration(dice().below(6000));
  } else if (roll < 93) {
    stage_.world.toggle_use();
  } else if (roll < 94 || (roll < 95 && !dice().percent(paused_ ? 90 : 50))) {
    operator_->relist_one_feed();
  } else if (roll < 95) {
    pause_or_resume_leader();
  } else if (roll < 97) {
    stage_.trace.push_back("-- " + stage_.world.cause_accident());
  } else {
    stage_.trace.push_back("-- the user " + user_.edit());
  }
}

void Simulation::make_progress() {
  for (size_t rounds = dice().below(30); rounds > 0; --rounds) {
    operator_->deliver_events(true);
    if (!operator_->run_one_pass()) {
      operator_->poll_ray();
      check();
      stage_.world.step(true);
      server().now += 1s;
    }
    check();
  }
}

/// Workers without TPUs stay stuck on their dead nodes.
void Simulation::end_faults() {
  stage_.faults = false;
  stage_.trace.emplace_back("-- faults end");
  user_.correct_mistakes();
  stage_.world.remove_foreign_objects_in_the_way();
  stage_.world.remove_dead_nodes_in_the_way();
  settle();
  user_.create_all();
  settle();
}

bool Simulation::settle(const std::function<bool()>& done) {
  Time& now = server().now;
  Time last_activity = now;
  minute_ = {now, stage_.writes};
  for (int rounds = 0; now < last_activity + 11min; ++rounds) {
    check_rate_of_writes();
    require(rounds < (is_under_webhook_ ? 30'000 : 3000), "the operator never comes to rest");
    if (done()) return true;
    const size_t writes = stage_.writes;
    bool active = operator_->deliver_events(true);
    const bool passed = operator_->run_one_pass();
    if (!passed) active |= operator_->poll_ray() || stage_.world.step(true);
    check();
    if (active || stage_.writes != writes) last_activity = now;
    if (!active && !passed) now = std::max(now, operator_->next_timer().value_or(now + 1h));
  }
  return false;
}

/// With no user and no fault to answer, whatever else is wrong.
void Simulation::check_rate_of_writes() {
  constexpr size_t kMaxWritesInAMinute = 400;
  if (server().now >= minute_.first + 1min) minute_ = {server().now, stage_.writes};
  require(stage_.writes - minute_.second < kMaxWritesInAMinute, "the operator writes without bound");
}

void Simulation::check() {
  require(!stage_.deposed_leader_wrote, "a leader that had lost its lease wrote to Ray");
  // The other checks go by labels and annotations, which the webhook has changed.
  if (is_under_webhook_) return;
  check_safety(server(), stage_.world, std::exchange(checked_changes_, server().history().size()));
  user_.check_safety();
}

}  // namespace helio::testing
