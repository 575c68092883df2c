#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace helio {

using Strings = std::vector<std::string>;
using StringMap = std::map<std::string, std::string, std::less<>>;

/// The value under `key`, or an empty string.
std::string lookup(const StringMap& map, std::string_view key);

/// The non-empty pieces between separators, each trimmed.
Strings split(std::string_view text, char separator);
/// The text before the first `separator`, and the text after it, which is empty if there is no separator.
std::pair<std::string, std::string> cut_at(char separator, std::string_view text);
std::string join(const Strings& pieces, std::string_view separator);
std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool contains(std::string_view text, std::string_view part);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words);
/// Whether each character is an ASCII letter, a digit or one of `others`.
bool is_alphanumeric_or(std::string_view others, std::string_view text);

/// At most `max_bytes` of `text`, cut between UTF-8 characters and marked with "..." if shortened.
std::string abbreviate(std::string_view text, size_t max_bytes);

/// Like `abbreviate`, but keeps the first line and the end of `text`.
std::string abbreviate_middle(std::string_view text, size_t max_bytes);
/// Escapes invalid UTF-8 and control characters (except those in `kept`), so that printing `text` cannot send
/// escape sequences to a terminal.
std::string printable(std::string_view text, std::string_view kept = "");
/// "1 worker", "2 workers".
std::string counted(int64_t count, std::string_view noun);

/// "12 bytes", "3.4 MiB".
std::string format_bytes(uintmax_t bytes);
/// "1.7 MiB of 3.4 MiB (50%)".
std::string format_share(uintmax_t bytes, uintmax_t total);

/// The whole of `text` as a number.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

/// Quotes `text` as one literal word for a POSIX shell.
std::string shell_quote(std::string_view text);
/// Like `shell_quote`, but quotes only when necessary, for output that people read.
std::string shell_word(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> closest_word(std::string_view word, const Strings& candidates);

}  // namespace helio
