#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/json.h"
#include "net/http.h"
#include "os/task.h"
#include "ray/package.h"

namespace helio::ray {

inline bool is_final_job_status(std::string_view status) {
  return status == "SUCCEEDED" || status == "FAILED" || status == "STOPPED";
}

struct JobInfo {
  std::string status;
  std::string message;
  std::optional<int64_t> exit_code;  ///< Negative if a signal ended the driver.
  std::optional<Time> start_time;
  std::optional<Time> end_time;

  [[nodiscard]] bool has_ended() const { return is_final_job_status(status); }
};

/// What a shell would report had it run the entrypoint itself.
int exit_code_of(const JobInfo& job);

struct HeadInfo {
  std::string ray_version;
  std::string session;  ///< New each time the head starts without its old state.
};

/// Ray will never accept this request, however often it is sent.
class RequestRefused : public Error {
 public:
  using Error::Error;
};

/// The way to the dashboard is closed, and trying again will not open it.
class NoAccess : public Error {
 public:
  using Error::Error;
};

/// The dashboard wants a token, or another.
class TokenRefused : public NoAccess {
 public:
  using NoAccess::NoAccess;
};

/// Throws Error, with Ray's own words, unless it is a success.
void expect_success(const net::Response& response);
/// Of a bad request. The head wraps a 400 from its agent in a 500.
bool is_refusal(const net::Response& response);

/// The Jobs and Serve APIs of one dashboard. Calls throw Error and are not retried.
class DashboardClient {
 public:
  /// Carries a request to the dashboard, directly or through a proxy.
  using Transport = std::function<Task<net::Response>(net::Request)>;

  DashboardClient(Transport transport, std::string token, Duration timeout);

  /// Any route that answers with JSON.
  Task<Json> get(std::string target);
  Task<HeadInfo> head();
  /// Nothing if Ray does not know the id.
  Task<std::optional<JobInfo>> job(std::string id);
  /// Succeeds too if the id is taken, so it may be repeated.
  Task<> submit(Json request);
  Task<> stop(std::string id);
  /// The last lines of the job's log.
  Task<std::string> log_tail(std::string id);

  /// Has Serve run exactly the applications of `config`, which is JSON. It may be repeated.
  Task<> deploy(std::string config);
  /// What Serve says of the applications that were deployed so.
  Task<Json> serve_details();

  /// Unless Ray has a package of this name already.
  Task<> upload(Package package);

 private:
  Task<net::Response> send(std::string method, std::string target, std::string body, os::Path body_file = {});

  Transport transport_;
  std::string token_;
  Duration timeout_;
};

}  // namespace helio::ray
