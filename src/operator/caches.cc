#include "operator/caches.h"

#include "render/labels.h"

namespace helio::op {
namespace {

constexpr const char* kByName = "metadata.name=";

ObjectRef without_uid(ObjectRef ref) {
  ref.uid.clear();
  return ref;
}

}  // namespace

Caches::Caches(const Strings& namespaces, ChangeRouter::Wake wake)
    : router_(*this, std::move(wake)),
      nodes_({[this](JsonView node) { return view_of(node); }, nullptr,
              [this](const std::string& /*ns*/, const NodeView* before, const NodeView* after) {
                route_node(before, after);
              }}),
      api_servers_({render::ApiServers::in_endpoint_slice, nullptr,
                    [this](const std::string& /*ns*/, const render::ApiServers* /*before*/,
                           const render::ApiServers* /*after*/) {
                      for (const auto& [watched, in] : scopes_) {
                        for (const auto& [kind, store] : in.stored)
                          store.for_each([&](const std::string& ns, const plan::StoredObject& one) {
                            router_.route_api_servers(ns, one);
                          });
                      }
                    }}) {
  for (const auto& ns : namespaces.empty() ? Strings{""} : namespaces) {
    if (!scopes_.contains(ns)) add_scope(ns);
  }
}

void Caches::add_scope(const std::string& watched) {
  const auto cluster_of = [](JsonView pod) {
    return pod["metadata"]["labels"][render::label::kCluster].text();
  };
  const auto on_pod = [this](const std::string& ns, const plan::PodView* before, const plan::PodView* after) {
    deaths_.note({ns, before, after}, *this);
    router_.route(plan::Change<plan::PodView>{ns, before, after});
  };
  const auto on_object = [this](const std::string& ns, const plan::StoredObject* before,
                                const plan::StoredObject* after) {
    if (after == nullptr) deaths_.forget(before->uid);
    router_.route(plan::Change<plan::StoredObject>{ns, before, after});
  };
  kube::Store<plan::PodView> pods({plan::PodView::of, cluster_of, on_pod});
  Scope& added = scopes_.emplace(watched, Scope{.stored = {}, .pods = std::move(pods)}).first->second;
  for (const plan::Controller* controller : plan::controllers()) {
    const model::Kind& kind = controller->kind;
    kube::Store<plan::StoredObject> store({plan::StoredObject::of, controller->index_key, on_object});
    feeds_.push_back({{kind.api_version, kind.name, watched},
                      &added.stored.emplace(kind.name, std::move(store)).first->second,
                      !controller->is_required});
  }
  feeds_.push_back({kube::outlines_of({"v1", "Pod", watched, render::label::kCluster}), &added.pods});
}

void Caches::add_resource_feeds(const plan::Settings& settings) {
  allowed_node_labels_ = split(settings.allowed_node_labels, ',');
  std::vector<plan::Watch> watches;
  for (const plan::Controller* controller : plan::controllers()) {
    if (controller->watches == nullptr) continue;
    for (const plan::Watch& watch : controller->watches(settings.render)) {
      if (std::ranges::count(watches, watch) == 0) watches.push_back(watch);
    }
  }
  const auto owner_of = [](JsonView object) { return ControllerRef::of(object).uid; };
  const auto on_change = [this](const std::string& /*ns*/, const plan::ResourceView* before,
                                const plan::ResourceView* after) {
    if (before != nullptr) router_.route(*before);
    if (after != nullptr) router_.route(*after);
  };
  for (auto& [ns, in] : scopes_) {
    for (const plan::Watch& watch : watches) {
      auto& [kind, store] = in.resources.emplace_back(
          watch.kind, kube::Store<plan::ResourceView>({plan::ResourceView::of, owner_of, on_change}));
      const std::string fields = watch.name.empty() ? "" : kByName + std::string(watch.name);
      feeds_.push_back(
          {kube::outlines_of({std::string(watch.api_version), kind, ns, std::string(watch.label), fields}),
           &store, watch.is_optional});
    }
  }
  feeds_.push_back({{"v1", "Node"}, &nodes_, /*is_optional=*/true});
  feeds_.push_back(
      {{"discovery.k8s.io/v1", "EndpointSlice", "default", "", kByName + std::string("kubernetes")},
       &api_servers_,
       /*is_optional=*/true});
}

Caches::NodeView Caches::view_of(JsonView node) const {
  NodeView view{ObjectRef::of(node).name, plan::Notice::of(node), {}};
  for (const std::string& key : allowed_node_labels_) {
    if (const JsonView value = node["metadata"]["labels"][key]; value.exists())
      view.labels[key] = value.text();
  }
  return view;
}

std::optional<StringMap> Caches::labels_of(const std::string& node) const {
  const NodeView* found = nodes_.find("", node);
  return found != nullptr ? std::optional(found->labels) : std::nullopt;
}

render::ApiServers Caches::api_servers() const {
  const render::ApiServers* found = api_servers_.find("default", "kubernetes");
  return found != nullptr ? *found : render::ApiServers();
}

void Caches::route_node(const NodeView* before, const NodeView* after) const {
  if ((before == nullptr || !before->notice) && (after == nullptr || !after->notice)) return;
  const std::string& name = (after != nullptr ? after : before)->name;
  for (const auto& [watched, in] : scopes_) {
    in.pods.for_each([&](const std::string& ns, const plan::PodView& pod) {
      if (pod.node == name) router_.route(plan::Change<plan::PodView>{ns, &pod, &pod});
    });
  }
}

plan::Notice Caches::notice_on(const std::string& node) const {
  const NodeView* found = nodes_.find("", node);
  return found != nullptr ? found->notice : plan::Notice();
}

std::optional<std::vector<const plan::ResourceView*>> Caches::resources_in(const std::string& ns,
                                                                           std::string_view kind) const {
  for (const auto& [stored_kind, store] : scope(ns).resources) {
    if (stored_kind == kind && store.has_listed()) return store.named_like(ns, "");
  }
  return std::nullopt;
}

bool Caches::selects(const kube::Selection& selection, JsonView object) {
  const JsonView metadata = object["metadata"];
  return object["kind"].text() == selection.kind &&
         (selection.ns.empty() || selection.ns == metadata["namespace"].text()) &&
         (selection.fields.empty() || selection.fields == kByName + metadata["name"].text()) &&
         (selection.labels.empty() || metadata["labels"][selection.labels].exists());
}

bool Caches::assume(JsonView object) {
  bool covered = false;
  for (const Feed& feed : feeds_) {
    if (!selects(feed.selection, object)) continue;
    feed.cache->assume(object);
    covered = true;
  }
  return covered;
}

void Caches::assume_gone(const ObjectRef& ref) {
  for (const Feed& feed : feeds_) {
    if (feed.selection.kind == ref.kind) feed.cache->assume_gone(ref);
  }
}

void Caches::assume_pods(const std::string& ns, const std::string& cluster, const kube::VersionedList& pods) {
  for (const Json& pod : pods.objects) assume(pod);
  scopes_.at(scope_name(ns)).pods.assume_complete(ns, cluster, pods.resource_version);
}

void Caches::trust_pods(const kube::WorkKey& owner) {
  if (pods_in_doubt_.erase(owner) > 0) router_.route_settled_pods(owner);
}

void Caches::note_foreign(JsonView object) {
  plan::ResourceView view = plan::ResourceView::of(object);
  view.is_foreign = true;
  foreign_[without_uid(view.ref)] = view;
}

void Caches::forget_foreign(const ObjectRef& ref) { foreign_.erase(without_uid(ref)); }

plan::StoredObjects Caches::all(std::string_view kind) const {
  plan::StoredObjects found;
  for (const auto& [ns, in] : scopes_)
    stored(kind, ns).for_each(
        [&](const std::string& /*ns*/, const plan::StoredObject& one) { found.push_back(&one); });
  return found;
}

const plan::ResourceView* Caches::resource(const ObjectRef& ref) const {
  for (const auto& [kind, store] : scope(ref.ns).resources) {
    if (const plan::ResourceView* found = kind == ref.kind ? store.find(ref.ns, ref.name) : nullptr)
      return found;
  }
  const auto foreign = foreign_.find(without_uid(ref));
  return foreign == foreign_.end() ? nullptr : &foreign->second;
}

std::vector<const plan::ResourceView*> Caches::resources_of(const ObjectRef& owner) const {
  std::vector<const plan::ResourceView*> owned;
  for (const auto& [kind, store] : scope(owner.ns).resources) {
    std::ranges::copy(store.indexed(owner.ns, owner.uid), std::back_inserter(owned));
  }
  return owned;
}

}  // namespace helio::op
