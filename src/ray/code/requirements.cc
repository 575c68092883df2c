#include "ray/code/requirements.h"

#include <set>
#include <sstream>

#include "base/error.h"

namespace helio::ray {
namespace {

namespace fs = std::filesystem;

std::string without_comment(std::string_view line) {
  if (trim(line).starts_with('#')) return "";
  return std::string(trim(line.substr(0, std::min(line.find(" #"), line.find("\t#")))));
}

/// Splits a line into an option, in its short form, and a value. The option is "" if it is not one of these.
std::pair<std::string, std::string> option_and_value(std::string_view line) {
  for (const auto& [full, brief] : {std::pair("--requirement", "-r"), std::pair("--constraint", "-c"),
                                    std::pair("--editable", "-e"), std::pair("--find-links", "-f")}) {
    const std::string_view name = line.starts_with(full) ? full : brief;
    if (!line.starts_with(name)) continue;
    line.remove_prefix(name.size());
    return {brief, std::string(trim(line.substr(line.starts_with('=') ? 1 : 0)))};
  }
  return {"", std::string(line)};
}

bool is_relative_path(const std::string& option, const std::string& value) {
  if (contains(value, ":") || contains(value, "${") || value.starts_with('/') || value.starts_with('-'))
    return false;
  return !option.empty() || value.starts_with('.') || value.ends_with(".whl") || value.ends_with(".tar.gz");
}

class Reader {
 public:
  explicit Reader(const os::Path& working_dir) : working_dir_(working_dir) {}

  void read(const os::Path& file) {
    if (!seen_.insert(fs::weakly_canonical(file)).second) return;
    std::istringstream text(replace_all(replace_all(os::read_file(file), "\r\n", "\n"), "\r", "\n") + "\n\n");
    std::string joined;
    size_t number = 0;
    for (std::string line; std::getline(text, line);) {
      ++number;
      joined += line;
      if (line.ends_with('\\') && !trim(line).starts_with('#')) {
        joined.pop_back();
      } else if (const std::string entry = without_comment(std::exchange(joined, {})); !entry.empty()) {
        add(entry, file, fmt::format("{}:{}", file.string(), number));
      }
    }
  }

  Strings lines;

 private:
  void add(const std::string& line, const os::Path& file, const std::string& place) {
    if (line != printable(line, "\t")) throw Error("{}: this is not text; save the file as UTF-8", place);
    const auto [option, value] = option_and_value(line);
    if (!is_relative_path(option, value)) {
      lines.push_back(line);
      return;
    }
    // A project's path may be followed by extras ("[...]") or environment markers ("; ...").
    const std::string written(trim(std::string_view(value).substr(0, value.find_first_of("[;"))));
    const bool is_project = option.empty() || option == "-e";
    const os::Path path = (is_project && !working_dir_.empty() ? working_dir_ : file.parent_path()) / written;
    if (!fs::exists(path)) throw Error("{}: {} does not exist", place, path.string());
    if (option == "-r") {
      read(path);
      return;
    }
    const os::Path inside = working_dir_.empty() ? os::Path("..") : fs::relative(path, working_dir_);
    if (*inside.begin() == "..")
      throw Error("{}: {} is not in the working directory, so the cluster would not have it", place, written);
    lines.emplace_back(trim(fmt::format("{} {}/{}{}", option, kUploadedWorkingDir, inside.string(),
                                        value.substr(written.size()))));
  }

  const os::Path& working_dir_;
  std::set<os::Path> seen_;
};

}  // namespace

Strings read_requirements(const os::Path& file, const os::Path& working_dir) try {
  Reader reader(working_dir);
  reader.read(file);
  return std::move(reader.lines);
} catch (const fs::filesystem_error& error) {
  throw Error("cannot read {}: {}", error.path1().string(), error.code().message());
}

}  // namespace helio::ray
