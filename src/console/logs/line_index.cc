#include "console/logs/line_index.h"

#include <algorithm>

#include <fmt/format.h>

namespace helio::console {
namespace {

constexpr size_t kMaxShownLineBytes = 4000;

/// Changes whenever the numbers of existing lines may: when text is cut, or a part before the last grows.
std::string layout_of(const LogText& text) {
  std::string layout;
  for (const history::StoredLog& part : text.parts) {
    uint64_t end = 0;
    layout += part.folder;
    for (const history::Segment& segment : part.segments) {
      if (segment.start > end) layout += fmt::format(" {}-{}", end, segment.start);
      end = std::max(end, segment.end);
    }
    if (&part != &text.parts.back()) layout += fmt::format(" {} ", end);
  }
  return layout;
}

}  // namespace

void LogCursor::seek(Place place) {
  if (place.part >= text_.parts.size()) return;
  part_ = place.part;
  reader_.emplace(*text_.files, text_.parts[part_].folder);
  reader_->take_listing(text_.parts[part_].segments);
  reader_->seek(place.position);
}

Task<bool> LogCursor::read_some(std::string& piece) {
  if (!reader_) seek({});
  const history::TextSink sink = [&](std::string_view text) { piece += text; };
  while (reader_) {
    const bool has_read = co_await reader_->read_next(sink);
    // A store on a local disk never suspends, and the recorder shares this event loop.
    if (piece.size() > history::kMaxSegmentBytes / 64) co_await os::sleep_for(1ms);
    if (has_read || part_ + 1 == text_.parts.size()) co_return has_read;
    seek({part_ + 1});
  }
  co_return false;
}

void LineSplitter::extend(std::string_view part) {
  const bool ends_with_return = part.ends_with('\r');
  part = part.substr(0, part.find_last_not_of('\r') + 1);
  const size_t last_return = part.rfind('\r');
  if (!part.empty() && (is_after_return_ || last_return != std::string_view::npos)) line_.clear();
  line_ += part.substr(last_return + 1, max_bytes_ - line_.size());
  is_after_return_ = ends_with_return || (is_after_return_ && part.empty());
}

bool LineSplitter::take(std::string_view piece) {
  while (!piece.empty()) {
    const size_t end = piece.find('\n');
    if (number_ >= first_wanted_) extend(piece.substr(0, end));
    if (end == std::string_view::npos) break;
    if (number_ >= first_wanted_ && !visit_(number_, line_)) return false;
    ++number_;
    line_.clear();
    is_after_return_ = false;
    piece.remove_prefix(end + 1);
  }
  return true;
}

Task<> LineSplitter::read(LogCursor& cursor) {
  for (bool has_more = true; has_more;) {
    std::string piece;
    has_more = co_await cursor.read_some(piece);
    if (!take(piece)) co_return;
  }
  if (!line_.empty()) visit_(number_, line_);
}

Task<> LineIndex::extend(const LogText& text) {
  if (const std::string layout = layout_of(text); marks_.empty() || layout != layout_) {
    marks_.assign(1, {});
    layout_ = layout;
  }
  LogCursor cursor(text);
  cursor.seek(marks_.back().place);
  while (true) {
    std::string piece;
    const bool has_more = co_await cursor.read_some(piece);
    if (!has_more) co_return;
    if (piece.empty()) continue;
    const Mark last = marks_.back();
    // A log that grows by a line at a time needs no mark for each.
    if (marks_.size() > 1 && last.bytes - marks_[marks_.size() - 2].bytes < history::kMaxSegmentBytes / 128)
      marks_.pop_back();
    marks_.push_back({cursor.place(), last.line_ends + std::ranges::count(piece, '\n'),
                      last.bytes + piece.size(), !piece.ends_with('\n')});
  }
}

Task<LineIndex::Lines> LineIndex::lines(const LogText& text, int64_t first, int64_t count) {
  const os::Semaphore::Permit permit = co_await turn_.acquire();
  co_await extend(text);
  const Mark end = marks_.back();
  Lines found{end.line_ends + (end.is_within_line ? 1 : 0), end.bytes};
  if (count == 0 || first >= found.total) co_return found;
  // A mark may lie within a line, so the one before the first line's start is taken.
  const auto after = std::ranges::lower_bound(marks_, first, {}, &Mark::line_ends);
  const Mark start = after == marks_.begin() ? *after : *std::prev(after);
  LogCursor cursor(text);
  cursor.seek(start.place);
  LineSplitter splitter(start.line_ends, first, kMaxShownLineBytes + 1,
                        [&](int64_t /*number*/, std::string_view line) {
                          found.lines.push_back(printable(abbreviate(line, kMaxShownLineBytes), "\t\x1b"));
                          return std::ssize(found.lines) < count;
                        });
  co_await splitter.read(cursor);
  co_return found;
}

std::shared_ptr<LineIndex> LineIndexes::of(const LogText& text) {
  constexpr size_t kMostIndexes = 200;
  if (by_folder_.size() > kMostIndexes)
    by_folder_.erase(
        std::ranges::min_element(by_folder_, {}, [](const auto& one) { return one.second.first; }));
  auto& [used_at, index] = by_folder_[text.parts.empty() ? "" : text.parts.front().folder];
  used_at = os::monotonic_now();
  if (!index) index = std::make_shared<LineIndex>();
  return index;
}

}  // namespace helio::console
