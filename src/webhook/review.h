#pragma once

#include <functional>
#include <string>

#include "base/json.h"
#include "kube/api.h"
#include "net/http.h"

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

using ListPods = std::function<Task<std::vector<Json>>(kube::Selection)>;

/// The mutating webhook that gives TPU Pods their identity. A Pod's slice and host index come from KubeRay's
/// labels. Without those, a free pair is chosen and made part of the Pod's name, so that the API server
/// rejects a second Pod with the same pair.
Task<Verdict> mutate(Json request, const ListPods& list_pods);

/// Answers one request, on the paths of Google's TPU webhook and of KubeRay's validation.
Task<net::Response> answer(net::Request request, const ListPods& list_pods);

}  // namespace helio::webhook
