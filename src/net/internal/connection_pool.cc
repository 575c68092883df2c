#include "net/internal/connection_pool.h"

#include <poll.h>

namespace helio::net {
namespace {

constexpr size_t kMaxIdle = 16;
/// Well below the idle limits of API servers and load balancers, so that a write does not race with a close.
constexpr Duration kMaxIdleTime = 30s;

/// Whether an idle connection is still usable. If it is readable, the server is closing it.
bool is_quiet(Stream& stream) {
  pollfd watched{.fd = stream.socket()->native_handle(), .events = POLLIN, .revents = 0};
  return stream.socket()->is_open() && ::poll(&watched, 1, 0) == 0;
}

}  // namespace

Task<std::unique_ptr<Stream>> ConnectionPool::take(Instant deadline) {
  while (!idle_.empty()) {
    Idle newest = std::move(idle_.back());
    idle_.pop_back();
    if (os::monotonic_now() - newest.since < kMaxIdleTime && is_quiet(*newest.stream)) {
      co_return std::move(newest.stream);
    }
  }
  std::unique_ptr<Stream> stream;
  if (open_pipe_) {
    stream = pipe_stream(co_await open_pipe_());
  } else {
    stream = co_await dialer_.dial(deadline);
  }
  std::erase_if(sockets_, [](const auto& socket) { return socket.expired(); });
  sockets_.push_back(stream->socket());
  co_return stream;
}

void ConnectionPool::give_back(std::unique_ptr<Stream> stream) {
  idle_.push_back({std::move(stream), os::monotonic_now()});
  if (idle_.size() > kMaxIdle) idle_.pop_front();
}

void ConnectionPool::shut_down() {
  idle_.clear();
  for (const auto& weak : sockets_) {
    if (const auto socket = weak.lock()) ::shutdown(socket->native_handle(), SHUT_RDWR);
  }
}

}  // namespace helio::net
