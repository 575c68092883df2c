#include "remote/exec/command.h"

#include <csignal>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "kube/wire.h"
#include "os/output.h"
#include "os/process.h"
#include "os/terminal/terminal.h"
#include "remote/head.h"
#include "remote/objects.h"
#include "render/pod/pod.h"

namespace helio::remote {
namespace {

/// The first byte of each message.
enum Channel : uint8_t { kInput = 0, kOutput = 1, kErrors = 2, kStatus = 3, kSize = 4, kClose = 255 };

constexpr const char* kProtocolWithClose = "v5.channel.k8s.io";

std::string message_on(Channel channel, std::string_view bytes) {
  return std::string(1, static_cast<char>(channel)).append(bytes);
}

/// Throws Error if the command could not be run at all.
int exit_code_in(JsonView status) {
  if (status["status"].text() == "Success") return 0;
  const std::optional<int64_t> code =
      parse_integer(status["details"]["causes"].item_with("reason", "ExitCode")["message"].text());
  if (!code) throw Error("the command could not be run: {}", status["message"].text());
  return static_cast<int>(*code);
}

Task<> copy_input(Command& command, bool has_terminal, const os::Console& console) {
  constexpr Duration kPollPeriod = 5ms;
  os::TerminalSize size;
  bool is_end_unsent = false;
  try {
    while (const std::optional<std::string> typed = os::read_ready_input()) {
      const os::TerminalSize now = has_terminal ? os::terminal_size(STDOUT_FILENO) : size;
      if (std::exchange(size, now) != now) co_await command.resize(now.columns, now.rows);
      if (typed->empty()) co_await os::sleep_for(kPollPeriod);
      if (typed->empty()) continue;
      co_await command.write(*typed);
      is_end_unsent = !command.can_end_input();
    }
    if (command.can_end_input()) co_await command.end_input();
  } catch (const net::NetworkError&) {
    // The command has ended without reading everything. Its output and status are still to come.
    is_end_unsent = false;
  }
  if (is_end_unsent) {
    co_await os::sleep_for(10s);
    console.note(
        "This Kubernetes is too old to pass on the end of the input, in case the command waits for that");
  }
  co_await os::forever();
}

Task<> copy_output(Command& command) {
  while (true) {
    std::optional<Command::Output> output = co_await command.read();
    if (!output) co_return;
    const int fd = output->is_error ? STDERR_FILENO : STDOUT_FILENO;
    co_await os::drain_to(fd, output->bytes);
  }
}

}  // namespace

Task<Container> find_node(kube::Client& client, ObjectRef owner, std::string node) {
  Head head(client, owner);
  const model::RayCluster cluster = co_await head.cluster();
  if (node.empty()) {
    const ObjectRef pod = co_await head.pod();
    node = pod.name;
  }
  Strings names;
  Json pod;
  const kube::ListReceiver pods{.begin = [&] { names.clear(); },
                                .add =
                                    [&](Json one) {
                                      if (names.emplace_back(ObjectRef::of(one).name) == node)
                                        pod = std::move(one);
                                    }};
  co_await client.list_into(kube::outlines_of(ray_pods(owner.ns, cluster.meta.ref.name)), "", pods);
  if (pod.is_null())
    throw Error("--node: RayCluster {} has no Pod {}; it has {}", cluster.meta.ref.name, node,
                abbreviate(join(names, ", "), 500));
  if (const std::string phase = JsonView(pod)["status"]["phase"].text(); phase != "Running")
    throw Error("Pod {} is {}, not Running", node, phase);
  co_return Container{ObjectRef::of(pod), render::ray_container_of(pod)["name"].text()};
}

Task<Command> Command::start(kube::Client& client, Container container, Strings words, bool has_terminal) {
  std::string target =
      fmt::format("{}/exec?stdin=true&stdout=true&{}=true&container={}", kube::object_path(container.pod),
                  has_terminal ? "tty" : "stderr", url_escape(container.name));
  for (const std::string& word : words) target += "&command=" + url_escape(word);
  net::WebSocket socket =
      co_await client.upgrade(std::move(target), fmt::format("{}, v4.channel.k8s.io", kProtocolWithClose));
  co_return Command(std::move(socket));
}

Task<> Command::write(std::string_view bytes) { return socket_.write(message_on(kInput, bytes)); }

bool Command::can_end_input() const {
  return net::header_value(socket_.head().headers, "Sec-WebSocket-Protocol") == kProtocolWithClose;
}

Task<> Command::end_input() { return socket_.write(message_on(kClose, std::string(1, kInput))); }

Task<> Command::resize(int columns, int rows) {
  return socket_.write(message_on(kSize, to_json_text(JsonObject{{"Width", columns}, {"Height", rows}})));
}

Task<std::optional<Command::Output>> Command::read() {
  while (true) {
    const std::optional<std::string> message = co_await socket_.read();
    if (!message) throw Error("the connection closed before the command ended");
    if (message->size() < 2) continue;
    const auto channel = static_cast<uint8_t>(message->front());
    if (channel == kOutput || channel == kErrors) co_return Output{channel == kErrors, message->substr(1)};
    if (channel != kStatus) continue;
    exit_code_ = exit_code_in(parse_untrusted_json(message->substr(1)));
    co_return std::nullopt;
  }
}

Task<int> run_attached(kube::Client& client, Container container, Strings words, const os::Console& console) {
  const bool has_terminal = ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0;
  Command command = co_await Command::start(client, std::move(container), std::move(words), has_terminal);
  // These are caught so that the terminal is restored.
  os::Signals signals{SIGINT, SIGTERM, SIGHUP};
  std::optional<os::RawTerminal> raw;
  if (has_terminal) raw.emplace();
  co_await os::race(os::race(copy_output(command), copy_input(command, has_terminal, console)),
                    signals.wait());
  co_return signals.last() != 0 ? os::kKilledBySignal + signals.last() : command.exit_code();
}

}  // namespace helio::remote
