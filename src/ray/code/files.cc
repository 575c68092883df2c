#include "ray/code/files.h"

#include <algorithm>

#include "base/error.h"
#include "ray/code/ignore_rules.h"
#include "ray/code/secret_files.h"

namespace helio::ray {
namespace {

namespace fs = std::filesystem;

class Walker {
 public:
  explicit Walker(const PackageOptions& options) : options_(options) {
    scopes_.push_back({IgnoreRules(options.excludes), 0});
  }

  CodeFiles walk(const os::Path& root) && {
    visit(root);
    return std::move(found_);
  }

 private:
  struct Scope {
    IgnoreRules rules;
    size_t depth;  ///< The depth of the folder that the rules are relative to.
    bool is_gits = false;
  };

  [[nodiscard]] Strings path_within(const Scope& scope) const {
    return {names_.begin() + static_cast<ptrdiff_t>(scope.depth), names_.end()};
  }

  [[nodiscard]] bool is_ignored() const {
    return std::ranges::any_of(scopes_, [&](const Scope& scope) {
      // Ray drops a folder whose own ignore file matches ".". We keep it if that file has `!` patterns.
      if (scope.depth == names_.size()) return scope.rules.excludes({"."}) && !scope.rules.has_exceptions();
      return scope.rules.excludes(path_within(scope));
    });
  }

  [[nodiscard]] bool is_asked_for() const {
    return std::ranges::any_of(scopes_, [&](const Scope& scope) {
      return !scope.is_gits && scope.rules.asks_for(path_within(scope));
    });
  }

  /// Returns the list (`ignored` or `secrets`) that `path` belongs in, or null if it is to be uploaded.
  Strings* omission_of(const os::Path& path, bool is_folder) {
    if (names_.empty()) return nullptr;
    if (is_asked_for() && holds_secrets(path)) return holds_forbidden_key(path) ? &found_.secrets : nullptr;
    std::error_code unreadable;
    if (is_ignored() ||
        (is_folder && (names_.back() == kOutputsFolder || exists(path / kOutputsMark, unreadable))))
      return &found_.ignored;
    return holds_secrets(path) || holds_forbidden_key(path) ? &found_.secrets : nullptr;
  }

  void read_ignore_file(const os::Path& file, bool is_gits) {
    std::error_code unreadable;
    if (fs::is_regular_file(file, unreadable))
      scopes_.push_back({IgnoreRules::from_text(os::read_file(file)), names_.size(), is_gits});
  }

  void visit(const os::Path& path) {
    std::error_code dangling;
    const fs::file_status status = fs::status(path, dangling);
    const bool is_folder = fs::is_directory(status);
    if (!is_folder && !fs::is_regular_file(status)) return;
    const auto outer_scopes = std::ssize(scopes_);
    if (is_folder && options_.use_gitignore) read_ignore_file(path / ".gitignore", /*is_gits=*/true);
    if (is_folder) read_ignore_file(path / ".rayignore", /*is_gits=*/false);
    const std::string name = names_.empty() ? "." : join(names_, "/");
    if (Strings* omitted = omission_of(path, is_folder)) {
      omitted->push_back(is_folder ? name + "/" : name);
    } else {
      found_.entries.push_back({path, name, is_folder, is_folder ? 0 : fs::file_size(path)});
      if (is_folder) visit_children(path, name);
    }
    scopes_.erase(scopes_.begin() + outer_scopes, scopes_.end());
  }

  void visit_children(const os::Path& folder, const std::string& name) {
    const os::Path real = fs::canonical(folder);
    if (std::ranges::find(above_, real) != above_.end()) {
      throw Error("{} links back to a folder above it; list it in .rayignore", folder.string());
    }
    above_.push_back(real);
    const size_t kept = found_.entries.size();
    const size_t ignored = found_.ignored.size();
    std::vector<os::Path> children{fs::directory_iterator(folder), fs::directory_iterator()};
    std::ranges::sort(children);
    for (const os::Path& child : children) {
      names_.push_back(child.filename());
      visit(child);
      names_.pop_back();
    }
    above_.pop_back();
    // If everything in a folder was ignored, as by "data/", report the folder instead of each file.
    if (!names_.empty() && found_.entries.size() == kept && found_.ignored.size() > ignored) {
      found_.ignored.resize(ignored);
      found_.ignored.push_back(name + "/");
    }
  }

  const PackageOptions& options_;
  std::vector<Scope> scopes_;
  Strings names_;
  std::vector<os::Path> above_;
  CodeFiles found_;
};

void add_omissions(Strings names, std::string_view why, Strings& parts) {
  constexpr size_t kMostNamed = 6;
  std::erase_if(names,
                [](const std::string& name) { return name.ends_with("__pycache__/") || name == ".git/"; });
  if (names.empty()) return;
  // List shallow paths and folders first: the user is most likely to miss those.
  std::ranges::stable_sort(names, {}, [](const std::string& name) {
    return std::pair(std::count(name.begin(), name.end() - 1, '/'), !name.ends_with('/'));
  });
  const size_t more = names.size() - std::min(names.size(), kMostNamed);
  names.resize(names.size() - more);
  parts.push_back(
      fmt::format("{}{} ({})", join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : "", why));
}

}  // namespace

CodeFiles CodeFiles::in(const os::Path& path, const PackageOptions& options) {
  if (fs::is_directory(path)) return Walker(options).walk(path);
  return {{{path, path.filename(), false, fs::file_size(path)}}};
}

std::string CodeFiles::summary() const {
  uintmax_t bytes = 0;
  for (const Entry& entry : entries) bytes += entry.size;
  Strings omissions;
  add_omissions(secrets, "secret", omissions);
  add_omissions(ignored, "ignored", omissions);
  return fmt::format("{}, {}{}{}", counted(std::ranges::count(entries, false, &Entry::is_folder), "file"),
                     format_bytes(bytes), omissions.empty() ? "" : "; left out: ", join(omissions, ", "));
}

}  // namespace helio::ray
