#include <boost/json/parser.hpp>

#include "base/formats/json_limits.h"
#include "base/formats/readers.h"
#include "base/formats/reading_place.h"

namespace helio {
namespace {

/// Walks text already known to be JSON, for the positions that Boost.JSON does not report.
class Locator {
 public:
  explicit Locator(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Skips to the next token and returns its first character, or 0 at the end.
  char peek(std::string_view skipped = " \t\r\n") {
    take(rest_.find_first_not_of(skipped));
    return rest_.empty() ? '\0' : rest_.front();
  }

  SourceMap::Entry value(Problems& warnings) {
    const char first = peek(kFiller);
    SourceMap::Entry entry{.position = position_, .inside = nullptr};
    if (first == '{' || first == '[') {
      take(1);
      entry.inside = std::make_shared<SourceMap>(first == '{' ? members(warnings) : items(warnings));
      take(1);
    } else {
      take(first == '"' ? string_length() : rest_.find_first_of(",]} \t\r\n"));
    }
    return entry;
  }

 private:
  static constexpr std::string_view kFiller = " \t\r\n,:";

  SourceMap members(Problems& warnings) {
    SourceMap map;
    while (peek(kFiller) != '}') {
      const Position position = position_;
      const std::string key(parse_json(take(string_length())).get_string());
      if (map.entries.contains(key))
        place_.warn_of_key(key, "is given twice", "the last one counts", warnings);
      place_.enter(key);
      map.entries[key] = {.position = position, .inside = value(warnings).inside};
      place_.leave();
    }
    return map;
  }

  SourceMap items(Problems& warnings) {
    SourceMap map;
    for (size_t index = 0; peek(kFiller) != ']'; ++index) {
      place_.enter(index);
      map.entries[index] = value(warnings);
      place_.leave();
    }
    return map;
  }

  [[nodiscard]] size_t string_length() const {
    size_t end = 1;
    while (rest_[end] != '"') end += rest_[end] == '\\' ? 2U : 1U;
    return end + 1;
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    position_.advance(taken);
    return taken;
  }

  std::string_view rest_;
  Position position_;
  ReadingPlace place_;
};

}  // namespace

std::optional<std::vector<Document>> read_json_stream(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = kMaxNesting;
  std::vector<Document> documents;
  Locator locator(text);
  // Leave oversized input to the YAML reader, which can report the position where the limit is exceeded.
  if (locator.peek() == '{' && has_too_many_values(text)) return std::nullopt;
  while (locator.peek() == '{') {
    boost::json::parser parser({}, options);
    boost::system::error_code error;
    parser.write_some(locator.rest(), error);
    if (error) return std::nullopt;
    Document& document = documents.emplace_back();
    document.value = parser.release();
    document.source = locator.value(document.warnings);
  }
  if (!locator.rest().empty()) return std::nullopt;
  return documents;
}

}  // namespace helio
