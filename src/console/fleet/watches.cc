#include "console/fleet/watches.h"

#include <algorithm>

#include "history/logs/segment.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "render/labels.h"

namespace helio::console {
namespace {

std::string subject_of(const std::string& feed, JsonView object) {
  if (feed == Watches::kWarnings) return object["involvedObject"]["name"].text();
  if (feed == Watches::kSubmitters) return object["metadata"]["labels"]["job-name"].text();
  return feed == Watches::kRayPods ? object["metadata"]["labels"][render::label::kCluster].text() : "";
}

Watches::Packed pack(const std::string& feed, JsonView object) {
  const std::string kind = object["involvedObject"]["kind"].text();
  Watches::Packed packed{object["metadata"]["name"].text(), subject_of(feed, object), kind, ""};
  if (feed == Watches::kWarnings && kind != "Pod" && kind != "Job" && model::find_kind(kind) == nullptr)
    return packed;
  Json kept = object.json();
  object_at(kept, {"metadata"}).erase("managedFields");
  const std::string text = to_json_text(kept);
  packed.bytes = history::compress(text);
  packed.size = text.size();
  return packed;
}

}  // namespace

Json Watches::Packed::parse() const {
  return parsed_or_null(parse_json, history::decompress(bytes, {.start = 0, .end = size}).value_or(""));
}

Strings Watches::feeds() {
  Strings all = {kRayPods, kSubmitters, kWarnings};
  for (const model::Kind* kind : model::all_kinds()) all.push_back(kind->name);
  return all;
}

kube::Selection Watches::selection_of(const std::string& feed, const std::string& ns) {
  if (feed == kRayPods) return remote::ray_pods(ns, "");
  if (feed == kSubmitters)
    return {"v1", "Pod", ns, fmt::format("{}={},job-name", render::label::kOriginKind, model::kRayJob)};
  if (feed == kWarnings) return {"v1", "Event", ns, "", "type=Warning"};
  return remote::all_of_kind(feed, ns);
}

Watches::Watch& Watches::add(const std::string& feed, const std::string& ns) {
  const auto tell = [this, feed](const std::string& where, const Packed* before, const Packed* after) {
    if (before != nullptr && (after == nullptr || after->about != before->about))
      on_change_(feed, where, *before);
    if (after != nullptr) on_change_(feed, where, *after);
  };
  kube::Store<Packed> store({std::bind_front(pack, feed), std::bind_front(subject_of, feed), tell});
  return watches_.emplace(std::pair(feed, ns), Watch{std::move(store)}).first->second;
}

void Watches::follow(const std::string& feed, const std::string& ns) {
  if (client_ == nullptr || watches_.contains({feed, ns})) return;
  Watch& watch = add(feed, ns);
  watch.watcher = std::make_unique<kube::Watcher>(*client_, selection_of(feed, ns), watch.store,
                                                  kube::WatchOptions{.is_optional = true});
  tasks_.spawn(watch.watcher->run());
}

kube::Cache& Watches::cache_fed_by_caller(const kube::Selection& selection) {
  return add(selection.kind == "Pod" ? kRayPods : selection.kind, selection.ns).store;
}

const kube::Store<Watches::Packed>* Watches::store_of(const std::string& feed, const std::string& ns) const {
  for (const std::string& scope : {ns, std::string()}) {
    const auto watch = watches_.find({feed, scope});
    if (watch != watches_.end() && watch->second.store.has_listed()) return &watch->second.store;
  }
  return nullptr;
}

const Watches::Packed* Watches::find(const std::string& feed, const std::string& ns,
                                     const std::string& name) const {
  const kube::Store<Packed>* store = store_of(feed, ns);
  return store == nullptr ? nullptr : store->find(ns, name);
}

void Watches::add_about(const std::string& feed, const std::string& ns, const std::string& name,
                        std::vector<Json>& objects) const {
  const kube::Store<Packed>* store = store_of(feed, ns);
  if (store == nullptr || name.empty()) return;
  for (const Packed* one : store->indexed(ns, name)) {
    if (one->size > 0) objects.push_back(one->parse());
  }
}

bool Watches::is_listing() const {
  return std::ranges::any_of(watches_, [](const auto& one) {
    const Watch& watch = one.second;
    return !watch.store.has_listed() && (!watch.watcher || watch.watcher->last_error().empty());
  });
}

std::string Watches::trouble() const {
  for (const auto& [key, watch] : watches_) {
    const kube::Watcher* watcher = watch.watcher.get();
    if (watcher == nullptr || watcher->is_forbidden() || watcher->last_error().empty()) continue;
    if (!watcher->kind_is_missing()) return watcher->last_error();
    if (key.first == model::kRayCluster) return "it has no Ray CRDs; see helio install --help";
  }
  return "";
}

}  // namespace helio::console
