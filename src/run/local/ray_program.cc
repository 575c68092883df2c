#include "run/local/ray_program.h"

#include <algorithm>

#include "base/error.h"
#include "model/cluster/ray_version.h"
#include "os/event_loop.h"
#include "os/platform.h"
#include "os/process.h"
#include "os/system.h"

namespace helio::run::local {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWayOut =
    "install \"ray[default]\" yourself, and put ray on PATH or name it with --ray";

/// Where to look for Ray and Python: first in the virtual or conda environment that helio is installed in, if
/// any. pipx and uvx do not put that environment on PATH.
std::string search_path(const StringMap& environment) {
  std::error_code is_gone;
  const os::Path folder = fs::canonical(os::own_program(), is_gone).parent_path();
  const bool is_in_environment = !is_gone && (fs::exists(folder / "../pyvenv.cfg", is_gone) ||
                                              fs::exists(folder / "../conda-meta", is_gone));
  return (is_in_environment ? folder.string() + ":" : "") + lookup(environment, "PATH");
}

// The minor versions of Python 3 that current releases of Ray have wheels for.
constexpr int64_t kOldestPython = 10;
constexpr int64_t kNewestPython = 14;

/// Prefers python3. On macOS that is often too old for Ray, and under uvx it may be too new.
Task<std::optional<os::Path>> find_python(const StringMap& environment) {
  const std::string folders = search_path(environment);
  const std::optional<os::Path> usual = os::find_program("python3", folders);
  if (usual) {
    const os::Command ask{{*usual, "-I", "-c", "import sys; print(sys.version_info.minor)"}, environment};
    const os::Output answer = co_await os::capture_output(ask, /*pass_standard_input=*/false, std::nullopt);
    const int64_t minor = parse_integer(trim(answer.text)).value_or(0);
    if (minor >= kOldestPython && minor <= kNewestPython) co_return usual;
  }
  for (int64_t minor = kNewestPython; minor >= kOldestPython; --minor) {
    if (auto found = os::find_program(fmt::format("python3.{}", minor), folders)) co_return found;
  }
  co_return usual;
}

Task<> install(const os::Path& folder, const std::string& version, const std::string& extra,
               const StringMap& environment) {
  const std::optional<os::Path> python = co_await find_python(environment);
  if (!python) throw Error("neither ray nor python3 is on PATH; install Python, or {}", kWayOut);
  os::Command command{.argv = {*python, "-m", "venv", folder}, .environment = environment};
  co_await run_visibly(command,
                       fmt::format("{} cannot make a virtual environment; install python3-venv, or {}",
                                   python->string(), kWayOut));
  command.argv = {folder / "bin" / "python",
                  "-m",
                  "pip",
                  "install",
                  "--disable-pip-version-check",
                  fmt::format("ray[{}]=={}", extra, version)};
  // Serve in Ray 2.54 and earlier allows protobuf 7, and then fails to deploy anything.
  if (extra == "serve") command.argv.emplace_back("protobuf<7");
  co_await run_visibly(
      command, fmt::format("pip could not install Ray {}, for the reason above; correct rayVersion, or use a "
                           "Python that it supports (3.{} to 3.{} for a current Ray; {} was used), or {}",
                           version, kOldestPython, kNewestPython, python->string(), kWayOut));
}

}  // namespace

Task<os::Path> find_or_install_ray(std::string named, std::string version, std::string extra,
                                   const StringMap& environment, const os::Console& console) {
  const std::string folders = named.empty() ? search_path(environment) : lookup(environment, "PATH");
  if (const auto found = os::find_program(named.empty() ? "ray" : named, folders)) co_return *found;
  if (!named.empty()) throw Error("--ray: {} is not a program; name Ray's own, such as venv/bin/ray", named);

  if (version.empty()) version = model::kDefaultRayVersion;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.'; };
  if (!std::ranges::all_of(version, is_plain) || version.find_first_of("0123456789") != 0) {
    throw Error("rayVersion {:?} is not a release that pip can install; correct it, or {}", version, kWayOut);
  }
  const os::Path folder =
      cache_folder(environment) / fmt::format("ray-{}{}", extra == "default" ? "" : extra + "-", version);
  const std::string what = "Ray " + version;
  co_await install_once(folder, what, install(folder, version, extra, environment), console);
  co_return folder / "bin" / "ray";
}

os::Path cache_folder(const StringMap& environment) {
  if (const std::string cache = lookup(environment, "XDG_CACHE_HOME"); !cache.empty())
    return os::Path(cache) / "heliostat";
  if (const std::string home = lookup(environment, "HOME"); !home.empty())
    return os::Path(home) / ".cache" / "heliostat";
  throw Error("without HOME there is nowhere to install Ray or the dependencies; set HOME or XDG_CACHE_HOME");
}

Task<> run_visibly(const os::Command& command, std::string if_it_fails) {
  os::GuardedProcess process(command, std::nullopt);
  const int exit_code = co_await process.wait();
  if (exit_code != 0) throw Error(if_it_fails);
}

bool is_installed(const os::Path& folder) {
  return fs::exists(folder / kInstalledMark) && fs::exists(folder / "bin" / "python");
}

Task<> install_once(os::Path folder, std::string what, Task<> installation, const os::Console& console) {
  if (is_installed(folder)) co_return;
  fs::create_directories(folder.parent_path());
  const os::Path lock_file = folder.string() + ".lock";
  os::Descriptor lock = os::try_lock(lock_file);
  if (!lock) console.note("Waiting for another run to install " + what);
  for (; !lock; lock = os::try_lock(lock_file)) co_await os::sleep_for(200ms);
  if (is_installed(folder)) co_return;
  console.note(fmt::format("Installing {} into {}, once", what, folder.string()));
  fs::remove_all(folder);
  co_await std::move(installation);
  os::write_private_file(folder / kInstalledMark, "");
}

}  // namespace helio::run::local
