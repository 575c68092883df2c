#include "recorder/api/api.h"

#include <algorithm>

#include "base/size.h"
#include "remote/history/client.h"

namespace helio::recorder {
namespace {

uint64_t number_in(const net::Target& target, const char* name) {
  return size_or_zero(parse_integer(target.parameter(name)));
}

Task<std::string> list_runs(ReadableHistory& runs, const net::Target& target) {
  const history::Query query = history::Query::from(parse_json(target.parameter("query")));
  const std::vector<history::Record> found = co_await runs.find(query);
  Strings summaries;
  for (const history::Record& run : found) summaries.push_back(to_json_text(run.to_summary()));
  co_return "[" + join(summaries, ",") + "]";
}

Task<std::string> list_folder(ReadableHistory& runs, const net::Target& target) {
  const std::vector<store::Entry> entries = co_await runs.list(target.parameter("key"));
  std::string lines;
  for (const store::Entry& entry : entries) lines += fmt::format("{} {}\n", entry.key, entry.bytes);
  co_return lines;
}

}  // namespace

Task<net::Response> Api::answer(net::Request request) {
  net::Response response;
  try {
    response = co_await route(request);
  } catch (const remote::NoHistory& error) {
    response = {.status = 403, .body = error.what()};
  } catch (const Error& error) {
    response = {.status = 500, .body = error.what()};
  }
  response.headers.emplace_back(remote::kHistoryHeader, archive_.is_partial() ? "partial" : "complete");
  // The API server's proxy would rewrite what looks like HTML, and a browser would run it.
  response.headers.emplace_back("Content-Type", "application/octet-stream");
  co_return response;
}

Task<net::Response> Api::route(const net::Request& request) {
  const std::shared_ptr<Caller> caller =
      co_await gate_.admit(net::header_value(request.headers, remote::kTicketHeader));
  if (!caller) co_return net::Response{.status = 401, .body = "the ticket is not valid"};
  const net::Target target = net::Target::parse(request.target);
  const std::string call = request.method + " " + join(target.segments, "/");
  if (!caller->history)
    caller->history.emplace(archive_, client_, std::bind_front(&Caller::may, caller.get()));
  ReadableHistory& runs = *caller->history;
  std::optional<std::string> body;
  if (call == "GET v1/runs") {
    body = co_await list_runs(runs, target);
  } else if (call == "GET v1/folder") {
    body = co_await list_folder(runs, target);
  } else if (call == "GET v1/file") {
    body = co_await runs.get(target.parameter("key"), number_in(target, "offset"), number_in(target, "most"));
  } else if (call == "DELETE v1/runs") {
    const history::Record named{target.parameter("id"), target.parameter("namespace"), "", ""};
    co_await runs.remove(named);
    body = "";
  }
  co_return net::Response{.status = body ? 200 : 404, .body = std::move(body).value_or("")};
}

}  // namespace helio::recorder
