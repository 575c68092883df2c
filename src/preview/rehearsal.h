#pragma once

#include <deque>
#include <set>

#include "operator/caches.h"
#include "plan/core/plan.h"

namespace helio::preview {

/// Runs the real planners on copies of a namespace's objects, in a world where all goes well: every write is
/// accepted, Pods start and end at once, Ray drains at once, Serve's applications run, and no job ends.
class Rehearsal {
 public:
  /// `objects` are as the API server lists them.
  Rehearsal(const std::string& ns, std::vector<Json> objects, plan::Settings settings, Time now);

  /// Stores an object as its user would, and plans until nothing more happens. Throws Error if that never
  /// comes.
  void apply(Json object);

  [[nodiscard]] const std::map<ObjectRef, Json>& objects() const { return objects_; }
  /// Null if there is none.
  [[nodiscard]] JsonView find(const ObjectRef& ref) const;

  /// Called with each object that is created or is gone.
  std::function<void(JsonView object, bool is_new)> on_change = [](JsonView, bool) {};
  /// Called with each event that a plan would record.
  std::function<void(const plan::Event&)> on_event = [](const plan::Event&) {};

 private:
  void wake(const kube::WorkKey& key);
  void run_pass(const kube::WorkKey& key);
  [[nodiscard]] plan::Plan make_plan(const Json& object) const;
  void perform(const plan::Action& action);
  void create(Json object);
  void patch(const ObjectRef& ref, const Json& changes);
  void remove(const ObjectRef& ref);
  void store(Json object);

  plan::Settings settings_;
  Time start_;
  Time now_;
  int64_t version_ = 0;
  std::deque<kube::WorkKey> queue_;
  std::set<kube::WorkKey> queued_;
  std::map<kube::WorkKey, Time> timers_;
  op::Caches caches_;
  std::map<ObjectRef, Json> objects_;  ///< The keys have only a kind and a name.
};

}  // namespace helio::preview
