#pragma once

#include <functional>

#include "kube/work_queue.h"
#include "plan/core/controller.h"

namespace helio::op {

/// Turns each change in the caches into the keys of the objects that need a pass.
class ChangeRouter {
 public:
  /// `only_status` is set when the object itself has changed, and only in its status.
  using Wake = std::function<void(const kube::WorkKey& key, bool only_status)>;

  ChangeRouter(const plan::Observed& observed, Wake wake) : observed_(observed), wake_(std::move(wake)) {}

  void route(const plan::Change<plan::StoredObject>& change) const;
  void route(const plan::Change<plan::PodView>& change) const;
  void route(const plan::ResourceView& resource) const;
  /// Wakes the object, if it depends on the API servers' addresses.
  void route_api_servers(const std::string& ns, const plan::StoredObject& object) const;
  void route_settled_pods(const kube::WorkKey& owner) const;

 private:
  /// Calls `hook` on each controller that has it.
  template <class Hook, class... Arguments>
  void tell_controllers(Hook hook, const std::string& ns, const Arguments&... arguments) const;

  const plan::Observed& observed_;
  Wake wake_;
};

}  // namespace helio::op
