#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "kube/client.h"

/// Port-forward, exec and logs, through the API server. These functions throw ApiError or net::NetworkError.
namespace helio::kube {

// Kubernetes' WebSocket channel protocol: each message is a channel number followed by that channel's bytes.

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

using ByteSink = std::function<void(std::string_view)>;

/// One TCP connection to a port of the Pod.
Task<std::unique_ptr<net::Pipe>> forward_port(Client& client, ObjectRef pod, int64_t port);

/// Runs a command in a container, without stdin. Returns "" on success, and otherwise why it failed, with the
/// start of its stderr.
Task<std::string> exec(Client& client, ObjectRef pod, std::string container, Strings command,
                       ByteSink output);

/// `options` are those of the API's PodLogOptions, such as "container".
Task<> read_log(Client& client, ObjectRef pod, StringMap options, ByteSink output);

}  // namespace helio::kube
