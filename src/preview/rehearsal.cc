#include "preview/rehearsal.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/overloaded.h"
#include "model/kinds.h"
#include "plan/core/controller.h"

namespace helio::preview {
namespace {

ObjectRef key_of(const ObjectRef& ref) { return {"", ref.kind, "", ref.name}; }

JsonArray true_conditions(std::initializer_list<const char*> types) {
  JsonArray conditions;
  for (const char* type : types) conditions.emplace_back(JsonObject{{"type", type}, {"status", "True"}});
  return conditions;
}

/// Does what the scheduler, the kubelet, the Gateway's controller or the operator's key generation would.
void bring_up(Json& object) {
  const ObjectRef ref = ObjectRef::of(object);
  if (ref.kind == "Pod") {
    const plan::PodView pod = plan::PodView::of(object);
    if (pod.ready || pod.trouble || pod.phase == plan::PodView::Phase::kEnded) return;
    value_at(object, {"spec", "nodeName"}) = "node";
    value_at(object, {"status"}) =
        JsonObject{{"phase", "Running"}, {"podIP", ref.name}, {"conditions", true_conditions({"Ready"})}};
  } else if (ref.kind == "Gateway" || ref.kind == "HTTPRoute") {
    value_at(object, {"status", "conditions"}) = true_conditions({"Accepted", "Programmed"});
    if (ref.kind == "HTTPRoute")
      value_at(object, {"status", "parents"}) =
          JsonArray(1, JsonObject{{"parentRef", JsonView(object)["spec"]["parentRefs"][0].json()}});
  } else if (ref.kind == "Secret") {
    value_at(object, {"data", "tls.key"}) = "generated";
  }
}

/// The best answers that Ray could give.
struct Replies {
  Replies(const plan::Questions& questions, JsonView object) {
    if (const auto& query = questions.job) {
      job = {.query = *query,
             .answer = plan::JobReport::Answer::kFound,
             .status = object["status"]["jobStatus"].text_or("RUNNING")};
      if (query->purpose == plan::JobQuery::Purpose::kStopping &&
          is_one_of(job.status, {"PENDING", "RUNNING"}))
        job.status = "STOPPED";
      // A cluster's own jobs are helpers.
      if (object["kind"].text() == model::kRayCluster) job.status = "SUCCEEDED";
      answers.job = &job;
    }
    if (questions.nodes) answers.nodes = &(nodes = {*questions.nodes});
    if (questions.recorder) answers.recorder = &(recorder = {*questions.recorder});
    for (size_t slot = 0; slot < serve.size(); ++slot) {
      if (const auto& query = questions.proxy.at(slot))
        answers.proxy.at(slot) = &(proxy.at(slot) = {*query, true});
      if (const auto& query = questions.serve.at(slot)) {
        serve.at(slot) = {
            .query = *query, .running_config = "{}", .write = {plan::WriteOutcome::Result::kAccepted}};
        serve.at(slot).applications["application"].state.status = "RUNNING";
        answers.serve.at(slot) = &serve.at(slot);
      }
    }
  }
  Replies(const Replies&) = delete;
  Replies& operator=(const Replies&) = delete;

  plan::JobReport job;
  plan::NodesReport nodes;
  plan::RecorderReport recorder;
  plan::PerCluster<plan::ServeReport> serve;
  plan::PerCluster<plan::ProxyReport> proxy;
  plan::Answers answers;
};

/// Jobs' deadlines and schedules' ticks come by themselves, and not because of an edit.
bool waits_for_timers(std::string_view kind) { return kind != model::kRayJob && kind != model::kRayCronJob; }

}  // namespace

Rehearsal::Rehearsal(const std::string& ns, std::vector<Json> objects, plan::Settings settings, Time now)
    : settings_(std::move(settings)),
      start_(now),
      now_(now),
      caches_({ns}, [this](const kube::WorkKey& key, bool) { wake(key); }) {
  caches_.add_resource_feeds(settings_);
  for (const op::Caches::Feed& feed : caches_.feeds()) feed.cache->end_list("0");
  for (Json& object : objects) {
    if (const ObjectMeta meta = ObjectMeta::of(object); meta.ref.kind == "Pod" && meta.deleting) continue;
    bring_up(object);
    store(std::move(object));
  }
  queue_.clear();
  queued_.clear();
}

JsonView Rehearsal::find(const ObjectRef& ref) const {
  const auto found = objects_.find(key_of(ref));
  return found == objects_.end() ? JsonView() : found->second;
}

void Rehearsal::wake(const kube::WorkKey& key) {
  if (queued_.insert(key).second) queue_.push_back(key);
}

void Rehearsal::apply(Json object) {
  constexpr int kMaxPasses = 200'000;
  constexpr int kMaxFruitlessWaits = 20;
  const ObjectRef ref = ObjectRef::of(object);
  if (find(ref).exists()) {
    store(std::move(object));
  } else {
    create(std::move(object));
  }
  int64_t version_at_last_wait = 0;
  for (int passes = 0, fruitless = 0; !queue_.empty() || (!timers_.empty() && fruitless < kMaxFruitlessWaits);
       ++passes) {
    if (passes == kMaxPasses) throw Error("the plans for {} {} do not come to an end", ref.kind, ref.name);
    if (queue_.empty()) {
      const auto next = std::ranges::min_element(timers_, {}, [](const auto& timer) { return timer.second; });
      fruitless = std::exchange(version_at_last_wait, version_) == version_ ? fruitless + 1 : 0;
      now_ = std::max(now_, next->second);
      wake(next->first);
    }
    const kube::WorkKey key = queue_.front();
    queue_.pop_front();
    queued_.erase(key);
    run_pass(key);
  }
}

plan::Plan Rehearsal::make_plan(const Json& object) const {
  const std::string kind = ObjectRef::of(object).kind;
  plan::Inputs inputs{caches_, settings_, waits_for_timers(kind) ? now_ : start_, std::to_string(version_)};
  const auto plan = plan::find_controller(kind)->plan;
  const Replies replies(plan(object, inputs).questions, object);
  inputs.answers = replies.answers;
  return plan(object, inputs);
}

void Rehearsal::run_pass(const kube::WorkKey& key) {
  timers_.erase(key);
  const plan::StoredObject* stored = caches_.find(key.kind, key.ns, key.name);
  if (stored == nullptr) return;
  const Json object = stored->parse();
  const ObjectMeta meta = ObjectMeta::of(object);
  const plan::Plan plan = make_plan(object);
  if (plan.wake_at && waits_for_timers(key.kind)) timers_[key] = *plan.wake_at;
  for (const plan::Action& action : plan.actions) perform(action);
  // As in the operator, a plan that has changed its own object is made again.
  if (ObjectMeta::of(find(meta.ref)).resource_version != meta.resource_version) return;
  for (const plan::Event& event : plan.events) on_event(event);
  if (!plan.status) return;
  Json updated = find(meta.ref).json();
  value_at(updated, {"status"}) = *plan.status;
  store(std::move(updated));
}

void Rehearsal::perform(const plan::Action& action) {
  if (action.event) on_event(*action.event);
  std::visit(Overloaded{[&](const plan::Create& creation) {
                          if (!creation.is_dry_run && !find(ObjectRef::of(creation.object)).exists())
                            create(creation.object);
                        },
                        [&](const plan::Delete& removal) { remove(removal.ref); },
                        [&](const plan::Patch& edit) { patch(edit.ref, edit.changes); },
                        [](const plan::RayWrite&) {}},
             action.request);
}

void Rehearsal::create(Json object) {
  Json& metadata = value_at(object, {"metadata"});
  const std::string id = fmt::format("new-{}", version_);
  value_at(metadata, {"name"}) =
      JsonView(metadata)["name"].text_or(JsonView(metadata)["generateName"].text() + id);
  merge_patch(metadata, JsonObject{{"uid", id}, {"generation", 1}, {"creationTimestamp", format_time(now_)}});
  bring_up(object);
  on_change(object, true);
  store(std::move(object));
}

void Rehearsal::patch(const ObjectRef& ref, const Json& changes) {
  if (!find(ref).exists()) return;
  Json object = find(ref).json();
  merge_patch(object, changes);
  const ObjectMeta meta = ObjectMeta::of(object);
  if (JsonView(object)["spec"].json() != find(ref)["spec"].json()) {
    value_at(object, {"metadata", "generation"}) = meta.generation + 1;
    object_at(object, {"metadata"}).erase("managedFields");
  }
  store(std::move(object));
  if (meta.deleting) remove(ref);
}

void Rehearsal::remove(const ObjectRef& ref) {
  if (!find(ref).exists()) return;
  Json object = find(ref).json();
  const ObjectMeta meta = ObjectMeta::of(object);
  // Only our own finalizers are rehearsed, and a cluster's only waits for a Job.
  if (!meta.finalizers.empty() && is_one_of(meta.ref.kind, {model::kRayJob, model::kRayService})) {
    if (!meta.deleting)
      patch(ref, JsonObject{{"metadata", JsonObject{{"deletionTimestamp", format_time(now_)}}}});
    return;
  }
  objects_.erase(key_of(ref));
  value_at(object, {"metadata", "resourceVersion"}) = std::to_string(++version_);
  for (const op::Caches::Feed& feed : caches_.feeds()) {
    if (op::Caches::selects(feed.selection, object)) feed.cache->deleted(object);
  }
  on_change(object, false);
  if (meta.ref.kind == "Pod") return;
  std::vector<ObjectRef> dependents;
  for (const auto& [key, other] : objects_) {
    if (ControllerRef::of(other).uid == meta.ref.uid) dependents.push_back(key);
  }
  for (const ObjectRef& dependent : dependents) remove(dependent);
}

void Rehearsal::store(Json object) {
  value_at(object, {"metadata", "resourceVersion"}) = std::to_string(++version_);
  for (const op::Caches::Feed& feed : caches_.feeds()) {
    if (op::Caches::selects(feed.selection, object)) feed.cache->changed(object);
  }
  const ObjectRef key = key_of(ObjectRef::of(object));
  objects_[key] = std::move(object);
}

}  // namespace helio::preview
