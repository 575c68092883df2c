#include "ray/job_log.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "os/output.h"

namespace helio::ray {
namespace {

/// Converts "\r" and "\r\n" to "\n", as Python's text mode does, to match what the Jobs API returns.
std::string with_plain_newlines(std::string_view bytes, bool& follows_return) {
  std::string text;
  for (const char byte : bytes) {
    if (!follows_return || byte != '\n') text += byte == '\r' ? '\n' : byte;
    follows_return = byte == '\r';
  }
  return text;
}

}  // namespace

Task<> JobLog::copy(std::string_view bytes, Position& position) {
  for (const char byte : bytes) {
    position = byte == '\n' ? Position{position.other_bytes, position.newlines_since + 1}
                            : Position{position.other_bytes + 1, 0};
    if (position <= taken_) continue;
    unwritten_ += byte;
    taken_ = position;
  }
  co_await os::drain_to(output_, unwritten_);
}

std::string job_log_file(std::string_view id) { return fmt::format("job-driver-{}.log", id); }

Task<> JobLog::tail(Dashboard dashboard) {
  co_await os::drain_to(output_, unwritten_);
  const net::Request request{.target = "/api/jobs/" + url_escape(id_) + "/logs/tail",
                             .headers = dashboard.headers_with_token()};
  net::WebSocket socket = co_await dashboard.http->upgrade(request, net::WebSocket::Pongs::kNotExpected);
  if (socket.head().status != 101) {
    expect_success(socket.head());
    throw Error("the dashboard's address does not carry WebSockets");
  }
  for (Position position;;) {
    const std::optional<std::string> text = co_await socket.read();
    if (!text) co_return;
    co_await copy(*text, position);
  }
}

/// Downloads the log from the state API, which streams and, unlike the Jobs API, tolerates invalid UTF-8.
Task<bool> JobLog::download_file(Dashboard dashboard) {
  if (node_.empty()) {
    DashboardClient client = dashboard.client();
    const Json job = co_await client.get("/api/jobs/" + url_escape(id_));
    node_ = JsonView(job)["driver_node_id"].text();
  }
  if (node_.empty()) co_return false;
  // Given the job's id in place of its file, Ray would read every job to find it.
  const net::Request request{
      .target = fmt::format("/api/v0/logs/file?format=text&lines=-1&timeout=3600&node_id={}&filename={}",
                            url_escape(node_), url_escape(job_log_file(id_))),
      .headers = dashboard.headers_with_token(),
      .timeout = 1h};
  net::ResponseStream reply = co_await dashboard.http->open(request);
  if (!reply.head().ok()) co_return false;
  Position position;
  bool follows_return = false;
  std::string held;
  for (bool more = true; more;) {
    std::string piece;
    more = co_await reply.read_some(piece);
    held += with_plain_newlines(piece, follows_return);
    if (contains(held, kLogFetchError)) co_return false;
    // The last bytes may be the start of that text.
    const size_t safe = held.size() - (more ? std::min(held.size(), kLogFetchError.size()) : 0);
    co_await copy(std::string_view(held).substr(0, safe), position);
    held.erase(0, safe);
  }
  co_return true;
}

Task<> JobLog::catch_up(Dashboard dashboard) {
  co_await os::drain_to(output_, unwritten_);
  const bool has_file = co_await download_file(dashboard);
  if (has_file) co_return;
  constexpr size_t kMaxWholeLogBytes = size_t{512} << 20U;
  const net::Request request{.target = "/api/jobs/" + url_escape(id_) + "/logs",
                             .headers = dashboard.headers_with_token(),
                             .max_reply_bytes = kMaxWholeLogBytes};
  const net::Response response = co_await dashboard.http->send(request);
  expect_success(response);
  const Json reply = parse_untrusted_json(response.body);
  const std::string text = JsonView(reply)["logs"].text();
  Position position;
  co_await copy(text, position);
}

}  // namespace helio::ray
