#include "base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace helio {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lookup(const StringMap& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? std::string() : found->second;
}

Strings split(std::string_view text, char separator) {
  Strings pieces;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    if (const auto piece = trim(text.substr(0, end)); !piece.empty()) pieces.emplace_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::pair<std::string, std::string> cut_at(char separator, std::string_view text) {
  return absl::StrSplit(std::string(text), absl::MaxSplits(separator, 1));
}

std::string join(const Strings& pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string to_lower(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  return absl::StrReplaceAll(std::string(text), {{std::string(from), std::string(to)}});
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool is_alphanumeric_or(std::string_view others, std::string_view text) {
  return std::ranges::all_of(text, [&](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) || contains(others, {&c, 1});
  });
}

std::string abbreviate(std::string_view text, size_t max_bytes) {
  constexpr std::string_view kMark = "...";
  if (text.size() <= max_bytes) return std::string(text);
  size_t end = max_bytes - std::min(max_bytes, kMark.size());
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return std::string(text.substr(0, end)).append(kMark);
}

std::string abbreviate_middle(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  const std::string start = abbreviate(text.substr(0, text.find('\n')), max_bytes / 2) + "\n...";
  text.remove_prefix(text.size() - (max_bytes - std::min(max_bytes, start.size())));
  const auto continues_character = [](unsigned char c) { return (c & 0xC0U) == 0x80U; };
  return start + std::string(std::ranges::find_if_not(text, continues_character), text.end());
}

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const auto byte = [&](size_t at) {
      return at < text.size() ? static_cast<unsigned char>(text[at]) : uint8_t{0};
    };
    const auto length = static_cast<size_t>(std::countl_one(byte(0)));
    bool is_plain = (byte(0) >= ' ' && byte(0) < 0x7F) || contains(kept, text.substr(0, 1));
    // U+0080 to U+009F are controls too.
    if (length >= 2 && length <= 4) is_plain = byte(0) > 0xC2 || (byte(0) == 0xC2 && byte(1) >= 0xA0);
    for (size_t at = 1; at < length; ++at) is_plain = is_plain && std::countl_one(byte(at)) == 1;
    const size_t taken = is_plain ? std::max<size_t>(length, 1) : 1;
    shown += is_plain ? std::string(text.substr(0, taken)) : fmt::format("\\x{:02x}", byte(0));
    text.remove_prefix(taken);
  }
  return shown;
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_bytes(uintmax_t bytes) {
  constexpr double kStep = 1024;
  auto amount = static_cast<double>(bytes);
  if (amount < kStep) return counted(static_cast<int64_t>(bytes), "byte");
  std::string_view units = "KMGT";
  amount /= kStep;
  while (amount >= kStep && units.size() > 1) {
    amount /= kStep;
    units.remove_prefix(1);
  }
  return fmt::format("{:.1f} {}iB", amount, units.front());
}

std::string format_share(uintmax_t bytes, uintmax_t total) {
  return fmt::format("{} of {} ({}%)", format_bytes(bytes), format_bytes(total),
                     total > bytes ? bytes * 100 / total : 100);
}

std::optional<int64_t> parse_integer(std::string_view text) { return parse_number<int64_t>(text); }

std::optional<double> parse_real(std::string_view text) { return parse_number<double>(text); }

std::string shell_quote(std::string_view text) { return "'" + replace_all(text, "'", R"('\'')") + "'"; }

std::string shell_word(std::string_view text) {
  return !text.empty() && is_alphanumeric_or("_@%+=:,./-", text) ? std::string(text) : shell_quote(text);
}

std::optional<std::string> closest_word(std::string_view word, const Strings& candidates) {
  constexpr size_t kLongestWord = 100;
  if (word.size() > kLongestWord) return std::nullopt;
  const std::string lower = to_lower(word);
  std::optional<std::string> best;
  size_t best_distance = std::max<size_t>(2, word.size() / 4) + 1;
  for (const auto& candidate : candidates) {
    // The distance is at least the difference in length, which rules most candidates out cheaply.
    if (std::cmp_greater_equal(std::abs(std::ssize(word) - std::ssize(candidate)), best_distance)) continue;
    const size_t distance = edit_distance(lower, to_lower(candidate));
    if (distance < best_distance && distance < word.size()) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace helio
