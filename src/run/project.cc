#include "run/project.h"

#include <algorithm>

#include "ray/code/pyproject.h"
#include "ray/code/requirements.h"

namespace helio::run {
namespace {

namespace fs = std::filesystem;

/// A folder's name may be anything, and an object's name gets suffixes.
std::string name_for(const os::Path& folder) {
  constexpr size_t kMaxLength = 30;
  std::string text = to_lower(folder.filename().string());
  std::ranges::replace_if(text, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '-');
  text = join(split(text, '-'), "-");
  if (text.empty() || text.front() < 'a') text.insert(0, "run-");
  return join(split(text.substr(0, kMaxLength), '-'), "-");
}

/// `versions` is like "3.12.1" or ">=3.11, <3.13". Returns "" if the official image's default may do.
std::string python_variant(const std::string& versions) {
  constexpr int64_t kDefaultMinor = 10;
  constexpr int64_t kNewestMinor = 13;
  for (const std::string& bound : split(versions, ',')) {
    const size_t at = bound.find("3.");
    if (at == std::string::npos || bound.starts_with('<') || bound.starts_with('!')) continue;
    const Strings numbers = split(bound.substr(at), '.');
    const int64_t minor = numbers.size() > 1 ? parse_integer(numbers[1]).value_or(0) : 0;
    if (minor > kDefaultMinor) return fmt::format("py3{}", std::min(minor, kNewestMinor));
  }
  return "";
}

void find_dependencies(const os::Path& folder, JsonView pyproject, Project& project) {
  if (fs::is_regular_file(folder / "requirements.txt")) {
    project.dependencies_file = "requirements.txt";
  } else if (pyproject.exists() && fs::is_regular_file(folder / "uv.lock")) {
    project.dependencies_file = "uv.lock";
  } else if (pyproject["project"]["dependencies"].exists()) {
    project.dependencies_file = "pyproject.toml";
  } else {
    if (pyproject["tool"]["poetry"]["dependencies"].exists() ||
        std::ranges::count(pyproject["project"]["dynamic"].texts(), "dependencies") > 0)
      project.caveat =
          ". Only its own tool can read those of this project, so write them to requirements.txt, as with "
          "poetry export or pip-compile";
    return;
  }
  value_at(project.runtime_env, {"pip"}) = project.dependencies_file;
  const ray::Requirements requirements = ray::read_requirements(folder / project.dependencies_file, folder);
  project.ray_version = requirements.ray_version;
  if (!requirements.ray_bound.empty())
    project.caveat =
        fmt::format(". Its ray{} does not choose a version; pin one with ==, or give --ray-version",
                    requirements.ray_bound);
}

}  // namespace

Project Project::in(const os::Path& folder, bool reads_dependencies) {
  Project project{.name = name_for(folder),
                  .dependencies_file = "",
                  .runtime_env = JsonObject{{"working_dir", "."}},
                  .ray_version = "",
                  .python = ""};
  const auto has = [&](const char* file) { return fs::is_regular_file(folder / file); };
  const Json declared = has("pyproject.toml") ? ray::read_toml(folder / "pyproject.toml") : Json();
  if (reads_dependencies) find_dependencies(folder, declared, project);
  // Installing the project itself would install everything again after each edit.
  if (JsonView(declared)["build-system"].exists() && fs::is_directory(folder / "src"))
    value_at(project.runtime_env, {"env_vars", "PYTHONPATH"}) = "src:${PYTHONPATH}";
  project.python =
      python_variant(has(".python-version") ? os::read_file(folder / ".python-version")
                                            : JsonView(declared)["project"]["requires-python"].text());
  return project;
}

std::string Project::summary() const {
  if (dependencies_file.empty())
    return "Using only what Ray's environment has, since no requirements.txt or pyproject.toml lists more" +
           caveat;
  return "Dependencies come from " +
         (dependencies_file == "uv.lock" ? "pyproject.toml and uv.lock" : dependencies_file) + caveat;
}

model::ClusterSizing Project::fit(model::ClusterSizing sizing) const {
  if (sizing.image.empty() && sizing.ray_version.empty()) sizing.ray_version = ray_version;
  sizing.python = python;
  return sizing;
}

}  // namespace helio::run
