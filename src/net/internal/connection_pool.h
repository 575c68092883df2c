#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "net/internal/dialer.h"
#include "net/websocket.h"

namespace helio::net {

class ConnectionPool {
 public:
  explicit ConnectionPool(Endpoint endpoint, OpenPipe open_pipe = {})
      : dialer_(std::move(endpoint)), open_pipe_(std::move(open_pipe)) {}

  [[nodiscard]] const Endpoint& endpoint() const { return dialer_.endpoint(); }

  /// Returns an idle connection that is still usable, or opens a new one.
  Task<std::unique_ptr<Stream>> take(Instant deadline);
  void give_back(std::unique_ptr<Stream> stream);
  /// Closes all connections, including those in use.
  void shut_down();

 private:
  struct Idle {
    std::unique_ptr<Stream> stream;
    Instant since;
  };

  Dialer dialer_;
  OpenPipe open_pipe_;
  std::deque<Idle> idle_;
  std::vector<std::weak_ptr<asio::ip::tcp::socket>> sockets_;
};

}  // namespace helio::net
