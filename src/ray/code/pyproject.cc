#include "ray/code/pyproject.h"

#include <algorithm>
#include <deque>
#include <set>

#include "base/error.h"
#include "ray/code/confinement.h"
#include "ray/code/toml.h"

namespace helio::ray {
namespace {

/// Only tables, arrays and strings matter here.
Json json_of(const toml::node& node) {
  if (const toml::table* table = node.as_table()) {
    JsonObject members;
    for (const auto& [key, value] : *table) members[key.str()] = json_of(value);
    return members;
  }
  if (const toml::array* array = node.as_array()) {
    JsonArray items;
    for (const toml::node& item : *array) items.push_back(json_of(item));
    return items;
  }
  return node.is_string() ? Json(node.value_or(std::string())) : Json();
}

/// Environment markers that must all hold, such as "sys_platform == 'linux'".
using Condition = std::set<std::string>;

/// Follows a lock file's dependencies from its project, and notes under which conditions each is needed.
class LockWalk {
 public:
  LockWalk(const os::Path& file, JsonView lock) : file_(file) {
    for (const JsonView package : lock["package"].items()) packages_.emplace(package["name"].text(), package);
  }

  Strings requirements() && {
    const auto project = std::ranges::find_if(packages_, [](const auto& one) {
      return one.second["source"]["virtual"].text() == "." || one.second["source"]["editable"].text() == ".";
    });
    if (project == packages_.end()) throw Error("{} locks no project in its own folder", file_.string());
    follow(project->second["dependencies"], {});
    for (; !due_.empty(); due_.pop_front()) visit(due_.front());
    Strings lines;
    for (const auto& [name, package] : packages_) {
      const auto needed = conditions_.find({&package.json(), ""});
      if (needed != conditions_.end() && &package != &project->second &&
          !package["source"]["virtual"].exists())
        lines.push_back(requirement_for(package) + markers_for(needed->second));
    }
    for (const std::string& option : index_options_) lines.insert(lines.begin(), option);
    return lines;
  }

 private:
  struct Step {
    JsonView package;
    std::string extra;
    Condition condition;
  };

  [[nodiscard]] JsonView package_for(JsonView dependency) const {
    // A dependency has a version and a source only if the lock has several packages of that name.
    const auto [first, last] = packages_.equal_range(dependency["name"].text());
    const auto found = std::find_if(first, last, [&](const auto& one) {
      return std::ranges::all_of(std::array{"version", "source"}, [&](const char* key) {
        return !dependency[key].exists() || dependency[key].json() == one.second[key].json();
      });
    });
    if (found == last)
      throw Error("{} lacks the package {}; run uv lock", file_.string(), dependency["name"].text());
    return found->second;
  }

  void follow(JsonView dependencies, const Condition& so_far) {
    for (const JsonView dependency : dependencies.items()) {
      Step step{package_for(dependency), "", so_far};
      if (dependency["marker"].exists()) step.condition.insert(dependency["marker"].text());
      due_.push_back(step);
      for (const std::string& extra : dependency["extra"].texts())
        due_.push_back({step.package, extra, step.condition});
    }
  }

  void visit(const Step& step) {
    constexpr size_t kMostConditions = 200;
    std::vector<Condition>& known = conditions_[{&step.package.json(), step.extra}];
    if (std::ranges::any_of(known,
                            [&](const Condition& one) { return std::ranges::includes(step.condition, one); }))
      return;
    std::erase_if(known, [&](const Condition& one) { return std::ranges::includes(one, step.condition); });
    known.push_back(step.condition);
    if (known.size() > kMostConditions)
      throw Error("{} needs {} under more than {} conditions; run uv export -o requirements.txt",
                  file_.string(), step.package["name"].text(), kMostConditions);
    follow(
        step.extra.empty() ? step.package["dependencies"] : step.package["optional-dependencies"][step.extra],
        step.condition);
  }

  static std::string markers_for(const std::vector<Condition>& conditions) {
    Strings alternatives;
    for (const Condition& condition : conditions) {
      if (condition.empty()) return "";
      alternatives.push_back(fmt::format("({})", join({condition.begin(), condition.end()}, ") and (")));
    }
    return " ; " + join(alternatives, " or ");
  }

  std::string requirement_for(JsonView package) {
    const JsonView source = package["source"];
    const std::string name = package["name"].text();
    const std::string subfolder =
        source["subdirectory"].exists() ? "#subdirectory=" + source["subdirectory"].text() : "";
    if (source["url"].exists()) return fmt::format("{} @ {}{}", name, source["url"].text(), subfolder);
    if (const std::string url = source["git"].text(); !url.empty())
      return fmt::format("{} @ {}", name, git_url_for_pip(url));
    for (const char* kind : {"editable", "directory", "path"}) {
      if (source[kind].exists()) return (os::Path(".") / source[kind].text()).string();
    }
    const std::string index = source["registry"].text();
    if (index.empty() || package["version"].text().empty())
      throw Error("{} has no version or no source for {}; run uv lock", file_.string(), name);
    if (!index.starts_with("https://pypi.org/"))
      index_options_.insert((contains(index, "://") ? "--extra-index-url " : "--find-links ") + index);
    return fmt::format("{}=={}", name, package["version"].text());
  }

  /// uv writes REPOSITORY?OPTIONS#COMMIT.
  static std::string git_url_for_pip(const std::string& url) {
    const size_t hash = std::min(url.rfind('#'), url.size());
    const size_t query = std::min(url.find('?'), hash);
    std::string result =
        fmt::format("git+{}@{}", url.substr(0, query), url.substr(std::min(hash + 1, url.size())));
    for (const std::string& option : split(replace_all(url.substr(query, hash - query), "?", "&"), '&')) {
      if (option.starts_with("subdirectory=")) result += "#" + replace_all(option, "%2F", "/");
    }
    return result;
  }

  const os::Path& file_;
  std::multimap<std::string, JsonView> packages_;
  std::deque<Step> due_;
  std::map<std::pair<const Json*, std::string>, std::vector<Condition>>
      conditions_;  ///< By package and extra.
  std::set<std::string> index_options_;
};

}  // namespace

Json read_toml(const os::Path& file) try {
  check_confined(file);
  return json_of(toml::parse(os::read_file(file)));
} catch (const toml::parse_error& error) {
  throw Error("{}:{}:{}: this is not valid TOML: {}", file.string(), error.source().begin.line,
              error.source().begin.column, error.description());
}

Strings dependencies_in_pyproject(const os::Path& file) {
  const Json pyproject = read_toml(file);
  // pip would fetch a stranger's package of the same name from PyPI.
  if (!JsonView(pyproject)["tool"]["uv"]["sources"].members().empty())
    throw Error(
        "{} has [tool.uv.sources], but no uv.lock beside it; run uv lock, or uv export -o requirements.txt",
        file.string());
  return JsonView(pyproject)["project"]["dependencies"].texts();
}

Strings dependencies_in_uv_lock(const os::Path& file) {
  const Json lock = read_toml(file);
  return LockWalk(file, lock).requirements();
}

}  // namespace helio::ray
