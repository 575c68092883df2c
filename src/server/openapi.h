#pragma once

#include <string>

namespace helio::server {

/// The v1 API's routes and messages in OpenAPI 3, described by the comments of the .proto files.
std::string openapi_document();

}  // namespace helio::server
