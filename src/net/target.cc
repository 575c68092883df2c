#include "net/target.h"

#include <algorithm>
#include <charconv>

#include "base/encoding.h"
#include "base/error.h"

namespace helio::net {
namespace {

std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start <= text.size(); start += pieces.back().size() + 1)
    pieces.push_back(text.substr(start, text.find(separator, start) - start));
  return pieces;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2)
        throw Error("the URL has a % that two hexadecimal digits do not follow");
      i += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

bool is_ambiguous(std::string_view segment) {
  const auto is_special = [](unsigned char c) { return c == '/' || c == '\\' || c < ' ' || c == 0x7f; };
  return segment == "." || segment == ".." || std::ranges::any_of(segment, is_special);
}

}  // namespace

Target Target::parse(std::string_view text) {
  if (!text.starts_with('/')) throw Error("the URL's path does not start with a slash");
  const size_t mark = std::min(text.find('?'), text.size());
  Target target;
  for (const std::string_view piece : pieces_of(text.substr(1, mark - 1), '/')) {
    if (is_ambiguous(target.segments.emplace_back(unescaped(piece))))
      throw Error("the URL's path may not have {:?} in it", abbreviate(piece, 100));
  }
  const std::string query = replace_all(text.substr(std::min(mark + 1, text.size())), "+", " ");
  for (const std::string_view pair : pieces_of(query, '&')) {
    const size_t equals = std::min(pair.find('='), pair.size());
    if (!pair.empty())
      target.query.emplace_back(unescaped(pair.substr(0, equals)),
                                unescaped(pair.substr(std::min(equals + 1, pair.size()))));
  }
  return target;
}

std::string Target::parameter(std::string_view name) const {
  const auto found =
      std::ranges::find(query, name, [](const auto& pair) { return std::string_view(pair.first); });
  return found == query.end() ? "" : found->second;
}

bool Target::starts_with(std::initializer_list<std::string_view> pattern) const {
  const auto fits = [](std::string_view wanted, std::string_view segment) {
    return wanted == "*" ? !segment.empty() : wanted == segment;
  };
  return segments.size() >= pattern.size() &&
         std::equal(pattern.begin(), pattern.end(), segments.begin(), fits);
}

std::string Target::text() const {
  std::string whole;
  for (const std::string& segment : segments) whole += "/" + url_escape(segment);
  char separator = '?';
  for (const auto& [name, value] : query)
    whole += std::exchange(separator, '&') + url_escape(name) + "=" + url_escape(value);
  return whole;
}

}  // namespace helio::net
