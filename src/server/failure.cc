#include "server/failure.h"

#include <algorithm>
#include <array>
#include <map>

#include <boost/system/system_error.hpp>

#include "kube/api.h"
#include "model/cluster/compute_template.h"
#include "net/http.h"
#include "remote/objects.h"

namespace helio::server {
namespace {

struct StatusName {
  Code code;
  int http_status;
  std::string_view name;
};

constexpr std::array kSpellings = {
    StatusName{Code::kOk, 200, "OK"},
    StatusName{Code::kCanceled, 499, "Canceled"},
    StatusName{Code::kInvalidArgument, 400, "InvalidArgument"},
    StatusName{Code::kDeadlineExceeded, 504, "DeadlineExceeded"},
    StatusName{Code::kNotFound, 404, "NotFound"},
    StatusName{Code::kAlreadyExists, 409, "AlreadyExists"},
    StatusName{Code::kPermissionDenied, 403, "PermissionDenied"},
    StatusName{Code::kResourceExhausted, 429, "ResourceExhausted"},
    StatusName{Code::kFailedPrecondition, 400, "FailedPrecondition"},
    StatusName{Code::kAborted, 409, "Aborted"},
    StatusName{Code::kUnimplemented, 501, "Unimplemented"},
    StatusName{Code::kInternal, 500, "Internal"},
    StatusName{Code::kUnavailable, 503, "Unavailable"},
    StatusName{Code::kUnauthenticated, 401, "Unauthenticated"},
};

const StatusName& spelling_of(Code code) { return *std::ranges::find(kSpellings, code, &StatusName::code); }

Code code_of_refusal(int status) {
  static const std::map<int, Code> codes = {{401, Code::kUnauthenticated},   {403, Code::kPermissionDenied},
                                            {404, Code::kNotFound},          {409, Code::kAborted},
                                            {429, Code::kResourceExhausted}, {504, Code::kDeadlineExceeded}};
  if (codes.contains(status)) return codes.at(status);
  return status / 100 == 4 ? Code::kInvalidArgument : Code::kUnavailable;
}

Code code_of(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return failure->code();
  if (const auto* refusal = dynamic_cast<const kube::ApiError*>(&error))
    return code_of_refusal(refusal->code());
  if (const auto* network = dynamic_cast<const net::NetworkError*>(&error))
    return network->kind() == net::NetworkError::Kind::kTimedOut ? Code::kDeadlineExceeded
                                                                 : Code::kUnavailable;
  if (dynamic_cast<const remote::NotFound*>(&error) != nullptr) return Code::kNotFound;
  if (dynamic_cast<const model::UnreadableTemplate*>(&error) != nullptr) return Code::kFailedPrecondition;
  const auto* system = dynamic_cast<const boost::system::system_error*>(&error);
  return system != nullptr && system->code() == boost::system::errc::operation_canceled ? Code::kCanceled
                                                                                        : Code::kInternal;
}

}  // namespace

int http_status(Code code) { return spelling_of(code).http_status; }

std::string_view name_of(Code code) { return spelling_of(code).name; }

Failure Failure::from(const std::exception& error) {
  // gRPC sends the message in a header, which clients cap at 8 KiB after escaping.
  constexpr size_t kMaxMessageBytes = 2000;
  return {code_of(error), abbreviate(printable(error.what()), kMaxMessageBytes)};
}

}  // namespace helio::server
