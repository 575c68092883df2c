#pragma once

#include <string>

#include "server/method.h"

namespace helio::server {

/// Calls a cluster's Jobs API through the API server's proxy to the head Service, so the caller needs the
/// `services/proxy` permission. Errors are thrown as Failure or kube::ApiError.
class JobsApi {
 public:
  static Task<JobsApi> of(Call& call, std::string ns, std::string cluster_name);

  /// `tail` follows "/api/jobs/".
  Task<Json> send(std::string method, std::string tail, std::string body);

 private:
  JobsApi(kube::Client& client, std::string prefix, std::string token)
      : client_(&client), prefix_(std::move(prefix)), token_(std::move(token)) {}

  kube::Client* client_;
  std::string prefix_;
  std::string token_;
};

}  // namespace helio::server
