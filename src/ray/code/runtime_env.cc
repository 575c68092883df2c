#include "ray/code/runtime_env.h"

#include <algorithm>
#include <array>

#include "base/document.h"
#include "base/encoding.h"
#include "ray/code/confinement.h"
#include "ray/code/requirements.h"

namespace helio::ray {
namespace {

namespace fs = std::filesystem;

class Packer {
 public:
  /// Packs one local path and returns its URI. If there are no options, the file is uploaded as it is.
  using Take = std::function<std::string(const os::Path&, const std::optional<PackageOptions>&)>;

  Packer(const os::Path& folder, const StringMap& environment, Take take)
      : folder_(folder), environment_(environment), take_(std::move(take)) {}

  void pack(Json& runtime_env) {
    check_installers(runtime_env);
    check_variables(JsonView(runtime_env)["env_vars"]);
    excludes_ = JsonView(runtime_env)["excludes"].texts();
    if (Json* working_dir = object_at(runtime_env, {}).if_contains("working_dir"))
      pack_working_dir(*working_dir);
    for (auto& member : object_at(runtime_env, {})) {
      Json& value = member.value();
      if (member.key() == "pip" || member.key() == "uv") copy_requirements(member.key(), value);
      if (member.key() == "conda") copy_conda_file(value);
      if (member.key() == "py_modules" && value.is_array()) {
        for (Json& module : value.get_array()) pack_module(module);
      }
    }
  }

 private:
  static void check_installers(JsonView runtime_env) {
    Strings installers = {"pip", "uv", "conda"};
    std::erase_if(installers, [&](const std::string& key) {
      const JsonView value = runtime_env[key];
      return value.items().empty() && value.members().empty() && value.text().empty();
    });
    if (installers.size() > 1)
      throw Error("the runtime environment has {}; Ray takes only one", join(installers, " and "));
  }

  static void check_variables(JsonView variables) {
    if (variables.exists() && !variables.json().is_object())
      throw Error("env_vars must be a mapping of names to texts");
    for (const auto& variable : variables.members()) {
      if (!variable.value().is_string())
        throw Error("env_vars: Ray takes only text for {}; put its value in quotes",
                    std::string_view(variable.key()));
    }
  }

  static void check_uri(std::string_view key, JsonView value) {
    const std::string uri = value.text().substr(0, value.text().find_first_of("?#"));
    // Let tar archives through: the cluster's Ray decides whether it accepts them.
    const auto is_archive = [&](const char* ending) { return uri.ends_with(ending); };
    if (contains(uri, "://") && !uri.starts_with("local://") &&
        std::ranges::none_of(std::array{".zip", ".whl", ".tar.gz", ".tgz"}, is_archive))
      throw Error("{} names {}, but Ray fetches only a .zip, or a .whl for a module", key, uri);
  }

  void pack_working_dir(Json& value) {
    check_uri("working_dir", value);
    if (!is_local(value)) return;
    const os::Path path = existing("working_dir", value);
    if (!fs::is_directory(path) && path.extension() != ".zip") {
      throw Error("working_dir {} is neither a folder nor a zip file", path.string());
    }
    const auto overridden = environment_.find("RAY_OVERRIDE_RUNTIME_ENV_DEFAULT_EXCLUDES");
    PackageOptions options = base_options();
    const Strings defaults =
        split(overridden != environment_.end() ? overridden->second : ".git,.venv,venv,__pycache__", ',');
    options.excludes.insert(options.excludes.begin(), defaults.begin(), defaults.end());
    value = working_dir_uri_ = take_(path, fs::is_directory(path) ? std::optional(options) : std::nullopt);
    if (fs::is_directory(path)) working_dir_ = path;
  }

  void pack_module(Json& value) {
    check_uri("py_modules", value);
    if (!is_local(value)) return;
    const os::Path path = existing("py_modules", value);
    PackageOptions options = base_options();
    options.under_own_name = true;
    value = take_(path, path.extension() == ".whl" ? std::nullopt : std::optional(options));
  }

  void copy_requirements(std::string_view key, Json& value) const {
    Json* list = value.is_object() ? value.get_object().if_contains("packages") : &value;
    if (list == nullptr || !list->is_string()) return;
    Strings lines = read_requirements(existing(key, *list), working_dir_).lines;
    // Add the code's URI: Ray reuses an environment with identical lines, even if the code has changed.
    if (contains(join(lines, " "), kUploadedWorkingDir)) lines.push_back("# " + working_dir_uri_);
    *list = to_json(lines);
  }

  void copy_conda_file(Json& value) const {
    const std::string name = JsonView(value).text();
    if (!name.ends_with(".yml") && !name.ends_with(".yaml")) return;
    try {
      value = parse_document(os::read_file(existing("conda", value)), YamlDialect::kPyYaml);
    } catch (const SyntaxError& error) {
      throw error.in_file(name);
    }
  }

  static bool is_local(const Json& value) {
    return value.is_string() && !contains(value.get_string(), "://");
  }

  [[nodiscard]] PackageOptions base_options() const {
    return {.excludes = excludes_,
            .use_gitignore = lookup(environment_, "RAY_RUNTIME_ENV_IGNORE_GITIGNORE") != "1"};
  }

  [[nodiscard]] os::Path existing(std::string_view key, const Json& value) const {
    const std::string written = JsonView(value).text();
    os::Path path = written.starts_with("~/") ? os::Path(lookup(environment_, "HOME")) / written.substr(2)
                                              : folder_ / written;
    check_confined(path);
    std::error_code unreadable;
    if (!fs::exists(path, unreadable)) {
      throw Error("{} names {}, which does not exist; a relative path starts at {}", key, written,
                  folder_.string());
    }
    return path;
  }

  const os::Path& folder_;
  const StringMap& environment_;
  Take take_;
  Strings excludes_;
  os::Path working_dir_;
  std::string working_dir_uri_;
};

}  // namespace

std::vector<Package> pack_runtime_env(Json& runtime_env, const os::Path& folder,
                                      const StringMap& environment) {
  std::vector<Package> packages;
  Packer(folder, environment, [&](const os::Path& path, const std::optional<PackageOptions>& options) {
    return packages.emplace_back(options ? zip_package(path, *options) : file_package(path)).uri();
  }).pack(runtime_env);
  return packages;
}

bool surely_fits(Json runtime_env, const os::Path& folder, const StringMap& environment) {
  bool fits = true;
  Packer(folder, environment, [&](const os::Path& path, const std::optional<PackageOptions>& options) {
    const uintmax_t most = most_zipped_bytes(path, options.value_or(PackageOptions()));
    fits = fits && most <= kMaxPackageBytes;
    return std::string();
  }).pack(runtime_env);
  return fits;
}

std::string fingerprint(Json runtime_env, const os::Path& folder, const StringMap& environment) try {
  Sha1 hash;
  Packer(folder, environment, [&](const os::Path& path, const std::optional<PackageOptions>& options) {
    for (const CodeFiles code = CodeFiles::in(path, options.value_or(PackageOptions()));
         const CodeFiles::Entry& entry : code.entries) {
      if (!entry.is_folder)
        hash.add(fmt::format("{} {} {}\n", entry.name, entry.size,
                             fs::last_write_time(entry.path).time_since_epoch().count()));
    }
    return std::string();
  }).pack(runtime_env);
  return hash.add(to_json_text(runtime_env)).digest();
} catch (const fs::filesystem_error& error) {
  throw Error("cannot read {}: {}", error.path1().string(), error.code().message());
}

std::vector<Package> pack_serve_config(Json& config, const os::Path& folder, const StringMap& environment) {
  std::vector<Package> packages;
  for (Json& application : array_at(config, {"applications"})) {
    if (!JsonView(application)["runtime_env"].json().is_object()) continue;
    std::ranges::move(pack_runtime_env(value_at(application, {"runtime_env"}), folder, environment),
                      std::back_inserter(packages));
  }
  return packages;
}

}  // namespace helio::ray
