#include "ray/code/requirements.h"

#include <set>
#include <sstream>

#include "base/error.h"
#include "ray/code/confinement.h"
#include "ray/code/pyproject.h"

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
    if (file.filename() == "uv.lock" || file.filename() == "pyproject.toml") {
      const auto read_project =
          file.extension() == ".lock" ? dependencies_in_uv_lock : dependencies_in_pyproject;
      for (const std::string& line : read_project(file)) add(line, file, file.string());
      return;
    }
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

  Requirements found;

 private:
  /// The cluster's Ray cannot be replaced, and Ray fails a job that tries. So only extras such as ray[serve]
  /// are passed on, without a version. Returns false if `line` is about another package.
  bool take_as_ray(const std::string& line) {
    const size_t name_end = std::min(line.find_first_of(" [=<>~!;@"), line.size());
    if (to_lower(line.substr(0, name_end)) != "ray") return false;
    const std::string wanted = line.substr(0, std::min(line.find(';'), line.find(" --")));
    const size_t extras_end = wanted.find(']') + 1;
    const std::string_view version = trim(std::string_view(wanted).substr(std::max(name_end, extras_end)));
    if (version.starts_with("==") && version.find_first_of("*,") == std::string::npos)
      found.ray_version = trim(version.substr(2));
    if (version.find_first_of("<~*") != std::string::npos) found.ray_bound = version;
    // A file with hashes already lists what the extras need, and pip would refuse a line without one.
    const std::string with_extras = wanted.substr(0, extras_end);
    if (!with_extras.empty() && with_extras != "ray[default]" && !contains(line, "--hash"))
      found.lines.push_back(with_extras);
    return true;
  }

  void add(const std::string& line, const os::Path& file, const std::string& place) {
    if (line != printable(line, "\t")) throw Error("{}: this is not text; save the file as UTF-8", place);
    const auto [option, value] = option_and_value(line);
    if (take_as_ray(line)) return;
    if (!is_relative_path(option, value)) {
      found.lines.push_back(line);
      return;
    }
    // A project's path may be followed by extras ("[...]") or environment markers ("; ...").
    const std::string written(trim(std::string_view(value).substr(0, value.find_first_of("[;"))));
    const bool is_project = option.empty() || option == "-e";
    const os::Path path = (is_project && !working_dir_.empty() ? working_dir_ : file.parent_path()) / written;
    check_confined(path);
    if (!fs::exists(path)) throw Error("{}: {} does not exist", place, path.string());
    if (option == "-r") {
      read(path);
      return;
    }
    const os::Path inside = working_dir_.empty() ? os::Path("..") : fs::relative(path, working_dir_);
    if (*inside.begin() == "..")
      throw Error("{}: {} is not in the working directory, so the cluster would not have it", place, written);
    found.lines.emplace_back(trim(fmt::format("{} {}/{}{}", option, kUploadedWorkingDir, inside.string(),
                                              value.substr(written.size()))));
  }

  const os::Path& working_dir_;
  std::set<os::Path> seen_;
};

}  // namespace

Requirements read_requirements(const os::Path& file, const os::Path& working_dir) try {
  Reader reader(working_dir);
  reader.read(file);
  return std::move(reader.found);
} catch (const fs::filesystem_error& error) {
  throw Error("cannot read {}: {}", error.path1().string(), error.code().message());
}

}  // namespace helio::ray
