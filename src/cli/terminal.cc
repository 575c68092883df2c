#include "cli/terminal.h"

#include <fmt/core.h>

#include "base/yaml_writer.h"
#include "os/files.h"

namespace helio::cli {

void print_result(std::string_view text) { os::write_all(STDOUT_FILENO, text); }

void print_objects(const std::vector<Json>& objects, std::string_view format) {
  if (format == "yaml") {
    print_result(to_yaml_text(objects));
    return;
  }
  print_result(to_pretty_json_text(JsonObject{
      {"apiVersion", "v1"}, {"kind", "List"}, {"items", JsonArray(objects.begin(), objects.end())}}));
}

void print_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool is_control = (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') || c == '\x7F';
    line += is_control ? fmt::format("\\x{:02x}", c) : std::string(1, c);
  }
  line += '\n';
  // There is nowhere left to report a failure to write here.
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

void print_note(std::string_view text) { print_line(fmt::format("helio: {}", text)); }

void print_error(std::string_view text) { print_line(fmt::format("Error: {}", text)); }

}  // namespace helio::cli
