#include "kube/pod_streams.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "kube/wire.h"
#include "net/http.h"

namespace helio::kube {
namespace {

constexpr size_t kMaxComplaintBytes = 1000;

class ForwardedPort final : public net::Pipe {
 public:
  explicit ForwardedPort(net::WebSocket socket) : socket_(std::move(socket)) {}

  net::WebSocket& carrier() override { return socket_; }

  Task<std::string> read() override {
    while (true) {
      const std::optional<std::string> message = co_await socket_.read();
      if (!message) co_return "";
      if (const std::string_view bytes = channels_.take(*message); !bytes.empty())
        co_return std::string(bytes);
    }
  }

  Task<> write(std::string_view bytes) override { return socket_.write(std::string(1, '\0').append(bytes)); }

 private:
  net::WebSocket socket_;
  PortChannels channels_;
};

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

Task<std::unique_ptr<net::Pipe>> forward_port(Client& client, ObjectRef pod, int64_t port) {
  net::WebSocket socket =
      co_await client.upgrade(fmt::format("{}/portforward?ports={}", object_path(pod), port));
  co_return std::make_unique<ForwardedPort>(std::move(socket));
}

Task<std::string> exec(Client& client, ObjectRef pod, std::string container, Strings command,
                       ByteSink output) {
  std::string target = object_path(pod) + "/exec?stdout=true&stderr=true&container=" + url_escape(container);
  for (const std::string& word : command) target += "&command=" + url_escape(word);
  net::WebSocket socket = co_await client.upgrade(std::move(target));
  ExecChannels channels;
  while (!channels.ending()) {
    const std::optional<std::string> message = co_await socket.read();
    if (!message) co_return "the connection closed before the command ended";
    if (const std::string_view bytes = channels.take(*message); !bytes.empty()) output(bytes);
  }
  co_return channels.ending().value_or("");
}

Task<> read_log(Client& client, ObjectRef pod, StringMap options, ByteSink output) {
  net::Request request{.target = object_path(pod) + "/log?", .timeout = 1h};
  for (const auto& [name, value] : options) request.target += fmt::format("{}={}&", name, url_escape(value));
  net::ResponseStream reply = co_await client.stream(std::move(request));
  for (bool more = true; more;) {
    std::string piece;
    more = co_await reply.read_some(piece);
    output(piece);
  }
}

}  // namespace helio::kube
