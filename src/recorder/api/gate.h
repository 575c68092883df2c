#pragma once

#include <memory>

#include "kube/client.h"
#include "recorder/api/readable.h"
#include "remote/history/protocol.h"

namespace helio::recorder {

/// Whoever has shown a ticket. What Kubernetes says about them is kept for as long as the ticket is valid.
class Caller {
 public:
  Caller(kube::Client& client, JsonView ticket);

  /// Whether the caller has the right in `ns` or, if that is empty, in all namespaces.
  Task<bool> may(remote::Right right, std::string ns);

  std::optional<ReadableHistory> history;
  const Instant admitted_at;

 private:
  kube::Client& client_;
  Json subject_;  ///< For a SubjectAccessReview. Null if the ticket was a Role.
  std::string role_ns_;
  JsonArray rules_;
  std::map<std::string, bool> answers_;
};

/// Turns tickets into callers; see remote/history/protocol.h.
class Gate {
 public:
  Gate(kube::Client& client, std::string own_ns) : client_(client), own_ns_(std::move(own_ns)) {}

  /// Returns null unless `header` shows a valid ticket. Throws Error if Kubernetes cannot be asked.
  Task<std::shared_ptr<Caller>> admit(std::string header);

 private:
  kube::Client& client_;
  std::string own_ns_;
  std::map<ObjectRef, std::shared_ptr<Caller>> callers_;
};

}  // namespace helio::recorder
