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

/// When older versions of Ray fail to read a log file, they answer 200 and write this into the text.
inline constexpr std::string_view kLogFetchError = "[get_logs] Fetch log error";

inline bool is_final_job_status(std::string_view status) {
  return status == "SUCCEEDED" || status == "FAILED" || status == "STOPPED";
}

struct JobInfo {
  std::string status;
  std::string message;
  std::optional<int64_t> exit_code;  ///< Negative if a signal ended the driver.
  std::optional<Time> start_time;
  std::optional<Time> end_time;
  std::string driver_node = {};  ///< The node's id. Like the address, empty until the entrypoint starts.
  std::string driver_address = {};
  bool may_run_on_worker = false;  ///< The entrypoint asks for resources.
  bool has_dependencies = false;   ///< Ray installs packages before the job starts.

  static JobInfo from(JsonView record);
  [[nodiscard]] bool has_ended() const { return is_final_job_status(status); }
};

/// The exit code that a shell would report if it had run the entrypoint itself.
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

/// The dashboard cannot be accessed, and retrying will not help.
class NoAccess : public Error {
 public:
  using Error::Error;
};

/// The dashboard requires a token, and ours is missing or wrong.
class TokenRefused : public NoAccess {
 public:
  using NoAccess::NoAccess;
};

/// Throws Error with Ray's error message, unless `response` is a success.
void expect_success(const net::Response& response);
/// Whether Ray rejected the request as invalid. The head wraps a 400 from its job agent in a 500.
bool is_refusal(const net::Response& response);

/// The header for Ray's auth token. It is not `Authorization`, because proxies such as the API server's
/// consume that header. Ray reads this one if `Authorization` is absent.
inline net::Headers::value_type token_header(const std::string& token) {
  return {"X-Ray-Authorization", "Bearer " + token};
}

/// The Jobs and Serve APIs of one dashboard. Calls throw Error and are not retried.
class DashboardClient {
 public:
  /// Carries a request to the dashboard, directly or through a proxy.
  using Transport = std::function<Task<net::Response>(net::Request)>;

  /// Ray rejects requests with a token if authentication is off. The client then clears this shared token.
  using SharedToken = std::shared_ptr<std::string>;

  DashboardClient(Transport transport, SharedToken token, Duration timeout);
  DashboardClient(Transport transport, std::string token, Duration timeout)
      : DashboardClient(std::move(transport), std::make_shared<std::string>(std::move(token)), timeout) {}

  [[nodiscard]] const std::string& token() const { return *token_; }

  /// Sends any request, with the token if Ray takes one.
  Task<net::Response> send_with_token(net::Request request);
  /// Sends a GET to any route that returns JSON.
  Task<Json> get(std::string target);
  Task<HeadInfo> head();
  /// Visits each job and driver, however many there are. Strings over `max_string_bytes` read as empty. A job
  /// may be visited twice, if the request had to start over.
  Task<> for_each_job(size_t max_string_bytes, std::function<void(JsonView)> visit);
  /// Returns nullopt if Ray does not know the id.
  Task<std::optional<JobInfo>> job(std::string id);
  /// Like `job`, with all of Ray's record. That includes the runtime environment's secrets.
  Task<std::optional<Json>> job_record(std::string id);
  /// Idempotent: also succeeds if a job with this id already exists.
  Task<> submit(Json request);
  Task<> stop(std::string id);
  /// Returns the last lines of a job's log of any size. Given `driver_node`, Ray reads only the log's end.
  Task<std::string> log_tail(std::string id, std::string driver_node = "");

  /// Makes Serve run exactly the applications in `config`, which is JSON. Idempotent.
  Task<> deploy(std::string config);
  /// Serve's status for the applications that were deployed from a configuration, as by `deploy`.
  Task<Json> serve_details();

  /// Uploads `package`, unless Ray already has one of that name.
  Task<> upload(Package package, std::function<void(uintmax_t bytes)> on_sent = {});
  /// Asking also keeps Ray from deleting the package before the job starts.
  Task<bool> has_package(std::string name);
  Task<> put_package(std::string name, std::string bytes);

 private:
  Task<net::Response> send(std::string method, std::string target, std::string body);
  /// Sends a GET, and keeps only the end of a successful reply's body.
  Task<net::Response> get_end_of(std::string target);

  Transport transport_;
  SharedToken token_;
  Duration timeout_;
};

}  // namespace helio::ray
