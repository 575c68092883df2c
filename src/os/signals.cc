#include "os/signals.h"

#include <csignal>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "os/event_loop.h"

namespace helio::os {

struct Signals::Set {
  boost::asio::signal_set signals{event_loop()};
};

Signals::Signals(std::initializer_list<int> numbers) : set_(std::make_unique<Set>()) {
  for (const int number : numbers) {
    struct sigaction present{};
    ::sigaction(number, nullptr, &present);
    // Leave SIGHUP ignored if it already is, as under nohup.
    if (number != SIGHUP || present.sa_handler != SIG_IGN) set_->signals.add(number);
  }
}

Signals::~Signals() = default;

Task<> Signals::wait() { last_ = co_await set_->signals.async_wait(boost::asio::use_awaitable); }

Task<> Signals::wait_for_request_to_stop() {
  int number = 0;
  while (number != SIGINT && number != SIGTERM)
    number = co_await set_->signals.async_wait(boost::asio::use_awaitable);
  last_ = number;
}

}  // namespace helio::os
