#include "cli/terminal.h"

#include <iostream>

#include <fmt/format.h>

#include "base/formats/yaml_writer.h"
#include "os/files.h"
#include "os/terminal/terminal.h"

namespace helio::cli {
namespace {

std::string& stored_name() {
  static std::string name = "helio";
  return name;
}

/// JSON escapes the C0 controls, but terminals obey the C1 ones too.
std::string with_c1_escaped(std::string_view json) {
  std::string text;
  for (const char byte : json) {
    const auto code = static_cast<unsigned char>(byte);
    if (code >= 0x80 && code <= 0x9F && text.ends_with('\xC2')) {
      text.replace(text.size() - 1, 1, fmt::format("\\u{:04x}", code));
    } else {
      text += byte;
    }
  }
  return text;
}

}  // namespace

const std::string& program_name() { return stored_name(); }

void set_program_name(std::string name) { stored_name() = std::move(name); }

std::string as_invoked(std::string_view text) {
  std::string spelt(text);
  for (const char* verb : {" akash ", " apply ", " crds", " create ", " init ", " delete ", " get ",
                           " install", " job ", " lint", " log ", " run ", " scale ", " session ", " why "})
    spelt = replace_all(spelt, std::string("helio") + verb, program_name() + verb);
  return spelt;
}

void print_result(std::string_view text) { os::write_all(STDOUT_FILENO, text); }

void print_result_line(std::string_view text) { print_result(printable(text) + "\n"); }

void print_object(const Json& value, std::string_view format) {
  print_result(format == "yaml" ? to_yaml_text(std::vector<Json>(1, value))
                                : with_c1_escaped(to_pretty_json_text(value)));
}

void print_objects(const std::vector<Json>& objects, std::string_view format) {
  if (format == "yaml") {
    print_result(to_yaml_text(objects));
    return;
  }
  print_object(
      JsonObject{
          {"apiVersion", "v1"}, {"kind", "List"}, {"items", JsonArray(objects.begin(), objects.end())}},
      format);
}

void print_line(std::string_view text) {
  os::show_progress("");
  const std::string line = printable(text, "\n\t") + '\n';
  // There is nowhere left to report a failure to write here.
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

void print_note(std::string_view text) {
  if (!text.empty()) print_line(fmt::format("{}: {}", program_name(), as_invoked(text)));
}

void print_error(std::string_view text) { print_line("Error: " + as_invoked(text)); }

bool user_agrees(const std::string& question) {
  print_result(question + " (y/yes/n/no) ");
  std::string answer;
  std::getline(std::cin, answer);
  answer = to_lower(trim(answer));
  return answer == "y" || answer == "yes";
}

os::Console terminal_console() {
  return {.note = print_note,
          .output = STDOUT_FILENO,
          .result = print_result_line,
          .error = print_error,
          .progress = os::show_progress};
}

std::string paint(std::string_view text, Color color, const StringMap& environment) {
  const bool is_plain = ::isatty(STDOUT_FILENO) == 0 || !lookup(environment, "NO_COLOR").empty() ||
                        lookup(environment, "TERM") == "dumb";
  return is_plain ? printable(text)
                  : fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(color), printable(text));
}

}  // namespace helio::cli
