#pragma once

#include <deque>

#include "history/logs/segment.h"

namespace helio::history {

using TextSink = std::function<void(std::string_view)>;

/// Passes on the lines that contain a text, or only the last few of them.
class LineFilter {
 public:
  struct Choices {
    std::string text = {};
    std::optional<int64_t> tail = {};
  };

  LineFilter(Choices choices, TextSink sink) : choices_(std::move(choices)), sink_(std::move(sink)) {}

  void take(std::string_view text);
  /// Passes on the last lines that were held back. From then on, lines pass as they come.
  void release_tail();
  /// Like `release_tail`, at the log's end, where an unfinished line counts too.
  void finish();

 private:
  void take_line(std::string line);

  Choices choices_;
  TextSink sink_;
  std::string unfinished_;
  std::deque<std::string> last_lines_;
};

/// Reads one stored log, which may be growing. Calls throw Error.
class LogReader {
 public:
  LogReader(store::Source& source, std::string folder) : source_(source), folder_(std::move(folder)) {}

  /// Takes the segments that a listing has found in the log's folder.
  void take_listing(Segments segments);

  /// A place between two segments.
  struct Position {
    uint64_t offset = 0;
    bool is_within_line = false;
  };

  [[nodiscard]] Position position() const { return {offset_, is_within_line_}; }
  void seek(Position position);

  /// Skips the segments that are not needed for the last `lines` lines.
  Task<> skip_to_tail(int64_t lines);
  /// Passes on the text that has not been read yet, with a line that marks each cut.
  Task<> read_rest(const TextSink& sink);
  /// Like `read_rest`, for one segment. Returns false if none is left.
  Task<bool> read_next(const TextSink& sink);

 private:
  Task<> refresh();
  void mark_cut(uint64_t until, std::string_view why, const TextSink& sink);

  store::Source& source_;
  std::string folder_;
  Segments segments_;
  size_t next_ = 0;  ///< The segments before this one have been read.
  uint64_t offset_ = 0;
  std::optional<uint64_t> doubted_at_;
  bool is_within_line_ = false;
};

}  // namespace helio::history
