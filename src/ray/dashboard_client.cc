#include "ray/dashboard_client.h"

#include <algorithm>
#include <array>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "base/formats/json_list_reader.h"
#include "base/redaction.h"
#include "os/process.h"

namespace helio::ray {
namespace {

/// For requests that carry data or start a process.
constexpr Duration kSlowRequestTimeout = 120s;
/// Long enough for 100 MiB over a home connection.
constexpr Duration kUploadTimeout = 30min;

/// How much of the end of a long log is kept.
constexpr size_t kKeptBytes = size_t{1} << 20U;

constexpr const char* kServeTarget = "/api/serve/applications/";

/// Splits only the end of `text` into lines, because a long text takes many times its size as lines.
/// Credentials are redacted first, since they cannot be recognized in a URL that is cut in half.
Strings last_lines(std::string_view text) {
  constexpr size_t kMaxBytes = size_t{256} << 10U;
  const std::string discreet = without_url_credentials(text);
  return split(std::string_view(discreet).substr(discreet.size() - std::min(discreet.size(), kMaxBytes)),
               '\n');
}

/// Pydantic 2 names each field on a line, and says on the next what is wrong with it. What follows in
/// brackets quotes the input, which may hold secrets.
std::string refused_fields(const Strings& lines) {
  Strings faults;
  for (size_t at = 1; at < lines.size(); ++at) {
    const size_t details = lines[at].find(" [type=");
    if (details != std::string::npos) faults.push_back(lines[at - 1] + ": " + lines[at].substr(0, details));
  }
  return join(faults, "; ");
}

/// Errors are plain text: a Python traceback whose last line has the cause, or a list of refused fields.
std::string cause_of(const net::Response& response) {
  constexpr size_t kMaxBytes = 500;
  Strings lines = last_lines(response.body);
  std::erase(lines, ".");
  if (lines.empty()) return "";
  const std::string fields = refused_fields(lines);
  return abbreviate(fields.empty() ? lines.back() : fields, kMaxBytes);
}

/// Extracts the log from a reply `{"logs": "..."}`, whose beginning may have been cut off.
std::string log_in(std::string_view reply) {
  if (reply.size() < kKeptBytes || reply.starts_with("{\"logs\""))
    return JsonView(parse_untrusted_json(reply))["logs"].text();
  // The cut may fall inside a JSON escape, of which the longest is a pair of \uXXXX.
  constexpr size_t kLongestEscape = 12;
  for (size_t skipped = 0;; ++skipped) {
    try {
      return JsonView(parse_untrusted_json(fmt::format(R"({{"logs": "{})", reply.substr(skipped))))["logs"]
          .text();
    } catch (const Error&) {
      if (skipped == std::min(kLongestEscape, reply.size())) throw;
    }
  }
}

std::string package_target(const std::string& name) { return "/api/packages/gcs/" + url_escape(name); }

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

JobInfo JobInfo::from(JsonView record) {
  const std::string agent = record["driver_agent_http_address"].text();
  const auto is_asked_for = [&](const char* field) {
    return record[field].number() > 0 || !record[field].members().empty();
  };
  return {.status = record["status"].text(),
          .message = without_url_credentials(record["message"].text()),
          .exit_code = record["driver_exit_code"].integer(),
          .start_time = time_in(record["start_time"]),
          .end_time = time_in(record["end_time"]),
          .driver_node = record["driver_node_id"].text(),
          .driver_address = agent.empty() ? "" : net::Url::parse(agent, "http").host,
          .may_run_on_worker = std::ranges::any_of(std::array{"entrypoint_num_cpus", "entrypoint_num_gpus",
                                                              "entrypoint_memory", "entrypoint_resources"},
                                                   is_asked_for),
          .has_dependencies = std::ranges::any_of(std::array{"pip", "uv", "conda"}, [&](const char* key) {
            return record["runtime_env"][key].exists();
          })};
}

int exit_code_of(const JobInfo& job) {
  if (job.status == "SUCCEEDED") return 0;
  const auto code = static_cast<int>(job.exit_code.value_or(0));
  if (code == 0) return 1;
  return code < 0 ? os::kKilledBySignal - code : code;
}

DashboardClient::DashboardClient(Transport transport, SharedToken token, Duration timeout)
    : transport_(std::move(transport)), token_(std::move(token)), timeout_(timeout) {}

Task<net::Response> DashboardClient::send(std::string method, std::string target, std::string body) {
  net::Request request{.method = std::move(method), .target = std::move(target), .body = std::move(body)};
  request.timeout = request.body.empty() ? timeout_ : kSlowRequestTimeout;
  // One head must not be able to fill the memory of an operator that serves many.
  request.max_reply_bytes = size_t{16} << 20U;
  if (request.method == "POST" || request.target == kServeTarget)
    request.headers.emplace_back("Content-Type", "application/json");
  return send_with_token(std::move(request));
}

Task<net::Response> DashboardClient::send_with_token(net::Request request) {
  if (token_->empty()) co_return co_await transport_(std::move(request));
  net::Request with_token = request;
  with_token.headers.push_back(token_header(*token_));
  net::Response response = co_await transport_(std::move(with_token));
  // 401 means that Ray has authentication off, so retry without the token. A wrong token gets 403.
  if (response.status != 401) co_return response;
  response = co_await transport_(std::move(request));
  if (response.status != 401) token_->clear();
  co_return response;
}

Task<Json> DashboardClient::get(std::string target) {
  const net::Response response = co_await send("GET", std::move(target), "");
  expect_success(response);
  co_return parse_untrusted_json(response.body);
}

Task<HeadInfo> DashboardClient::head() {
  const Json reply = co_await get("/api/version");
  HeadInfo head{JsonView(reply)["ray_version"].text(), JsonView(reply)["session_name"].text()};
  if (!head.session.empty()) co_return head;
  // Older Ray versions report no session name. Use the head node's id, which also changes on each start.
  const Json heads =
      co_await get("/api/v0/nodes?filter_keys=is_head_node&filter_predicates=%3D&filter_values=true");
  head.session = JsonView(heads)["data"]["result"]["result"].item_with("state", "ALIVE")["node_id"].text();
  if (head.session.empty()) throw Error("Ray names neither its session nor its head node");
  co_return head;
}

Task<> DashboardClient::for_each_job(size_t max_string_bytes, std::function<void(JsonView)> visit) {
  JsonListReader reader(max_string_bytes, visit);
  net::Request request{.target = "/api/jobs/", .timeout = timeout_, .max_reply_bytes = size_t{1} << 30U};
  request.consume_reply = [&](std::string_view piece) {
    if (piece.empty()) reader = JsonListReader(max_string_bytes, visit);
    reader.take(piece);
  };
  const net::Response response = co_await send_with_token(std::move(request));
  expect_success(response);
  reader.finish();
}

Task<std::optional<JobInfo>> DashboardClient::job(std::string id) {
  const std::optional<Json> record = co_await job_record(std::move(id));
  co_return record ? std::optional(JobInfo::from(*record)) : std::nullopt;
}

Task<std::optional<Json>> DashboardClient::job_record(std::string id) {
  const net::Response response = co_await send("GET", "/api/jobs/" + url_escape(id), "");
  // A proxy may also return 404, so only Ray's own message shows that the job does not exist.
  if (response.status == 404 && contains(response.body, "does not exist")) co_return std::nullopt;
  expect_success(response);
  Json record = parse_untrusted_json(response.body);
  if (JsonView(record)["status"].text().empty()) throw Error("Ray's dashboard gave no status for job {}", id);
  co_return record;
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

Task<net::Response> DashboardClient::get_end_of(std::string target) {
  std::string end;
  net::Request request{.target = std::move(target),
                       .timeout = std::max<Duration>(timeout_, 20s),
                       .max_reply_bytes = size_t{4} << 30U};
  request.consume_reply = [&](std::string_view piece) {
    if (piece.empty()) end.clear();
    end += piece;
    if (end.size() > 2 * kKeptBytes) end.erase(0, end.size() - kKeptBytes);
  };
  net::Response response = co_await send_with_token(std::move(request));
  if (response.body.empty()) response.body = std::move(end);
  co_return response;
}

Task<std::string> DashboardClient::log_tail(std::string id, std::string driver_node) {
  constexpr ptrdiff_t kLines = 10;
  constexpr size_t kMaxLineBytes = 400;
  net::Response reply;
  if (!driver_node.empty()) {
    reply =
        co_await get_end_of(fmt::format("/api/v0/logs/file?format=text&lines=100&node_id={}&submission_id={}",
                                        url_escape(driver_node), url_escape(id)));
  }
  if (!reply.ok() || contains(reply.body, kLogFetchError)) {
    reply = co_await get_end_of("/api/jobs/" + url_escape(id) + "/logs");
    expect_success(reply);
    reply.body = log_in(reply.body);
  }
  Strings lines = last_lines(replace_all(reply.body, "\r", "\n"));
  lines.erase(lines.begin(), lines.end() - std::min(kLines, std::ssize(lines)));
  for (std::string& line : lines) line = abbreviate(printable(line, "\t"), kMaxLineBytes);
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

Task<bool> DashboardClient::has_package(std::string name) {
  const net::Response response = co_await send("GET", package_target(name), "");
  if (response.status != 404) expect_success(response);
  co_return response.ok();
}

Task<> DashboardClient::put_package(std::string name, std::string bytes) {
  const net::Response response = co_await send("PUT", package_target(name), std::move(bytes));
  expect_success(response);
}

Task<> DashboardClient::upload(Package package, std::function<void(uintmax_t bytes)> on_sent) {
  const bool is_there = co_await has_package(package.name);
  if (is_there) co_return;
  const net::Request request{.method = "PUT",
                             .target = package_target(package.name),
                             .timeout = kUploadTimeout,
                             .body_file = package.file,
                             .on_sent = std::move(on_sent)};
  const net::Response response = co_await send_with_token(request);
  expect_success(response);
}

}  // namespace helio::ray
