#pragma once

#include <list>

#include "net/relay.h"
#include "os/console.h"
#include "remote/head.h"

namespace helio::remote {

/// Forwards local ports to a head.
class Session {
 public:
  Session(Head& head, const os::Console& console) : head_(head), console_(console) {}

  /// Returns the local port: Ray's usual one, or another if that is taken.
  uint16_t forward(Head::Port port);
  /// Forwards until cancelled. Throws Error once the head is permanently out of reach.
  Task<> run();

 private:
  Task<std::unique_ptr<net::Pipe>> connect(Head::Port port);
  Task<> watch_head();
  void tell(const std::string& news);

  Head& head_;
  const os::Console& console_;
  std::list<net::Relay> relays_;
  std::string last_news_;
};

}  // namespace helio::remote
