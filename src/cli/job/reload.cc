#include "cli/job/reload.h"

#include <algorithm>

#include "base/document.h"
#include "model/job/job.h"
#include "ray/code/runtime_env.h"

namespace helio::cli {
namespace {

Json config_of(JsonView service) { return parse_yaml_field(service["spec"]["serveConfigV2"].text()); }

std::string state_of(JsonView config, const os::Path& folder, const StringMap& environment) {
  std::string state = to_json_text(config.json());
  for (const JsonView application : config["applications"].items())
    state += ray::fingerprint(application["runtime_env"].json(), folder, environment);
  return state;
}

}  // namespace

std::function<std::optional<run::PreparedService>()> reloader(std::function<Json()> load, os::Path folder,
                                                              const StringMap& environment) {
  const Json first = config_of(load());
  const auto has_code = [](JsonView application) {
    return !model::local_paths_in(application["runtime_env"]).empty();
  };
  if (std::ranges::none_of(JsonView(first)["applications"].items(), has_code))
    throw Error("--reload needs an application with local code, such as runtime_env: {working_dir: .}");
  const auto seen = std::make_shared<std::string>(state_of(first, folder, environment));
  return [load = std::move(load), folder = std::move(folder), &environment,
          seen]() -> std::optional<run::PreparedService> {
    Json config;
    try {
      config = config_of(load());
      const std::string state = state_of(config, folder, environment);
      if (std::exchange(*seen, state) == state) return std::nullopt;
    } catch (const Error& error) {
      // A mistake is reported once.
      if (std::exchange(*seen, error.what()) == error.what()) return std::nullopt;
      throw;
    }
    std::vector<ray::Package> packages = ray::pack_serve_config(config, folder, environment);
    return run::PreparedService{std::move(config), std::move(packages)};
  };
}

}  // namespace helio::cli
