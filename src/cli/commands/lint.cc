#include "inspect/lint.h"

#include <algorithm>

#include "base/formats/table.h"
#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "cli/verb.h"
#include "model/annotations.h"
#include "os/files.h"

namespace helio::cli {
namespace {

namespace fs = std::filesystem;

/// Expands a folder to the manifests anywhere below it, except hidden ones.
Strings files_in(const std::string& path) {
  std::error_code unreadable;
  if (!fs::is_directory(path, unreadable)) return {path};
  Strings files;
  for (auto entry = fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); ++entry) {
    const std::string extension = entry->path().extension();
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == ".yaml" || extension == ".yml" || extension == ".json") &&
               entry->is_regular_file(unreadable)) {
      files.push_back(entry->path());
    }
  }
  if (files.empty()) throw Error("{} holds no .yaml, .yml or .json file", path);
  std::ranges::sort(files);
  return files;
}

bool is_error(const model::Finding& finding) { return finding.problem.severity == Severity::kError; }

Json as_json(const model::Finding& finding) {
  const Problem& problem = finding.problem;
  return JsonObject{{"file", finding.file},
                    {"line", finding.position.line},
                    {"column", finding.position.column},
                    {"severity", name_of(problem.severity)},
                    {"rule", problem.rule},
                    {"path", problem.path.text()},
                    {"message", problem.cause},
                    {"fix", problem.fix},
                    {"refusedBy", to_json(problem.refused_by)}};
}

class Lint final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "lint",
        .summary = "Check manifests and Akash SDLs for mistakes, without a cluster",
        .footer = fmt::format("The exit code is 1 if there are errors, and 0 if there are only warnings.\n"
                              "To silence rules for one object, list them in its annotation {}.",
                              annotation::kLintIgnore),
        .examples = {"helio lint job.yaml", "helio lint manifests/ --strict -o json"}};
  }

  void declare(Flags& flags) override {
    flags.arguments("FILE", paths_, "Manifests, folders of them, or - for standard input");
    flags.choice("-o,--output", format_, {"text", "json"}, "Output format");
    flags.repeated("--ignore", ignore_flags_, "RULE,...", "Silence these rules");
    flags.toggle("--strict", is_strict_, "Exit 1 on warnings too");
    flags.toggle("--rules", lists_rules_, "List the rules, and check nothing");
  }

  int run(const StringMap& environment) override {
    if (lists_rules_) return list_rules();
    if (paths_.empty()) throw UsageError("name a FILE");
    const Strings ignored = split(join(ignore_flags_, ","), ',');
    for (const std::string& rule : ignored) inspect::check_rule_id(rule);
    for (const std::string& path : paths_) {
      for (const std::string& file : files_in(path)) check(file, ignored);
    }
    const int64_t errors = std::ranges::count_if(findings_, is_error);
    const int64_t warnings = std::ranges::count(
        findings_, Severity::kWarning, [](const model::Finding& one) { return one.problem.severity; });
    if (format_ == "json") {
      JsonArray all;
      std::ranges::transform(findings_, std::back_inserter(all), as_json);
      print_object(
          JsonObject{
              {"files", files_}, {"errors", errors}, {"warnings", warnings}, {"findings", std::move(all)}},
          format_);
    } else {
      for (const model::Finding& one : findings_)
        print_result(fmt::format("{} {}\n", printable(one.text()),
                                 paint(fmt::format("[{}]", one.problem.rule),
                                       is_error(one) ? Color::kRed : Color::kYellow, environment)));
      print_line(fmt::format("{} and {} in {}", counted(errors, "error"), counted(warnings, "warning"),
                             counted(files_, "file")));
    }
    return errors > 0 || (is_strict_ && warnings > 0) ? 1 : 0;
  }

  std::optional<Strings> complete(const std::string& flag, const std::string& /*typed*/,
                                  const StringMap& /*environment*/) override {
    if (flag != "--ignore") return std::nullopt;
    Strings ids;
    for (const inspect::LintRule& rule : inspect::lint_rules()) ids.emplace_back(rule.id);
    return ids;
  }

 private:
  static int list_rules() {
    std::vector<Strings> rows;
    for (const inspect::LintRule& rule : inspect::lint_rules())
      rows.push_back({std::string(rule.id), std::string(rule.finds)});
    print_result(TableWriter().lines(rows));
    return 0;
  }

  void check(const std::string& file, const Strings& ignored) {
    ++files_;
    const std::string shown = file == "-" ? "<stdin>" : file;
    try {
      std::ranges::move(inspect::lint(read_input(file).text, shown, ignored), std::back_inserter(findings_));
    } catch (const Error& error) {
      findings_.push_back({shown, {}, {.path = {}, .cause = error.what(), .rule = "unreadable"}});
    }
  }

  Strings paths_;
  std::string format_ = "text";
  Strings ignore_flags_;
  bool is_strict_ = false;
  bool lists_rules_ = false;
  model::Findings findings_;
  int64_t files_ = 0;
};

}  // namespace

void add_lint(Verbs& verbs) { verbs.push_back(std::make_unique<Lint>()); }

}  // namespace helio::cli
