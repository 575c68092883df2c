#pragma once

#include <string>

#include "kube/auth/access.h"

namespace helio::server {

struct Settings {
  std::string grpc_address = ":8887";
  std::string http_address = ":8888";
  Duration call_timeout = 60s;
  bool serves_v2 = true;
  bool allows_anonymous = false;
  std::string allowed_origin;
  std::string swagger_folder;
  std::string certificate_file;  ///< Without one, there is no TLS.
  std::string key_file;
  kube::Access access;
};

}  // namespace helio::server
