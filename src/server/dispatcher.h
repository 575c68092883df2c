#pragma once

#include "base/formats/exposition.h"
#include "server/callers.h"
#include "server/failure.h"
#include "server/method.h"

namespace helio::server {

/// Counts one more for as long as it lives.
class UnderWay {
 public:
  explicit UnderWay(size_t& count) : count_(count) { ++count_; }
  UnderWay(const UnderWay&) = delete;
  UnderWay& operator=(const UnderWay&) = delete;
  ~UnderWay() { --count_; }

 private:
  size_t& count_;
};

/// A call as its transport hands it over.
struct Arrival {
  std::string authorization;
  std::string ray_authorization;
  /// Fills the request and adds to the warnings. It is not called for a caller who is turned away.
  std::function<Task<>(pb::Message&, Strings&)> read;
  /// Throws once the caller has stopped waiting.
  std::function<Task<>()> notice_departure;
  Duration patience = Duration::max();
};

struct Outcome {
  Code code = Code::kOk;
  std::string message;
  Method::Reply reply;  ///< If the code is kOk.
  Strings warnings;     ///< Few, short and in ASCII, as they travel in headers.
};

/// All that a v1 call goes through, whichever way it came: identity, limits, metrics and the log.
class Dispatcher {
 public:
  Dispatcher(const Callers& callers, Duration timeout, Exposition& metrics)
      : callers_(callers), timeout_(timeout), metrics_(metrics) {}

  Task<Outcome> dispatch(const Method& method, const Arrival& arrival);

 private:
  Task<> perform(const Method& method, const Arrival& arrival, Outcome& outcome);
  void record(const Method& method, const Outcome& outcome, double seconds);

  const Callers& callers_;
  Duration timeout_;
  Exposition& metrics_;
  size_t running_ = 0;
};

}  // namespace helio::server
