#pragma once

#include <functional>
#include <set>
#include <string>

#include "base/json.h"
#include "kube/api.h"
#include "net/http.h"
#include "render/pod/tpu.h"

/// Admission reviews: the verdict, the two kinds of review, and the routes that lead to them.
namespace helio::webhook {

/// The answer to one admission request.
struct Verdict {
  std::string denial = {};  ///< Empty if it is allowed.
  Strings warnings = {};
  JsonArray patch = {};
};

enum class Rules : uint8_t { kTpu, kTpuAndNames };

/// Validates an admission request for a Ray custom resource. An update is denied only for errors that it
/// introduces, so that an existing invalid object can still be scaled and deleted.
Verdict validate(JsonView request, Rules rules);

/// The mutating webhook that gives TPU Pods their identity. A Pod's slice and host index come from KubeRay's
/// labels. Without those, a free pair is chosen and made part of the Pod's name, so that the API server
/// rejects a second Pod with the same pair.
class Mutator {
 public:
  using ListPods = std::function<Task<std::vector<Json>>(kube::Selection)>;

  explicit Mutator(ListPods list_pods) : list_pods_(std::move(list_pods)) {}

  Task<Verdict> mutate(Json request);

 private:
  /// These three throw Error.
  Task<Json> with_identity(Json pod, model::TpuRequest request);
  Task<> refuse_while_replaced_hosts_run(ObjectMeta pod, layout::TpuHost host);
  Task<std::set<render::TpuPlace>> taken_places(std::string ns, layout::TpuHost host);

  ListPods list_pods_;
};

/// Answers one request, on the paths of Google's TPU webhook and of KubeRay's validation.
Task<net::Response> answer(net::Request request, Mutator& mutator);

}  // namespace helio::webhook
