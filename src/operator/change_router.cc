#include "operator/change_router.h"

namespace helio::op {

template <class Hook, class... Arguments>
void ChangeRouter::tell_controllers(Hook hook, const std::string& ns, const Arguments&... arguments) const {
  for (const plan::Controller* controller : plan::controllers()) {
    if (controller->*hook == nullptr) continue;
    (controller->*hook)(arguments..., observed_, [&](const std::string& name) {
      if (!name.empty()) wake_({controller->kind.name, ns, name}, false);
    });
  }
}

void ChangeRouter::route(const plan::Change<plan::StoredObject>& change) const {
  const plan::StoredObject& object = change.latest();
  wake_({object.kind, change.ns, object.name},
        change.is_edit() && change.before->without_status == object.without_status);
  tell_controllers(&plan::Controller::on_object, change.ns, change);
}

void ChangeRouter::route(const plan::Change<plan::PodView>& change) const {
  // A Pod that moves to another cluster has left the first.
  if (change.is_edit() && change.before->cluster != change.after->cluster)
    route(plan::Change<plan::PodView>{change.ns, change.before, nullptr});
  tell_controllers(&plan::Controller::on_pod, change.ns, change);
}

void ChangeRouter::route(const plan::ResourceView& resource) const {
  const ControllerRef& owner = resource.controller;
  if (plan::find_controller(owner.kind) != nullptr) wake_({owner.kind, resource.ref.ns, owner.name}, false);
  tell_controllers(&plan::Controller::on_resource, resource.ref.ns, resource);
}

void ChangeRouter::route_api_servers(const std::string& ns, const plan::StoredObject& object) const {
  const auto depends = plan::find_controller(object.kind)->depends_on_api_servers;
  if (depends != nullptr && depends(object)) wake_({object.kind, ns, object.name}, false);
}

void ChangeRouter::route_settled_pods(const kube::WorkKey& owner) const {
  tell_controllers(&plan::Controller::on_pods_settled, owner.ns, owner.ns, owner.name);
}

}  // namespace helio::op
