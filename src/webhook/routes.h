#pragma once

#include "net/http.h"
#include "webhook/mutation.h"

namespace helio::webhook {

/// Answers one request, on the paths of Google's TPU webhook and of KubeRay's validation.
Task<net::Response> answer(net::Request request, Mutator& mutator);

}  // namespace helio::webhook
