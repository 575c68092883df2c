#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace helio::server {

/// gRPC's status codes.
enum class Code : uint8_t {
  kOk = 0,
  kCanceled = 1,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kAborted = 10,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kUnauthenticated = 16,
};

int http_status(Code code);
/// The name used in metrics, such as "NotFound".
std::string_view name_of(Code code);

class Failure : public Error {
 public:
  Failure(Code code, const std::string& message) : Error(message), code_(code) {}
  /// Converts any exception to the status that the caller receives.
  static Failure from(const std::exception& error);

  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

}  // namespace helio::server
