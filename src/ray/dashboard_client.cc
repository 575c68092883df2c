#include "ray/dashboard_client.h"

#include "base/encoding.h"
#include "base/json_limits.h"
#include "base/redaction.h"
#include "os/process.h"

namespace helio::ray {
namespace {

/// For requests that carry data or start a process.
constexpr Duration kSlowRequestTimeout = 120s;
/// For 100 MiB over a home connection.
constexpr Duration kUploadTimeout = 30min;

constexpr const char* kServeTarget = "/api/serve/applications/";

/// All of a long text would take many times its size as lines. Credentials go before a line is cut, since
/// half a URL does not show that it has any.
Strings last_lines(std::string_view text) {
  constexpr size_t kMaxBytes = size_t{256} << 10U;
  const std::string discreet = without_url_credentials(text);
  return split(std::string_view(discreet).substr(discreet.size() - std::min(discreet.size(), kMaxBytes)),
               '\n');
}

/// Errors are plain text: a Python traceback whose last line has the cause.
std::string cause_of(const net::Response& response) {
  constexpr size_t kMaxBytes = 500;
  Strings lines = last_lines(response.body);
  std::erase(lines, ".");
  return lines.empty() ? "" : abbreviate(lines.back(), kMaxBytes);
}

std::optional<Time> time_in(JsonView milliseconds) {
  const int64_t count = milliseconds.integer().value_or(0);
  return count > 0 ? std::optional(Time(Duration(count))) : std::nullopt;
}

}  // namespace

void expect_success(const net::Response& response) {
  if (response.ok()) return;
  const std::string message =
      fmt::format("Ray's dashboard answered {}: {}", response.status, cause_of(response));
  if (response.status == 401 || response.status == 403) throw TokenRefused(message);
  throw Error(message);
}

bool is_refusal(const net::Response& response) {
  return response.status == 400 || contains(response.body, "status code 400");
}

int exit_code_of(const JobInfo& job) {
  if (job.status == "SUCCEEDED") return 0;
  const auto code = static_cast<int>(job.exit_code.value_or(0));
  if (code == 0) return 1;
  return code < 0 ? os::kKilledBySignal - code : code;
}

DashboardClient::DashboardClient(Transport transport, std::string token, Duration timeout)
    : transport_(std::move(transport)), token_(std::move(token)), timeout_(timeout) {}

Task<net::Response> DashboardClient::send(std::string method, std::string target, std::string body,
                                          os::Path body_file) {
  net::Request request{.method = std::move(method), .target = std::move(target), .body = std::move(body)};
  request.timeout = request.body.empty() ? timeout_ : kSlowRequestTimeout;
  if (!body_file.empty()) request.timeout = kUploadTimeout;
  request.body_file = std::move(body_file);
  // One head must not be able to fill the memory of an operator that serves many.
  request.max_reply_bytes = size_t{16} << 20U;
  if (request.method == "POST" || request.target == kServeTarget)
    request.headers.emplace_back("Content-Type", "application/json");
  // Not Authorization, which Kubernetes' proxy keeps for itself.
  if (!token_.empty()) request.headers.emplace_back("X-Ray-Authorization", "Bearer " + token_);
  return transport_(std::move(request));
}

Task<Json> DashboardClient::get(std::string target) {
  const net::Response response = co_await send("GET", std::move(target), "");
  expect_success(response);
  co_return parse_untrusted_json(response.body);
}

Task<HeadInfo> DashboardClient::head() {
  const Json reply = co_await get("/api/version");
  co_return HeadInfo{JsonView(reply)["ray_version"].text(), JsonView(reply)["session_name"].text()};
}

Task<std::optional<JobInfo>> DashboardClient::job(std::string id) {
  const net::Response response = co_await send("GET", "/api/jobs/" + url_escape(id), "");
  // Something in between may answer 404 too, and that says nothing about the job.
  if (response.status == 404 && contains(response.body, "does not exist")) co_return std::nullopt;
  expect_success(response);
  const Json json = parse_untrusted_json(response.body);
  const JsonView reply = json;
  if (reply["status"].text().empty()) throw Error("Ray's dashboard gave no status for job {}", id);
  co_return JobInfo{.status = reply["status"].text(),
                    .message = without_url_credentials(reply["message"].text()),
                    .exit_code = reply["driver_exit_code"].integer(),
                    .start_time = time_in(reply["start_time"]),
                    .end_time = time_in(reply["end_time"])};
}

Task<> DashboardClient::submit(Json request) {
  const net::Response response = co_await send("POST", "/api/jobs/", to_json_text(request));
  if (!response.ok() && contains(response.body, "already exists")) co_return;
  if (is_refusal(response)) throw RequestRefused(cause_of(response));
  expect_success(response);
}

Task<> DashboardClient::stop(std::string id) {
  const net::Response response = co_await send("POST", "/api/jobs/" + url_escape(id) + "/stop", "");
  if (response.status != 404) expect_success(response);
}

Task<std::string> DashboardClient::log_tail(std::string id) {
  constexpr ptrdiff_t kLines = 10;
  constexpr size_t kMaxLineBytes = 400;
  const Json reply = co_await get("/api/jobs/" + url_escape(id) + "/logs");
  Strings lines = last_lines(JsonView(reply)["logs"].text());
  lines.erase(lines.begin(), lines.end() - std::min(kLines, std::ssize(lines)));
  for (std::string& line : lines) line = abbreviate(line, kMaxLineBytes);
  co_return join(lines, "\n");
}

Task<> DashboardClient::deploy(std::string config) {
  const net::Response response = co_await send("PUT", kServeTarget, std::move(config));
  if (response.status == 400) throw RequestRefused(cause_of(response));
  expect_success(response);
}

Task<Json> DashboardClient::serve_details() {
  return get(std::string(kServeTarget) + "?api_type=declarative");
}

Task<> DashboardClient::upload(Package package) {
  const std::string target = "/api/packages/gcs/" + url_escape(package.name);
  // Asking also keeps Ray from collecting the package before the job starts.
  net::Response response = co_await send("GET", target, "");
  if (response.status == 404) response = co_await send("PUT", target, "", package.file);
  expect_success(response);
}

}  // namespace helio::ray
