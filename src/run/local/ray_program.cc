#include "run/local/ray_program.h"

#include <algorithm>

#include "base/error.h"
#include "model/cluster/ray_version.h"
#include "os/event_loop.h"
#include "os/process.h"
#include "os/system.h"

namespace helio::run::local {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWayOut =
    "install \"ray[default]\" yourself, and put ray on PATH or name it with --ray";

os::Path cache_folder(const StringMap& environment) {
  if (const std::string cache = lookup(environment, "XDG_CACHE_HOME"); !cache.empty())
    return os::Path(cache) / "heliostat";
  if (const std::string home = lookup(environment, "HOME"); !home.empty())
    return os::Path(home) / ".cache" / "heliostat";
  throw Error("ray is not on PATH, and without HOME there is nowhere to install it; {}", kWayOut);
}

Task<> run_visibly(const os::Command& command, std::string if_it_fails) {
  os::GuardedProcess process(command, std::nullopt);
  const int exit_code = co_await process.wait();
  if (exit_code != 0) throw Error("{}, or {}", if_it_fails, kWayOut);
}

Task<> install(const os::Path& folder, const std::string& version, const std::string& extra,
               const StringMap& environment) {
  const auto python = os::find_program("python3", lookup(environment, "PATH"));
  if (!python) throw Error("neither ray nor python3 is on PATH; install Python, or {}", kWayOut);
  fs::remove_all(folder);
  os::Command command{.argv = {*python, "-m", "venv", folder}, .environment = environment};
  co_await run_visibly(command,
                       python->string() + " cannot make a virtual environment; install python3-venv");
  command.argv = {folder / "bin" / "python",
                  "-m",
                  "pip",
                  "install",
                  "--disable-pip-version-check",
                  fmt::format("ray[{}]=={}", extra, version)};
  // Serve in Ray 2.54 and earlier allows protobuf 7, and then fails to deploy anything.
  if (extra == "serve") command.argv.emplace_back("protobuf<7");
  co_await run_visibly(command,
                       "pip could not install Ray " + version + ", for the reason above; correct rayVersion");
}

}  // namespace

Task<os::Path> find_or_install_ray(std::string named, std::string version, std::string extra,
                                   const StringMap& environment, const os::Console& console) {
  if (const auto found = os::find_program(named.empty() ? "ray" : named, lookup(environment, "PATH")))
    co_return *found;
  if (!named.empty()) throw Error("--ray: {} is not a program; name Ray's own, such as venv/bin/ray", named);

  if (version.empty()) version = model::kDefaultRayVersion;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.'; };
  if (!std::ranges::all_of(version, is_plain) || version.find_first_of("0123456789") != 0) {
    throw Error("rayVersion {:?} is not a release that pip can install; correct it, or {}", version, kWayOut);
  }
  const os::Path folder =
      cache_folder(environment) / fmt::format("ray-{}{}", extra == "default" ? "" : extra + "-", version);
  // Written last, so that an interrupted installation is done again.
  const os::Path finished = folder / "installed";
  const os::Path program = folder / "bin" / "ray";
  const auto is_usable = [&] { return fs::exists(finished) && fs::exists(folder / "bin" / "python"); };
  if (is_usable()) co_return program;

  fs::create_directories(folder.parent_path());
  const os::Path lock_file = folder.string() + ".lock";
  os::Descriptor lock = os::try_lock(lock_file);
  if (!lock) console.note(fmt::format("Waiting for another run to install Ray {}", version));
  for (; !lock; lock = os::try_lock(lock_file)) co_await os::sleep_for(200ms);
  if (!is_usable()) {
    console.note(fmt::format("Installing Ray {} into {}, once", version, folder.string()));
    co_await install(folder, version, extra, environment);
    os::write_private_file(finished, "");
  }
  co_return program;
}

}  // namespace helio::run::local
