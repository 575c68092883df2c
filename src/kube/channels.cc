#include "kube/channels.h"

#include <algorithm>

#include "base/formats/json_limits.h"
#include "net/http.h"

namespace helio::kube {
namespace {

constexpr size_t kMaxComplaintBytes = 1000;

}  // namespace

std::string_view PortChannels::take(std::string_view message) {
  if (message.empty()) return {};
  const bool is_error = message.front() != 0;
  size_t& port_bytes = port_bytes_left_.at(is_error ? 1 : 0);
  const size_t skipped = std::min(port_bytes, message.size() - 1);
  port_bytes -= skipped;
  const std::string_view bytes = message.substr(1 + skipped);
  if (is_error && !bytes.empty())
    throw net::NetworkError(net::NetworkError::Kind::kBroken,
                            printable(abbreviate(bytes, kMaxComplaintBytes), "\n"));
  return bytes;
}

std::string_view ExecChannels::take(std::string_view message) {
  if (message.size() < 2) return {};
  const std::string_view bytes = message.substr(1);
  if (message.front() == 1) return bytes;
  if (message.front() == 2) complaint_ += bytes.substr(0, kMaxComplaintBytes - complaint_.size());
  if (message.front() != 3) return {};
  const Json status = parse_untrusted_json(bytes);
  if (JsonView(status)["status"].text() == "Success") {
    ending_ = "";
  } else {
    ending_ = trim(complaint_).empty() ? JsonView(status)["message"].text_or("it failed")
                                       : std::string(trim(complaint_));
  }
  return {};
}

}  // namespace helio::kube
