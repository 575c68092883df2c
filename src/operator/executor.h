#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "operator/caches.h"
#include "operator/ray/poller.h"
#include "operator/repeat_limiter.h"
#include "os/log.h"
#include "plan/core/plan.h"

namespace helio::op {

/// The object whose plan is being carried out.
struct Owner {
  kube::WorkKey key;
  ObjectMeta meta;
};

/// The log fields that name an object, followed by one more.
log::Fields about(const kube::WorkKey& key, std::string_view detail, std::string text);

/// The one place where plans become writes. It keeps the caches from lagging behind those writes.
class Executor {
 public:
  struct Outcome {
    bool failed = false;
    bool changed_owner = false;  ///< The planned status is then for an outdated version of the object.
    std::vector<plan::Refusal> refusals = {};  ///< The refusals that the status should report.
    std::optional<Instant> retry_at = {};      ///< When the first throttled write may be retried.
  };

  Executor(Ports& ports, Caches& caches, RayPoller& ray) : ports_(ports), caches_(caches), ray_(ray) {}

  Task<Outcome> perform(const Owner& owner, const std::vector<plan::Action>& actions);
  /// Returns false without writing while backing off from a status write that has no effect. Throws Error.
  Task<bool> write_status(const Owner& owner, Json status, JsonView stored);
  void announce(const Owner& owner, const plan::Event& event) const;

  /// A write with an unknown outcome may still be applied, so its owner is not planned again until a delay
  /// has passed and the object has been read live. Returns when that delay ends, or nothing once every
  /// outcome is known. Throws Error.
  Task<std::optional<Instant>> settle_doubts(kube::WorkKey key);

  /// Reads again the foreign objects that hold names which `key` needs. Throws Error.
  Task<> refresh_foreign(kube::WorkKey key);
  /// Drops what is kept about an owner that is gone.
  void forget(const kube::WorkKey& key);

 private:
  struct Doubts {
    Instant ask_at;
    std::vector<ObjectRef> objects;  ///< A Pod without a name stands for all of the owner's.
    std::vector<ObjectRef> strays;   ///< Objects to delete, which a webhook has hidden from the planners.
  };

  /// Returns the name of the object that it acted on.
  Task<std::string> carry_out(const Owner& owner, const plan::Action& action);
  Task<std::string> create(const Owner& owner, const plan::Action& action, const Json& object);
  /// Reverts a webhook's changes to a new object. If a vital one cannot be, deletes the object and throws.
  Task<> restore(const Owner& owner, const plan::Action& action, const Json& sent, Json stored);
  /// Deletes a Pod that lost its ray.io/ labels, or it would run on beside its replacement. Always throws.
  Task<> discard_unplaced(const Owner& owner, ObjectRef pod);
  Task<> remove(ObjectRef ref, std::string resource_version);
  Task<> dry_run(const Json& object);
  /// Throws Error if the action has been repeated too often to be tried now.
  void check_repeats(const Owner& owner, const plan::Action& action, Outcome& outcome) const;
  void announce_success(const Owner& owner, const plan::Action& action, const std::string& name) const;
  /// Returns whether the object exists and no watch covers it.
  Task<bool> read_live(const ObjectRef& ref);
  Task<> look_again(const kube::WorkKey& key, const ObjectRef& ref);
  void note_failure(const Owner& owner, const plan::Action& action, const Error& error, Outcome& outcome);

  Ports& ports_;
  Caches& caches_;
  RayPoller& ray_;
  RepeatLimiter repeats_;
  std::map<kube::WorkKey, Doubts> doubts_;
  std::map<kube::WorkKey, std::set<ObjectRef>> foreign_;
};

}  // namespace helio::op
