#pragma once

#include "base/formats/exposition.h"
#include "server/callers.h"
#include "server/failure.h"
#include "server/method.h"

namespace helio::server {

/// Increments a counter for as long as it exists.
class InFlight {
 public:
  explicit InFlight(size_t& count) : count_(count) { ++count_; }
  InFlight(const InFlight&) = delete;
  InFlight& operator=(const InFlight&) = delete;
  ~InFlight() { --count_; }

 private:
  size_t& count_;
};

/// An incoming call, as the gRPC or REST transport passes it to the Dispatcher.
struct IncomingCall {
  std::string authorization;
  std::string ray_authorization;
  /// Reads the request into the message, and adds any warnings. Not called if authentication fails.
  std::function<Task<>(pb::Message&, Strings&)> read;
  /// Waits until the caller disconnects or cancels, and then throws.
  std::function<Task<>()> notice_departure;
  Duration patience = Duration::max();
};

struct Outcome {
  Code code = Code::kOk;
  std::string message;
  Method::Reply reply;  ///< If the code is kOk.
  Strings warnings;     ///< Few, short and ASCII, because they are sent in headers.
};

/// Runs each v1 call, from gRPC or REST, with authentication, limits, metrics and logging.
class Dispatcher {
 public:
  Dispatcher(const Callers& callers, Duration timeout, Exposition& metrics)
      : callers_(callers), timeout_(timeout), metrics_(metrics) {}

  Task<Outcome> dispatch(const Method& method, const IncomingCall& arrival);

 private:
  Task<> perform(const Method& method, const IncomingCall& arrival, Outcome& outcome);
  void record(const Method& method, const Outcome& outcome, double seconds);

  const Callers& callers_;
  Duration timeout_;
  Exposition& metrics_;
  size_t running_ = 0;
};

}  // namespace helio::server
