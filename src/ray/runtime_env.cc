#include "ray/runtime_env.h"

#include "base/document.h"

namespace helio::ray {
namespace {

namespace fs = std::filesystem;

class Packer {
 public:
  Packer(const os::Path& folder, const StringMap& environment, Strings excludes)
      : folder_(folder), environment_(environment), excludes_(std::move(excludes)) {}

  std::vector<Package> take_packages() { return std::move(packages_); }

  void pack_working_dir(Json& value) {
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
    add(fs::is_directory(path) ? zip_package(path, options) : file_package(path), value);
  }

  void pack_module(Json& value) {
    if (!is_local(value)) return;
    const os::Path path = existing("py_modules", value);
    PackageOptions options = base_options();
    options.under_own_name = true;
    add(path.extension() == ".whl" ? file_package(path) : zip_package(path, options), value);
  }

  void copy_requirements(std::string_view key, Json& value) const {
    Json* list = value.is_object() ? value.get_object().if_contains("packages") : &value;
    if (list != nullptr && list->is_string())
      *list = to_json(split(os::read_file(existing(key, *list)), '\n'));
  }

  void copy_conda_file(Json& value) const {
    const std::string name = JsonView(value).text();
    if (!name.ends_with(".yml") && !name.ends_with(".yaml")) return;
    try {
      value = parse_document(os::read_file(existing("conda", value)));
    } catch (const SyntaxError& error) {
      throw Error("{}: {}", name, error.what());
    }
  }

 private:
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
    std::error_code unreadable;
    if (!fs::exists(path, unreadable)) {
      throw Error("{} names {}, which does not exist; a relative path starts at {}", key, written,
                  folder_.string());
    }
    return path;
  }

  void add(Package package, Json& value) {
    value = package.uri();
    packages_.push_back(std::move(package));
  }

  const os::Path& folder_;
  const StringMap& environment_;
  Strings excludes_;
  std::vector<Package> packages_;
};

}  // namespace

std::vector<Package> pack_runtime_env(Json& runtime_env, const os::Path& folder,
                                      const StringMap& environment) {
  Packer packer(folder, environment, JsonView(runtime_env)["excludes"].texts());
  for (auto& member : object_at(runtime_env, {})) {
    Json& value = member.value();
    if (member.key() == "working_dir") packer.pack_working_dir(value);
    if (member.key() == "pip" || member.key() == "uv") packer.copy_requirements(member.key(), value);
    if (member.key() == "conda") packer.copy_conda_file(value);
    if (member.key() == "py_modules" && value.is_array()) {
      for (Json& module : value.get_array()) packer.pack_module(module);
    }
  }
  return packer.take_packages();
}

}  // namespace helio::ray
