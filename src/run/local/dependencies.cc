#include "run/local/dependencies.h"

#include <fstream>

#include <fmt/format.h>

#include "base/encoding.h"
#include "embedded/install_dependencies_py.h"
#include "ray/code/requirements.h"
#include "run/local/ray_program.h"

namespace helio::run::local {
namespace {

namespace fs = std::filesystem;

constexpr auto kKeptUnusedFor = std::chrono::days(30);

/// The interpreter that runs this ray program, or an empty path if it cannot be told.
os::Path python_of(const os::Path& ray) {
  std::string first_line;
  std::getline(std::ifstream(ray), first_line);
  if (first_line.starts_with("#!/") && os::Path(first_line).filename().string().starts_with("python"))
    return first_line.substr(2);
  const os::Path beside = ray.parent_path() / "python";
  return fs::exists(beside) ? beside : os::Path();
}

/// Empty if the requirements are left to Ray, as those with options, editable projects or paths into the
/// uploaded code are.
os::Path folder_for(JsonView runtime_env, const os::Path& ray, const StringMap& environment) {
  const std::string lines = join(runtime_env["pip"].texts(), "\n");
  const os::Path python = python_of(ray);
  const bool has_editable = contains("\n" + lines, "\n-e") || contains(lines, "--editable");
  if (lines.empty() || has_editable || contains(lines, ray::kUploadedWorkingDir) || python.empty()) return {};
  // What pip leaves out depends on what Ray's environment has, so any installation there makes a new folder.
  std::error_code unknown;
  Sha1 hash;
  hash.add(python.string())
      .add(lines)
      .add(fmt::to_string(fs::last_write_time(ray, unknown).time_since_epoch().count()));
  for (const fs::directory_entry& version :
       fs::directory_iterator(python.parent_path().parent_path() / "lib", unknown)) {
    if (version.path().filename().string().starts_with("python"))
      hash.add(fmt::to_string(
          fs::last_write_time(version.path() / "site-packages", unknown).time_since_epoch().count()));
  }
  return cache_folder(environment) / "dependencies" / to_hex(hash.digest().substr(0, 8));
}

void remove_long_unused(const os::Path& parent) {
  std::error_code is_absent;
  for (const fs::directory_entry& folder : fs::directory_iterator(parent, is_absent)) {
    const fs::file_time_type used_at = fs::last_write_time(folder.path() / kInstalledMark, is_absent);
    if (!is_absent && used_at < fs::file_time_type::clock::now() - kKeptUnusedFor)
      fs::remove_all(folder, is_absent);
  }
}

}  // namespace

Task<> install_dependencies(Json& runtime_env, const os::Path& ray, const StringMap& environment,
                            const os::Console& console) {
  const os::Path folder = folder_for(runtime_env, ray, environment);
  if (folder.empty()) co_return;
  os::Command command{{python_of(ray), "-c", std::string(embedded::install_dependencies_py), folder},
                      JsonView(runtime_env)["env_vars"].text_map()};
  for (const std::string& line : JsonView(runtime_env)["pip"].texts()) command.argv.push_back(line);
  // Only pip's own settings are taken from the job. Its other variables may be meant to be expanded by Ray.
  std::erase_if(command.environment, [](const auto& one) { return !one.first.starts_with("PIP_"); });
  command.environment.insert(environment.begin(), environment.end());
  co_await install_once(folder, "the dependencies",
                        run_visibly(command, "pip could not install the dependencies, for the reason above"),
                        console);
  use_dependencies(runtime_env, ray, environment);
  remove_long_unused(folder.parent_path());
}

void use_dependencies(Json& runtime_env, const os::Path& ray, const StringMap& environment) {
  const os::Path folder = folder_for(runtime_env, ray, environment);
  if (folder.empty() || !is_installed(folder)) return;
  std::error_code is_read_only;
  fs::last_write_time(folder / kInstalledMark, fs::file_time_type::clock::now(), is_read_only);
  object_at(runtime_env, {}).erase("pip");
  const JsonView variables = JsonView(runtime_env)["env_vars"];
  const std::string path = fmt::format("{}/bin:{}", folder.string(), variables["PATH"].text_or("${PATH}"));
  const std::string modules =
      fmt::format("{}:{}/packages", variables["PYTHONPATH"].text_or("${PYTHONPATH}"), folder.string());
  value_at(runtime_env, {"env_vars", "PATH"}) = path;
  value_at(runtime_env, {"env_vars", "PYTHONPATH"}) = modules;
}

}  // namespace helio::run::local
