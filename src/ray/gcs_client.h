#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "net/http.h"
#include "os/task.h"

namespace helio::ray {

struct Node {
  enum class State : uint8_t { kUnspecified, kRunning, kDead, kIdle, kDraining };

  std::string id;
  std::string instance;  ///< RAY_CLOUD_INSTANCE_ID, which on Kubernetes is the Pod's name.
  std::string ip;
  State state = State::kUnspecified;
  Duration idle_for{};
  /// What Ray has given to tasks and actors, by its name for the resource, such as "GPU".
  std::map<std::string, double> allocated;
};

/// The GCS calls that drain a node and read an uploaded package. They are not a public API, so callers must
/// still work if they fail. Calls throw Error and are not retried.
class GcsClient {
 public:
  /// Makes one unary gRPC call, and returns the reply's message.
  using Transport = std::function<Task<std::string>(net::Request)>;

  GcsClient(Transport transport, std::string token, Duration timeout)
      : transport_(std::move(transport)), token_(std::move(token)), timeout_(timeout) {}

  [[nodiscard]] Task<std::vector<Node>> nodes() const;
  /// Stops new work from going to the node, which exits once its current work ends. Cannot be undone.
  [[nodiscard]] Task<> drain(std::string node_id, Time deadline) const;
  /// Passes the package with this gcs:// URI to `consume`, piece by piece.
  [[nodiscard]] Task<> download(std::string uri, std::function<void(std::string_view)> consume) const;

 private:
  [[nodiscard]] Task<std::string> call(std::string_view method, std::string message) const;
  [[nodiscard]] Task<std::string> send(net::Request request) const;

  Transport transport_;
  std::string token_;
  Duration timeout_;
};

/// The nodes in a GetClusterResourceStateReply. Throws Error.
std::vector<Node> read_nodes(std::string_view reply);

}  // namespace helio::ray
