#pragma once

#include <functional>
#include <memory>

#include "kube/client.h"

/// Port-forward, exec and logs, through the API server. These functions throw ApiError or net::NetworkError.
namespace helio::kube {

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
