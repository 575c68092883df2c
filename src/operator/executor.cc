#include "operator/executor.h"

#include <algorithm>

#include "base/namespace_deletion.h"
#include "base/overloaded.h"
#include "os/log.h"
#include "render/labels.h"
#include "render/names.h"

namespace helio::op {
namespace {

constexpr Duration kTimeForAWriteToLand = 5s;

struct Description {
  std::string verb;
  ObjectRef target = {};
};

Description describe(const plan::Action& action) {
  return std::visit(Overloaded{[](const plan::Create& create) {
                                 return Description{"Create", ObjectRef::of(create.object)};
                               },
                               [](const plan::Delete& removal) { return Description{"Delete", removal.ref}; },
                               [](const plan::Patch& patch) { return Description{"Update", patch.ref}; },
                               [](const plan::SubmitJob&) { return Description{"Submit"}; }},
                    action.request);
}

/// Each try has a new generated name. Without it the message, and so the status, stays the same.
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
  return create != nullptr && JsonView(create->object)["kind"].text() == "Pod";
}

log::Fields about(const Owner& owner) {
  return {{"kind", owner.key.kind}, {"namespace", owner.key.ns}, {"name", owner.key.name}};
}

}  // namespace

Task<Executor::Outcome> Executor::perform(const Owner& owner, const std::vector<plan::Action>& actions) {
  Outcome outcome;
  std::set<std::string> failed_lanes;
  // Other passes run while this one waits for its replies.
  if (std::ranges::any_of(actions, creates_a_pod)) caches_.doubt_pods(owner.key);
  for (const plan::Action& action : actions) {
    if (failed_lanes.contains(action.lane)) continue;
    try {
      const std::string name = co_await carry_out(owner, action);
      const auto [verb, target] = describe(action);
      outcome.changed_owner = outcome.changed_owner || target == owner.meta.ref;
      if (action.event) {
        announce(owner, *action.event);
      } else if (!action.subject.empty()) {
        announce(owner, {.reason = fmt::format("{}d{}", verb, action.subject),
                         .message = fmt::format("{}d {} {}/{}{}{}", verb, target.kind, target.ns, name,
                                                action.why.empty() ? "" : ": ", action.why)});
      }
    } catch (const Error& error) {
      failed_lanes.insert(action.lane);
      note_failure(owner, action, error, outcome);
      if (action.is_prerequisite) break;
    }
    if (doubts_.contains(owner.key)) break;
  }
  if (!doubts_.contains(owner.key)) caches_.trust_pods(owner.key);
  co_return outcome;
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
      refusal != nullptr && (refusal->is_conflict() || (refusal->is_not_found() && verb != "Create"));
  if (cache_was_behind) return;
  const std::string subject = action.subject.empty() ? target.kind : action.subject;
  // Deleting a namespace is no cause for alarm, and the event would be refused too.
  if (!blames_namespace_deletion(message)) {
    announce(owner,
             {.is_warning = true, .reason = fmt::format("FailedTo{}{}", verb, subject), .message = message});
  }
  outcome.refusals.push_back({.verb = verb,
                              .subject = subject,
                              .message = message,
                              .lane = action.lane,
                              .may_have_succeeded = kube::may_have_succeeded(error)});
}

Task<std::string> Executor::carry_out(const Owner& owner, const plan::Action& action) {
  if (const auto* creation = std::get_if<plan::Create>(&action.request))
    co_return co_await create(owner, creation->object);
  if (const auto* removal = std::get_if<plan::Delete>(&action.request)) {
    const std::optional<Json> lingering = co_await ports_.api.remove(removal->ref, removal->resource_version);
    if (lingering) {
      caches_.assume(*lingering);
    } else {
      caches_.assume_gone(removal->ref);
    }
  } else if (const auto* patch = std::get_if<plan::Patch>(&action.request)) {
    const Json patched = co_await ports_.api.patch(patch->ref, patch->changes);
    const ObjectMeta meta = ObjectMeta::of(patched);
    caches_.assume(patched);
    if (meta.deleting && !kube::lingers(patched)) caches_.assume_gone(meta.ref);
  } else {
    ports_.ray.submit(owner.key, std::get<plan::SubmitJob>(action.request));
  }
  co_return describe(action).target.name;
}

Task<std::string> Executor::create(const Owner& owner, const Json& object) {
  const ObjectRef ref = ObjectRef::of(object);
  try {
    const Json created = co_await ports_.api.create(object);
    caches_.assume(created);
    co_return ObjectRef::of(created).name;
  } catch (const kube::ApiError& error) {
    if (!error.is_conflict() || ref.name.empty()) throw;
  }
  const bool is_stranger = co_await read_live(ref);
  if (is_stranger) strangers_[owner.key].insert(ref);
  throw kube::ApiError(409, "it exists already");
}

Task<bool> Executor::read_live(const ObjectRef& ref) {
  const std::optional<Json> object = co_await ports_.api.get(ref);
  const bool is_stranger = object && !caches_.assume(*object);
  if (is_stranger) {
    caches_.note_stranger(*object);
  } else {
    caches_.forget_stranger(ref);
  }
  co_return is_stranger;
}

Task<> Executor::refresh_strangers(kube::WorkKey key) {
  const auto known = strangers_.find(key);
  if (known == strangers_.end()) co_return;
  for (auto ref = known->second.begin(); ref != known->second.end();) {
    const bool remains = co_await read_live(*ref);
    ref = remains ? std::next(ref) : known->second.erase(ref);
  }
}

void Executor::forget(const kube::WorkKey& key) {
  const auto known = strangers_.extract(key);
  if (!known) return;
  for (const ObjectRef& ref : known.mapped()) caches_.forget_stranger(ref);
}

Task<> Executor::write_status(const Owner& owner, Json status) {
  const Json written =
      co_await ports_.api.replace_status(owner.meta.ref, owner.meta.resource_version, std::move(status));
  caches_.assume(written);
}

void Executor::announce(const Owner& owner, const plan::Event& event) const {
  log::Fields fields = about(owner);
  fields.emplace_back("reason", event.reason);
  // What follows may be a job's own output, and the log is read outside of its namespace.
  const std::string_view first_line = std::string_view(event.message).substr(0, event.message.find('\n'));
  log::write(event.is_warning ? log::Level::kWarning : log::Level::kInfo, first_line, fields);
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
