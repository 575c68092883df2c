#pragma once

#include "kube/client.h"
#include "plan/ray_view.h"
#include "ray/gcs_client.h"
#include "ray/jobs_client.h"

namespace helio::op {

/// Makes clients for a head, with its token. Throws Error.
class HeadAccess {
 public:
  HeadAccess(kube::Client& client, bool through_api_server)
      : client_(client), through_api_server_(through_api_server) {}

  Task<ray::JobsClient> dashboard(const plan::Head& head, Duration timeout);
  Task<ray::GcsClient> gcs(const plan::Head& head, Duration timeout);

 private:
  Task<std::string> token(const plan::Head& head);

  kube::Client& client_;
  bool through_api_server_;
};

}  // namespace helio::op
