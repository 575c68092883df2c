#include "operator/executor.h"

#include <algorithm>

#include <boost/json/monotonic_resource.hpp>

#include "base/overloaded.h"
#include "operator/keys.h"
#include "operator/mutation.h"
#include "render/labels.h"
#include "render/names.h"

namespace helio::op {
namespace {

constexpr Duration kTimeForAWriteToLand = 5s;

using plan::Verb;

struct Description {
  Verb verb;
  ObjectRef target = {};
};

/// A write to Ray has no target.
Description describe(const plan::Action& action) {
  return std::visit(
      Overloaded{
          [](const plan::Create& create) { return Description{Verb::kCreate, ObjectRef::of(create.object)}; },
          [](const plan::Delete& removal) { return Description{Verb::kDelete, removal.ref}; },
          [](const plan::Patch& patch) { return Description{Verb::kUpdate, patch.ref}; },
          [](const plan::RayWrite&) { return Description{Verb::kUpdate}; }},
      action.request);
}

/// Masks the generated name, which differs on each try, so that the message and the status stay the same.
std::string without_generated_name(std::string message, const plan::Action& action) {
  const auto* create = std::get_if<plan::Create>(&action.request);
  const std::string prefix =
      create != nullptr ? JsonView(create->object)["metadata"]["generateName"].text() : "";
  if (prefix.empty()) return message;
  for (size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix, at + 1)) {
    const size_t end = at + prefix.size() + render::kSuffixLength;
    if (end < message.size() && message[end] == '"')
      message.replace(at + prefix.size(), render::kSuffixLength, "*");
  }
  return message;
}

bool creates_a_pod(const plan::Action& action) {
  const auto* create = std::get_if<plan::Create>(&action.request);
  return create != nullptr && !create->is_dry_run && JsonView(create->object)["kind"].text() == "Pod";
}

/// Most creations are of workers. Until the watch shows what admission has added to a worker's spec, the spec
/// that was sent stands in. That will not do for a head, whose settings its workers are given.
Task<Json> create_object(kube::Api& api, const Json& object) {
  if (JsonView(object)["metadata"]["labels"][render::label::kNodeType].text() != "worker")
    co_return co_await api.create(object);
  const Json metadata = co_await api.create_for_metadata(object);
  Json stored(boost::json::make_shared_resource<boost::json::monotonic_resource>());
  copy_members(object, {"apiVersion", "kind", "spec"}, stored);
  value_at(stored, {"metadata"}) = metadata;
  co_return stored;
}

/// Thrown for a write that the operator itself has throttled or undone. The write has had no effect.
class HeldBack : public kube::ApiError {
 public:
  explicit HeldBack(const std::string& message) : ApiError(429, message) {}
};

/// Returns nothing for an action that stores nothing in Kubernetes.
std::optional<RepeatLimiter::Write> write_of(const plan::Action& action) {
  const auto* create = std::get_if<plan::Create>(&action.request);
  if (std::holds_alternative<plan::RayWrite>(action.request) || (create != nullptr && create->is_dry_run))
    return std::nullopt;
  const auto [verb, target] = describe(action);
  const size_t place = std::hash<std::string>()(
      to_string(verb) + target.kind + (action.slot.empty() ? target.name + target.uid : action.slot));
  const auto* patch = std::get_if<plan::Patch>(&action.request);
  if (patch == nullptr) return RepeatLimiter::Write{place};
  return RepeatLimiter::Write{place + hash_of_fields(patch->changes), hash_of_content(patch->changes)};
}

/// One limiter key for all creations in a sequence: a webhook that breaks one object breaks the next too.
RepeatLimiter::Write creations_like(const plan::Action& action) {
  return {std::hash<std::string>()("any" + describe(action).target.kind + action.sequence)};
}

}  // namespace

log::Fields about(const kube::WorkKey& key, std::string_view detail, std::string text) {
  return {{"kind", key.kind}, {"namespace", key.ns}, {"name", key.name}, {detail, std::move(text)}};
}

Task<Executor::Outcome> Executor::perform(const Owner& owner, const std::vector<plan::Action>& actions) {
  Outcome outcome;
  std::set<std::string> failed_sequences;
  repeats_.begin_pass(owner.key, owner.meta, ports_.monotonic_now());
  // Other passes run while this one waits for its replies.
  if (std::ranges::any_of(actions, creates_a_pod)) caches_.doubt_pods(owner.key);
  for (const plan::Action& action : actions) {
    if (failed_sequences.contains(action.sequence)) continue;
    try {
      check_repeats(owner, action, outcome);
      const std::string name = co_await carry_out(owner, action);
      if (const auto write = write_of(action)) repeats_.count(owner.key, *write, ports_.monotonic_now());
      outcome.changed_owner = outcome.changed_owner || describe(action).target == owner.meta.ref;
      announce_success(owner, action, name);
    } catch (const Error& error) {
      failed_sequences.insert(action.sequence);
      note_failure(owner, action, error, outcome);
      // Later actions may create the replacement, so they must wait for a throttled deletion.
      const bool is_held_deletion =
          dynamic_cast<const HeldBack*>(&error) != nullptr && describe(action).verb == Verb::kDelete;
      if (action.is_prerequisite || is_held_deletion) break;
    }
    if (doubts_.contains(owner.key)) break;
  }
  if (!doubts_.contains(owner.key)) caches_.trust_pods(owner.key);
  co_return outcome;
}

void Executor::check_repeats(const Owner& owner, const plan::Action& action, Outcome& outcome) const {
  const std::optional<RepeatLimiter::Write> write = write_of(action);
  if (!write) return;
  const Instant now = ports_.monotonic_now();
  std::optional<RepeatLimiter::Hold> hold;
  if (std::holds_alternative<plan::Create>(action.request))
    hold = repeats_.hold_on(owner.key, creations_like(action), now);
  if (!hold) hold = repeats_.hold_on(owner.key, *write, now);
  if (!hold) return;
  keep_earlier(outcome.retry_at, hold->until);
  if (!hold->cause.empty()) throw HeldBack(hold->cause);
  throw HeldBack(
      fmt::format("this {} has been {}d again and again, so each try now waits longer. A webhook or another "
                  "controller may be undoing it",
                  describe(action).target.kind, to_lower(to_string(describe(action).verb))));
}

void Executor::announce_success(const Owner& owner, const plan::Action& action,
                                const std::string& name) const {
  const auto [verb, target] = describe(action);
  if (action.event) {
    announce(owner, *action.event);
  } else if (!action.subject.empty() && write_of(action)) {
    announce(owner, {.reason = fmt::format("{}d{}", to_string(verb), action.subject),
                     .message = fmt::format("{}d {} {}/{}{}{}", to_string(verb), target.kind, target.ns, name,
                                            action.why.empty() ? "" : ": ", action.why)});
  }
}

void Executor::note_failure(const Owner& owner, const plan::Action& action, const Error& error,
                            Outcome& outcome) {
  const auto [verb, target] = describe(action);
  const std::string message = without_generated_name(error.what(), action);
  outcome.failed = true;
  if (kube::may_have_succeeded(error)) {
    doubts_[owner.key].ask_at = ports_.monotonic_now() + kTimeForAWriteToLand;
    doubts_[owner.key].objects.push_back(target);
  }
  const auto* refusal = dynamic_cast<const kube::ApiError*>(&error);
  const bool cache_was_behind =
      refusal != nullptr && (refusal->is_conflict() || (refusal->is_not_found() && verb != Verb::kCreate));
  if (cache_was_behind) return;
  const std::string subject = action.subject.empty() ? target.kind : action.subject;
  outcome.refusals.push_back({verb, subject, message, action.sequence, kube::may_have_succeeded(error)});
  // Deleting a namespace is no cause for alarm, and the event would be refused too.
  if (outcome.refusals.back().cause != RefusalCause::kNamespaceTerminating)
    announce(owner,
             {.is_warning = true, .reason = "FailedTo" + to_string(verb) + subject, .message = message});
}

Task<std::string> Executor::carry_out(const Owner& owner, const plan::Action& action) {
  const auto* creation = std::get_if<plan::Create>(&action.request);
  if (creation != nullptr && creation->key) {
    // cert-manager's Secrets lack the label that is watched, and a key takes long to make in vain.
    const ObjectRef ref = ObjectRef::of(creation->object);
    const bool is_foreign = co_await read_live(ref);
    if (is_foreign) foreign_[owner.key].insert(ref);
    if (caches_.resource(ref) != nullptr) throw kube::ApiError(409, "it exists already");
    const Json secret = co_await with_generated_key(ports_.api, creation->object, *creation->key);
    co_return co_await create(owner, action, secret);
  }
  if (creation != nullptr && !creation->is_dry_run)
    co_return co_await create(owner, action, creation->object);
  if (creation != nullptr) {
    co_await dry_run(creation->object);
  } else if (const auto* removal = std::get_if<plan::Delete>(&action.request)) {
    co_await remove(removal->ref, removal->resource_version);
  } else if (const auto* patch = std::get_if<plan::Patch>(&action.request)) {
    const Json patched = co_await ports_.api.patch(patch->ref, patch->changes);
    const ObjectMeta meta = ObjectMeta::of(patched);
    if (is_unplaced_pod(patched)) co_await discard_unplaced(owner, meta.ref);
    caches_.assume(patched);
    if (meta.ref == owner.meta.ref) repeats_.follow_generation(owner.key, meta.generation);
    if (meta.deleting && !kube::lingers(patched)) caches_.assume_gone(meta.ref);
  } else {
    ray_.send(owner.key, std::get<plan::RayWrite>(action.request));
  }
  co_return describe(action).target.name;
}

Task<> Executor::discard_unplaced(const Owner& owner, ObjectRef pod) {
  try {
    co_await remove(pod, "");
  } catch (const Error&) {
    doubts_[owner.key].strays.push_back(pod);
  }
  const std::string cause = fmt::format(
      "an admission webhook took the ray.io/ labels off Pod {} as it was edited, so it is deleted; exempt "
      "Ray's "
      "objects from that webhook",
      pod.name);
  announce(owner, {.is_warning = true, .reason = "ChangedByWebhook", .message = cause});
  throw HeldBack(cause);
}

Task<> Executor::remove(ObjectRef ref, std::string resource_version) {
  const std::optional<Json> lingering = co_await ports_.api.remove(ref, std::move(resource_version));
  if (lingering) {
    caches_.assume(*lingering);
  } else {
    caches_.assume_gone(ref);
  }
}

Task<> Executor::dry_run(const Json& object) {
  try {
    co_await ports_.api.try_create(object);
  } catch (const Error& error) {
    // Only a clear refusal matters. A dry run stores nothing, so an unknown outcome is ignored.
    if (!kube::may_have_succeeded(error)) throw;
  }
}

Task<> Executor::restore(const Owner& owner, const plan::Action& action, const Json& sent, Json stored) {
  const ObjectRef ref = ObjectRef::of(stored);
  const Json changes = restoring_patch(sent, stored);
  try {
    // The operator's RBAC does not allow patching Jobs or Secrets. It finds them by name.
    if (ref.kind != "Job" && ref.kind != "Secret") stored = co_await ports_.api.patch(ref, changes);
  } catch (const Error& error) {
    log::warn("Cannot undo what a webhook has changed", about(owner.key, "error", error.what()));
  }
  const std::string loss = fatal_loss(sent, stored);
  if (loss.empty()) {
    caches_.assume(stored);
    announce(owner,
             {.is_warning = true,
              .reason = "ChangedByWebhook",
              .message = fmt::format(
                  "An admission webhook changed labels or annotations of {} {} that the operator relies on{}",
                  ref.kind, ref.name, restoring_patch(sent, stored).is_null() ? "; they are restored" : "")});
    co_return;
  }
  const std::string cause = fmt::format(
      "an admission webhook changes {} in each new {}, and does not let that be put back; exempt Ray's "
      "objects from it",
      loss, ref.kind);
  repeats_.count_failure(owner.key, creations_like(action), ports_.monotonic_now(), cause);
  try {
    co_await remove(ref, "");
  } catch (const Error&) {
    doubts_[owner.key].strays.push_back(ref);
  }
  throw HeldBack(cause);
}

Task<std::string> Executor::create(const Owner& owner, const plan::Action& action, const Json& object) {
  const ObjectRef ref = ObjectRef::of(object);
  std::optional<Json> created;
  try {
    created.emplace(co_await create_object(ports_.api, object));
  } catch (const kube::ApiError& error) {
    if (!error.is_conflict() || ref.name.empty()) throw;
  }
  if (created) {
    if (restoring_patch(object, *created).is_null()) {
      caches_.assume(*created);
    } else {
      co_await restore(owner, action, object, *created);
    }
    co_return ObjectRef::of(*created).name;
  }
  const bool is_foreign = co_await read_live(ref);
  if (is_foreign) foreign_[owner.key].insert(ref);
  throw kube::ApiError(409, "it exists already");
}

Task<bool> Executor::read_live(const ObjectRef& ref) {
  const std::optional<Json> object = co_await ports_.api.get(ref);
  const bool is_foreign = object && !caches_.assume(*object);
  if (is_foreign) {
    caches_.note_foreign(*object);
  } else {
    caches_.forget_foreign(ref);
  }
  co_return is_foreign;
}

Task<> Executor::refresh_foreign(kube::WorkKey key) {
  const auto known = foreign_.find(key);
  if (known == foreign_.end()) co_return;
  for (auto ref = known->second.begin(); ref != known->second.end();) {
    const bool remains = co_await read_live(*ref);
    ref = remains ? std::next(ref) : known->second.erase(ref);
  }
}

void Executor::forget(const kube::WorkKey& key) {
  repeats_.forget(key);
  const auto known = foreign_.extract(key);
  if (!known) return;
  for (const ObjectRef& ref : known.mapped()) caches_.forget_foreign(ref);
}

Task<bool> Executor::write_status(const Owner& owner, Json status, JsonView stored) {
  // CRD pruning or a webhook can leave the stored status unchanged, and each pass would write it again.
  const RepeatLimiter::Write write{.place = 0, .content = hash_of_content(status)};
  if (repeats_.hold_on(owner.key, write, ports_.monotonic_now())) co_return false;
  const Json written =
      co_await ports_.api.replace_status(owner.meta.ref, owner.meta.resource_version, std::move(status));
  caches_.assume(written);
  const size_t result = hash_of_content(JsonView(written)["status"].json());
  if (result != write.content && result == hash_of_content(stored.json()))
    repeats_.count_failure(owner.key, write, ports_.monotonic_now(), "");
  co_return true;
}

void Executor::announce(const Owner& owner, const plan::Event& event) const {
  // Log only the first line: the rest may be a job's output, and the log is read outside the job's namespace.
  const std::string_view first_line = std::string_view(event.message).substr(0, event.message.find('\n'));
  log::write(event.is_warning ? log::Level::kWarning : log::Level::kInfo, first_line,
             about(owner.key, "reason", event.reason));
  ports_.record({.regarding = owner.meta.ref,
                 .generation = owner.meta.generation,
                 .reporter = to_lower(owner.key.kind) + "-controller",
                 .is_warning = event.is_warning,
                 .reason = event.reason,
                 .note = event.message});
}

Task<std::optional<Instant>> Executor::settle_doubts(kube::WorkKey key) {
  if (const auto doubts = doubts_.find(key); doubts != doubts_.end()) {
    if (ports_.monotonic_now() < doubts->second.ask_at) co_return doubts->second.ask_at;
    for (const ObjectRef& ref : doubts->second.strays) co_await remove(ref, "");
    for (const ObjectRef& ref : doubts->second.objects) co_await look_again(key, ref);
    doubts_.erase(doubts);
  }
  caches_.trust_pods(key);
  co_return std::nullopt;
}

Task<> Executor::look_again(const kube::WorkKey& key, const ObjectRef& ref) {
  if (ref.name.empty()) {
    const kube::Selection pods{ref.api_version, ref.kind, ref.ns,
                               fmt::format("{}={}", render::label::kCluster, key.name)};
    const kube::VersionedList live = co_await ports_.api.list_with_version(pods);
    caches_.assume_pods(ref.ns, key.name, live);
    co_return;
  }
  const std::optional<Json> object = co_await ports_.api.get(ref);
  if (object) {
    caches_.assume(*object);
  } else {
    caches_.assume_gone(ref);
  }
}

}  // namespace helio::op
