#pragma once

#include "kube/client.h"
#include "os/console.h"

namespace helio::remote {

struct Container {
  ObjectRef pod;
  std::string name;
};

/// The Ray container of the head of `owner`'s cluster or, if `node` is not empty, of that Pod of the cluster.
/// Throws Error.
Task<Container> find_node(kube::Client& client, ObjectRef owner, std::string node);

/// A command that runs in a container. One task may read while another writes. Its functions throw Error.
class Command {
 public:
  struct Output {
    bool is_error;  ///< It is from standard error.
    std::string bytes;
  };

  static Task<Command> start(kube::Client& client, Container container, Strings words, bool has_terminal);

  Task<> write(std::string_view bytes);
  /// Kubernetes before 1.30 has no way to end the input.
  [[nodiscard]] bool can_end_input() const;
  Task<> end_input();
  Task<> resize(int columns, int rows);

  /// Returns nullopt once the command has ended.
  Task<std::optional<Output>> read();
  [[nodiscard]] int exit_code() const { return exit_code_; }

 private:
  explicit Command(net::WebSocket socket) : socket_(std::move(socket)) {}

  net::WebSocket socket_;
  int exit_code_ = 0;
};

/// Runs a command with this program's standard streams, and with a terminal if they are one. Returns its exit
/// code.
Task<int> run_attached(kube::Client& client, Container container, Strings words, const os::Console& console);

}  // namespace helio::remote
