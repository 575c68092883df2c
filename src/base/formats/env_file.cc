#include "base/formats/env_file.h"

#include <algorithm>

#include "base/document.h"

namespace helio {
namespace {

constexpr std::string_view kBlanks = " \t";

class EnvFileReader {
 public:
  explicit EnvFileReader(std::string_view text) : text_(text) {}

  StringMap read() {
    StringMap variables;
    for (skip(" \t\n"); at_ < text_.size(); skip(" \t\n")) {
      if (text_[at_] == '#') {
        take_until("\n");
        continue;
      }
      const std::string name = read_name();
      variables[name] = read_value();
    }
    return variables;
  }

 private:
  [[noreturn]] void fail(size_t at, std::string cause, std::string fix) const {
    Position position;
    position.advance(text_.substr(0, at));
    throw SyntaxError(position, {{}, std::move(cause), std::move(fix)});
  }

  void skip(std::string_view characters) {
    at_ = std::min(text_.find_first_not_of(characters, at_), text_.size());
  }

  std::string_view take_until(std::string_view characters) {
    const size_t start = std::exchange(at_, std::min(text_.find_first_of(characters, at_), text_.size()));
    return text_.substr(start, at_ - start);
  }

  std::string read_name() {
    const size_t start = at_;
    std::string_view name = trim(take_until("=\n"));
    if (name.starts_with("export ") || name.starts_with("export\t"))
      name = trim(name.substr(name.find_first_of(kBlanks)));
    if (!text_.substr(at_).starts_with('=') || !is_variable_name(name))
      fail(start, "this line sets no variable",
           "write NAME=VALUE, with only letters, digits and _ in the name");
    ++at_;
    return std::string(name);
  }

  std::string read_value() {
    const size_t start = at_;
    skip(kBlanks);
    if (at_ < text_.size() && (text_[at_] == '"' || text_[at_] == '\'')) return read_quoted();
    at_ = start;
    const std::string_view line = take_until("\n");
    return std::string(trim(line.substr(0, std::min(line.find(" #"), line.find("\t#")))));
  }

  std::string read_quoted() {
    constexpr std::string_view kEscaped = "nrt\"\\$";
    constexpr std::string_view kMeant = "\n\r\t\"\\$";
    const size_t start = at_;
    const char quote = text_[at_];
    std::string value;
    for (++at_; at_ < text_.size() && text_[at_] != quote; ++at_) {
      const bool may_escape = quote == '"' && text_[at_] == '\\' && at_ + 1 < text_.size();
      const size_t escape = may_escape ? kEscaped.find(text_[at_ + 1]) : std::string_view::npos;
      value += escape == std::string_view::npos ? text_[at_] : kMeant[escape];
      if (escape != std::string_view::npos) ++at_;
    }
    if (at_ == text_.size()) fail(start, "this quote is never closed", "close it");
    const size_t after = ++at_;
    if (const std::string_view rest = trim(take_until("\n")); !rest.empty() && !rest.starts_with('#'))
      fail(after, "text follows the closing quote", "put the whole value in one pair of quotes");
    return value;
  }

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

bool is_variable_name(std::string_view text) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(text, is_allowed);
}

StringMap parse_env_file(std::string_view text) {
  const std::string lines = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  return EnvFileReader(lines).read();
}

}  // namespace helio
