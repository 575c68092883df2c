#include "ray/jobs_client.h"

#include "base/encoding.h"

namespace helio::ray {
namespace {

/// For requests that carry data or start a process.
constexpr Duration kSlowRequestTimeout = 120s;

/// Errors are plain text: a Python traceback whose last line has the cause.
std::string cause_of(const net::Response& response) {
  constexpr size_t kMaxBytes = 500;
  Strings lines = split(response.body, '\n');
  std::erase(lines, ".");
  return lines.empty() ? "" : abbreviate(lines.back(), kMaxBytes);
}

void expect_success(const net::Response& response) {
  if (!response.ok()) throw Error("Ray's dashboard answered {}: {}", response.status, cause_of(response));
}

std::optional<Time> time_in(JsonView milliseconds) {
  const int64_t count = milliseconds.integer().value_or(0);
  return count > 0 ? std::optional(Time(Duration(count))) : std::nullopt;
}

}  // namespace

JobsClient::JobsClient(Transport transport, std::string token, Duration timeout)
    : transport_(std::move(transport)), token_(std::move(token)), timeout_(timeout) {}

Task<net::Response> JobsClient::send(std::string method, std::string target, std::string body) {
  net::Request request{.method = std::move(method), .target = std::move(target), .body = std::move(body)};
  request.timeout = request.body.empty() ? timeout_ : kSlowRequestTimeout;
  // One head must not be able to fill the memory of an operator that serves many.
  request.max_reply_bytes = size_t{16} << 20U;
  if (request.method == "POST") request.headers.emplace_back("Content-Type", "application/json");
  // Not Authorization, which Kubernetes' proxy keeps for itself.
  if (!token_.empty()) request.headers.emplace_back("X-Ray-Authorization", "Bearer " + token_);
  return transport_(std::move(request));
}

Task<Json> JobsClient::get(std::string target) {
  const net::Response response = co_await send("GET", std::move(target), "");
  expect_success(response);
  co_return parse_json(response.body);
}

Task<HeadInfo> JobsClient::head() {
  const Json reply = co_await get("/api/version");
  co_return HeadInfo{JsonView(reply)["ray_version"].text(), JsonView(reply)["session_name"].text()};
}

Task<std::optional<JobInfo>> JobsClient::job(std::string id) {
  const net::Response response = co_await send("GET", "/api/jobs/" + url_escape(id), "");
  // Something in between may answer 404 too, and that says nothing about the job.
  if (response.status == 404 && contains(response.body, "does not exist")) co_return std::nullopt;
  expect_success(response);
  const Json json = parse_json(response.body);
  const JsonView reply = json;
  if (reply["status"].text().empty()) throw Error("Ray's dashboard gave no status for job {}", id);
  co_return JobInfo{.status = reply["status"].text(),
                    .message = reply["message"].text(),
                    .exit_code = reply["driver_exit_code"].integer(),
                    .start_time = time_in(reply["start_time"]),
                    .end_time = time_in(reply["end_time"])};
}

Task<> JobsClient::submit(Json request) {
  const net::Response response = co_await send("POST", "/api/jobs/", to_json_text(request));
  if (!response.ok() && contains(response.body, "already exists")) co_return;
  // The head wraps a 400 from its agent in a 500.
  if (response.status == 400 || contains(response.body, "status code 400"))
    throw JobRefused(cause_of(response));
  expect_success(response);
}

Task<> JobsClient::stop(std::string id) {
  const net::Response response = co_await send("POST", "/api/jobs/" + url_escape(id) + "/stop", "");
  if (response.status != 404) expect_success(response);
}

Task<> JobsClient::upload(std::string name, std::string content) {
  const std::string target = "/api/packages/gcs/" + url_escape(name);
  // Asking also keeps Ray from collecting the package before the job starts.
  net::Response response = co_await send("GET", target, "");
  if (response.status == 404) response = co_await send("PUT", target, std::move(content));
  expect_success(response);
}

}  // namespace helio::ray
