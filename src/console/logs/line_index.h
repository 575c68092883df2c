#pragma once

#include "history/logs/reader.h"
#include "history/logs/stored.h"
#include "os/semaphore.h"

namespace helio::console {

/// One text, in one or more stored logs that follow each other.
struct LogText {
  std::shared_ptr<store::Source> files;
  std::vector<history::StoredLog> parts;
};

/// Reads a text one segment at a time. Calls throw Error.
class LogCursor {
 public:
  struct Place {
    size_t part = 0;
    history::LogReader::Position position = {};
  };

  explicit LogCursor(const LogText& text) : text_(text) {}

  void seek(Place place);
  [[nodiscard]] Place place() const {
    return {part_, reader_ ? reader_->position() : history::LogReader::Position()};
  }
  /// Appends the next piece. Returns false at the end.
  Task<bool> read_some(std::string& piece);

 private:
  const LogText& text_;
  size_t part_ = 0;
  std::optional<history::LogReader> reader_;
};

/// Cuts a text into lines as a terminal would show them: a carriage return starts its line again.
class LineSplitter {
 public:
  /// Gets each line with its number, and returns whether it wants more.
  using Visit = std::function<bool(int64_t number, std::string_view line)>;

  /// Lines before `first_wanted` are only counted. What is past `max_bytes` of a line is dropped.
  LineSplitter(int64_t number, int64_t first_wanted, size_t max_bytes, Visit visit)
      : number_(number), first_wanted_(first_wanted), max_bytes_(max_bytes), visit_(std::move(visit)) {}

  /// Reads to the end, or until the visitor has had enough.
  Task<> read(LogCursor& cursor);

 private:
  bool take(std::string_view piece);
  void extend(std::string_view part);

  int64_t number_;
  int64_t first_wanted_;
  size_t max_bytes_;
  Visit visit_;
  std::string line_;
  bool is_after_return_ = false;
};

/// Where the lines of a text are, with one entry for each segment. So any line of a long log takes one or two
/// reads, and the text itself is not kept. Calls throw Error.
class LineIndex {
 public:
  struct Lines {
    int64_t total = 0;
    uint64_t bytes = 0;
    Strings lines = {};
  };

  /// Reads what `text` has gained, and returns up to `count` lines from `first`, which counts from 0.
  Task<Lines> lines(const LogText& text, int64_t first, int64_t count);

 private:
  struct Mark {
    LogCursor::Place place = {};
    int64_t line_ends = 0;  ///< Before this place.
    uint64_t bytes = 0;
    bool is_within_line = false;
  };

  Task<> extend(const LogText& text);

  std::string layout_;
  std::vector<Mark> marks_;
  os::Semaphore turn_{1};
};

/// The indexes of the logs that were looked at last.
class LineIndexes {
 public:
  std::shared_ptr<LineIndex> of(const LogText& text);

 private:
  std::map<std::string, std::pair<Instant, std::shared_ptr<LineIndex>>> by_folder_;
};

}  // namespace helio::console
