#pragma once

#include <functional>
#include <vector>

#include "net/http_server.h"
#include "os/event_loop.h"

namespace helio::testing {

/// An HTTP server on loopback, for answers that a real server cannot be made to give.
class MockServer {
 public:
  /// Besides a reply: a status of kHangUp closes the connection, and kStaySilent leaves it open for ever.
  static constexpr int kHangUp = -1;
  static constexpr int kStaySilent = -2;
  using Script = std::function<net::Response(const net::Request&, size_t number)>;

  explicit MockServer(Script script)
      : script_(std::move(script)), server_("127.0.0.1:0", std::bind_front(&MockServer::answer, this)) {}

  [[nodiscard]] net::Url url() const {
    return {.scheme = "http", .host = "127.0.0.1", .port = server_.port()};
  }
  [[nodiscard]] const std::vector<net::Request>& requests() const { return requests_; }

  /// Serves until `task` ends.
  void serve_during(Task<> task) { os::block_on(os::race(server_.run(), std::move(task))); }

  template <class T>
  T serve_during(Task<T> task) {
    T result;
    serve_during(store(std::move(task), result));
    return result;
  }

 private:
  template <class T>
  static Task<> store(Task<T> task, T& result) {
    result = co_await std::move(task);
  }

  Task<net::Response> answer(net::Request request) {
    requests_.push_back(request);
    net::Response response = script_(request, requests_.size());
    if (response.status == kHangUp) throw Error("hanging up");
    if (response.status == kStaySilent) co_await os::forever();
    co_return response;
  }

  Script script_;
  std::vector<net::Request> requests_;
  net::HttpServer server_;
};

/// Returns once `condition` holds. Throws if it has not after a minute.
inline Task<> until(std::function<bool()> condition) {
  const Instant give_up_at = os::monotonic_now() + 60s;
  while (!condition()) {
    if (os::monotonic_now() > give_up_at) throw std::runtime_error("the condition never held");
    co_await os::sleep_for(5ms);
  }
}

}  // namespace helio::testing
