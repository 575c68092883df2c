#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

/// Kubernetes' WebSocket protocol, in which a message is the number of a channel and then bytes of it.
namespace helio::kube {

/// Of a port-forward. Channel 0 has the data, and 1 an error's text.
class PortChannels {
 public:
  /// Returns the data in it, if any. Throws net::NetworkError for an error's text.
  std::string_view take(std::string_view message);

 private:
  std::array<size_t, 2> port_bytes_left_ = {2, 2};  ///< Each channel begins with the port's number.
};

/// Of an exec. Channels 1 and 2 have the command's two streams, and 3 how it ended.
class ExecChannels {
 public:
  /// Returns the standard output in it, if any. Throws Error for a malformed ending.
  std::string_view take(std::string_view message);
  /// Once the command has ended: why it failed, or an empty string.
  [[nodiscard]] const std::optional<std::string>& ending() const { return ending_; }

 private:
  std::string complaint_;
  std::optional<std::string> ending_;
};

}  // namespace helio::kube
