#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

/// Kubernetes' WebSocket channel protocol: each message is a channel number followed by that channel's bytes.
namespace helio::kube {

/// Decodes the messages of a port-forward. Channel 0 carries data, and channel 1 an error message.
class PortChannels {
 public:
  /// Returns the data in `message`, if any. Throws net::NetworkError if it is an error message.
  std::string_view take(std::string_view message);

 private:
  std::array<size_t, 2> port_bytes_left_ = {2, 2};  ///< Each channel begins with the port's number.
};

/// Decodes the messages of an exec. Channel 1 is stdout, 2 is stderr, and 3 the command's final status.
class ExecChannels {
 public:
  /// Returns the stdout bytes in `message`, if any. Throws Error if the final status is malformed.
  std::string_view take(std::string_view message);
  /// Unset while the command runs. Afterwards, why it failed, or "" if it succeeded.
  [[nodiscard]] const std::optional<std::string>& ending() const { return ending_; }

 private:
  std::string complaint_;
  std::optional<std::string> ending_;
};

}  // namespace helio::kube
