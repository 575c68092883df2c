#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/json.h"
#include "net/http.h"
#include "os/task.h"
#include "ray/code/package.h"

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
  std::string driver_node = {};  ///< Its id. Like the address, it is empty until the entrypoint has started.
  std::string driver_address = {};
  bool may_run_on_worker = false;  ///< The entrypoint asks for resources.

  static JobInfo from(JsonView record);
  [[nodiscard]] bool has_ended() const { return is_final_job_status(status); }
};

/// What a shell would report had it run the entrypoint itself.
int exit_code_of(const JobInfo& job);

struct HeadInfo {
  std::string ray_version;
  std::string session;  ///< Never empty, and new each time the head starts without its old state.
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

/// Not Authorization, which Kubernetes' proxy and others keep for themselves. Ray reads this one if that is
/// absent.
inline net::Headers::value_type token_header(const std::string& token) {
  return {"X-Ray-Authorization", "Bearer " + token};
}

/// The Jobs and Serve APIs of one dashboard. Calls throw Error and are not retried.
class DashboardClient {
 public:
  /// Carries a request to the dashboard, directly or through a proxy.
  using Transport = std::function<Task<net::Response>(net::Request)>;

  /// A Ray that asks for no token refuses one, so the token is emptied once that shows.
  using SharedToken = std::shared_ptr<std::string>;

  DashboardClient(Transport transport, SharedToken token, Duration timeout);
  DashboardClient(Transport transport, std::string token, Duration timeout)
      : DashboardClient(std::move(transport), std::make_shared<std::string>(std::move(token)), timeout) {}

  [[nodiscard]] const std::string& token() const { return *token_; }

  /// Any route that answers with JSON.
  Task<Json> get(std::string target);
  Task<HeadInfo> head();
  /// Visits each job and driver, however many there are. Strings over `max_string_bytes` read as empty. A job
  /// may be visited twice, if the request had to start over.
  Task<> for_each_job(size_t max_string_bytes, std::function<void(JsonView)> visit);
  /// Nothing if Ray does not know the id.
  Task<std::optional<JobInfo>> job(std::string id);
  /// Succeeds too if the id is taken, so it may be repeated.
  Task<> submit(Json request);
  Task<> stop(std::string id);
  /// The last lines of the job's log, however long that is. With the driver's node, Ray reads only those.
  Task<std::string> log_tail(std::string id, std::string driver_node = "");

  /// Has Serve run exactly the applications of `config`, which is JSON. It may be repeated.
  Task<> deploy(std::string config);
  /// What Serve says of the applications that were deployed so.
  Task<Json> serve_details();

  /// Unless Ray has a package of this name already.
  Task<> upload(Package package);

 private:
  Task<net::Response> send(std::string method, std::string target, std::string body, os::Path body_file = {});
  Task<net::Response> send_with_token(net::Request request);
  /// The body of a successful reply has only its end.
  Task<net::Response> get_end_of(std::string target);

  Transport transport_;
  SharedToken token_;
  Duration timeout_;
};

}  // namespace helio::ray
