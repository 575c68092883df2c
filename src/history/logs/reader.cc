#include "history/logs/reader.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace helio::history {

void LineFilter::take(std::string_view text) {
  // A progress bar may never end its line.
  constexpr size_t kLongestLine = size_t{1} << 20U;
  if (choices_.text.empty() && !choices_.tail) {
    sink_(std::exchange(unfinished_, ""));
    sink_(text);
    return;
  }
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view part = text.substr(0, length);
    text.remove_prefix(length);
    if (unfinished_.empty() && part.ends_with('\n') && !contains(part, choices_.text)) continue;
    unfinished_ += part;
    if (part.ends_with('\n') || unfinished_.size() > kLongestLine) take_line(std::exchange(unfinished_, ""));
  }
}

void LineFilter::take_line(std::string line) {
  if (!contains(line, choices_.text)) return;
  if (!choices_.tail) {
    sink_(line);
    return;
  }
  last_lines_.push_back(std::move(line));
  if (std::ssize(last_lines_) > *choices_.tail) last_lines_.pop_front();
}

void LineFilter::release_tail() {
  for (const std::string& line : std::exchange(last_lines_, {})) sink_(line);
  choices_.tail.reset();
}

void LineFilter::finish() {
  if (!unfinished_.empty()) take_line(std::exchange(unfinished_, ""));
  release_tail();
}

Task<> LogReader::refresh() {
  const std::vector<store::Entry> entries = co_await source_.list(folder_);
  take_listing(logs_in(entries)[""]);
}

void LogReader::take_listing(Segments segments) {
  segments_ = std::move(segments);
  next_ = 0;
}

void LogReader::seek(Position position) {
  offset_ = position.offset;
  is_within_line_ = position.is_within_line;
  next_ = 0;
}

Task<> LogReader::skip_to_tail(int64_t lines) {
  uint64_t counted_from = std::numeric_limits<uint64_t>::max();
  for (const Segment& segment : std::views::reverse(segments_)) {
    if (segment.end > counted_from) continue;
    const std::optional<std::string> bytes = co_await source_.read(folder_ + segment.name());
    lines -= std::ranges::count(decompress(bytes.value_or(""), segment).value_or(""), '\n');
    counted_from = segment.start;
    if (lines < 0) {
      offset_ = segment.start;
      co_return;
    }
  }
}

void LogReader::mark_cut(uint64_t until, std::string_view why, const TextSink& sink) {
  sink(fmt::format("{}[helio: {} cut here, {}]\n", std::exchange(is_within_line_, false) ? "\n" : "",
                   format_bytes(until - offset_), why));
  offset_ = until;
}

Task<bool> LogReader::read_next(const TextSink& sink) {
  while (next_ < segments_.size()) {
    const Segment segment = segments_[next_++];
    if (segment.end <= offset_) continue;
    const std::optional<std::string> bytes = co_await source_.read(folder_ + segment.name());
    // The recorder may have merged a missing segment with others just now.
    if ((!bytes || segment.start > offset_) && std::exchange(doubted_at_, offset_) != offset_) {
      co_await refresh();
      continue;
    }
    if (!bytes) continue;
    if (segment.start > offset_) mark_cut(segment.start, "to keep the run within its size limit", sink);
    const std::optional<std::string> text = decompress(*bytes, segment);
    if (!text) {
      mark_cut(segment.end, "as the stored file is damaged", sink);
    } else if (!text->empty()) {
      sink(std::string_view(*text).substr(offset_ - segment.start));
      is_within_line_ = !text->ends_with('\n');
      offset_ = segment.end;
    }
    co_return true;
  }
  co_return false;
}

Task<> LogReader::read_rest(const TextSink& sink) {
  for (bool has_more = true; has_more;) has_more = co_await read_next(sink);
}

}  // namespace helio::history
