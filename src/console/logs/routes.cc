#include "console/logs/routes.h"

#include <algorithm>

#include "console/logs/shelf.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

constexpr size_t kMostListedLogs = 5000;
constexpr int64_t kMostLinesAtOnce = 1000;
constexpr size_t kMostMatches = 500;
constexpr size_t kMaxSearchedLineBytes = size_t{1} << 20U;
constexpr Duration kTimeToSearch = 25s;

Task<std::unique_ptr<Shelf>> shelf_for(Call& call) {
  if (call.target.starts_with({"api", "runs"})) co_return recorded_logs(co_await find_run(call));
  Json object = co_await remote::fetch(call.viewer->client(), call.object_ref());
  co_return live_logs(call, std::move(object));
}

Json entry_json(const LogEntry& entry) {
  constexpr std::array kGroups = {"output", "workers", "ray"};
  return JsonObject{{"id", entry.id},
                    {"node", printable(entry.node)},
                    {"name", printable(entry.name)},
                    {"group", kGroups.at(static_cast<size_t>(entry.group))}};
}

/// The part of a line around a match.
std::string excerpt(std::string_view line, size_t match) {
  constexpr size_t kBytesBefore = 120;
  constexpr size_t kMaxExcerptBytes = 500;
  size_t start = match < kBytesBefore ? 0 : match - (kBytesBefore / 3);
  // Not in the middle of a UTF-8 character.
  while (start < match && (static_cast<unsigned char>(line[start]) & 0xC0U) == 0x80U) ++start;
  return (start > 0 ? "..." : "") + printable(abbreviate(line.substr(start), kMaxExcerptBytes), "\t\x1b");
}

Task<> add_matches(Call& call, JsonArray& matches, bool& is_done) {
  const std::string wanted = to_lower(call.parameter("search"));
  const std::unique_ptr<Shelf> shelf = co_await shelf_for(call);
  std::vector<LogEntry> entries = co_await shelf->list();
  bool is_whole = true;
  for (LogEntry& entry : entries) {
    if (wanted.empty() || (entry.group == LogEntry::Group::kRay && call.parameter("ray").empty())) continue;
    try {
      if (!entry.text.files) entry.text = co_await shelf->open(entry.id);
    } catch (const Error&) {
      // A Pod may have gone since it was listed.
      is_whole = false;
      continue;
    }
    LogCursor cursor(entry.text);
    LineSplitter splitter(0, 0, kMaxSearchedLineBytes, [&](int64_t number, std::string_view line) {
      if (const size_t match = to_lower(line).find(wanted); match != std::string::npos)
        matches.emplace_back(
            JsonObject{{"log", entry_json(entry)}, {"line", number + 1}, {"text", excerpt(line, match)}});
      return matches.size() < kMostMatches;
    });
    co_await splitter.read(cursor);
    if (matches.size() >= kMostMatches) co_return;
    entry.text = {};
  }
  is_done = is_whole;
}

}  // namespace

Task<Json> list_logs(Call& call) {
  const std::unique_ptr<Shelf> shelf = co_await shelf_for(call);
  const std::vector<LogEntry> entries = co_await shelf->list();
  JsonArray files;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i < kMostListedLogs || entries[i].id == call.parameter("log"))
      files.push_back(entry_json(entries[i]));
  }
  co_return JsonObject{{"files", std::move(files)}};
}

Task<Json> show_lines(Call& call) {
  const std::unique_ptr<Shelf> shelf = co_await shelf_for(call);
  const LogText text = co_await shelf->open(call.parameter("log"));
  const std::shared_ptr<LineIndex> index = call.site.line_indexes.of(text);
  const int64_t first = call.number("from", 0, std::numeric_limits<int64_t>::max());
  const LineIndex::Lines found =
      co_await index->lines(text, first, call.number("count", 0, kMostLinesAtOnce));
  co_return JsonObject{{"total", found.total}, {"size", found.bytes}, {"lines", to_json(found.lines)}};
}

Task<Json> search_logs(Call& call) {
  JsonArray matches;
  bool is_done = false;
  co_await os::race(add_matches(call, matches, is_done),
                    os::race(os::sleep_for(kTimeToSearch), call.incoming.notice_hang_up()));
  co_return JsonObject{{"matches", std::move(matches)}, {"isCut", !is_done}};
}

Task<> send_log(net::ServerRequest& incoming, const net::Response& head, const LogText& text) {
  LogCursor cursor(text);
  const net::Upload body{std::nullopt, std::bind_front(&LogCursor::read_some, &cursor)};
  co_await incoming.stream(head, body);
}

Task<Json> download_log(Call& call) {
  const std::unique_ptr<Shelf> shelf = co_await shelf_for(call);
  const LogText text = co_await shelf->open(call.parameter("log"));
  const bool is_output = text.parts.empty() || text.parts.front().node == history::kDriverLogs;
  const net::Response head = download_head(is_output ? "output.log" : text.parts.front().file);
  co_await send_log(call.incoming, head, text);
  co_return nullptr;
}

}  // namespace helio::console
