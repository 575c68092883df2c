#include "cli/manifest_file.h"

#include <algorithm>

#include "akash/import.h"
#include "cli/terminal.h"
#include "model/validate.h"
#include "os/files.h"

namespace helio::cli {
namespace {

/// For a manifest that was made from flags, whose fields the user has never seen.
std::string text_without_place(Problem problem) {
  const bool is_about_code = problem.path.text().ends_with("runtimeEnvYAML");
  problem.path = is_about_code ? FieldPath() : FieldPath() / "cluster";
  return fmt::format("{}: {}", problem.severity == Severity::kError ? "Error" : "Warning", problem.text());
}

}  // namespace

Input read_input(const std::string& file) {
  return file == "-" ? Input{"<stdin>", os::read_standard_input()} : Input{file, os::read_file(file)};
}

std::optional<model::Manifest> load_manifest(const std::string& file,
                                             std::optional<akash::SdlFile>* for_lease) {
  if (is_one_of(file, {"job.yaml", "service.yaml"}) && !std::filesystem::exists(file))
    throw Error("cannot read {}: No such file or directory; helio init {} writes one", file,
                file == "job.yaml" ? "-- COMMAND" : "--serve MODULE:APP");
  const auto [shown, text] = read_input(file);
  const std::optional<akash::SdlFile> sdl = akash::read_sdl(text, shown);
  if (for_lease != nullptr) *for_lease = sdl;
  const auto purpose = for_lease != nullptr ? akash::ImportPurpose::kLease : akash::ImportPurpose::kElsewhere;
  model::Manifest manifest =
      sdl ? akash::import_sdl(*sdl, kImportedName, purpose) : model::read_manifest(text, shown);
  if (!report(manifest.findings)) return std::nullopt;
  if (manifest.ray_objects.empty()) {
    Strings kinds;
    for (const model::ManifestObject& object : manifest.other_objects) {
      if (std::ranges::count(kinds, object["kind"].text()) == 0) kinds.push_back(object["kind"].text());
    }
    throw Error("{} holds no RayService, RayCronJob, RayJob or RayCluster: {}", shown,
                kinds.empty() ? "it is empty" : "only " + join(kinds, ", "));
  }
  return manifest;
}

os::Path folder_of(const std::string& file) {
  // A pipe, such as /dev/stdin, has no folder of its own.
  const bool in_folder = file != "-" && std::filesystem::is_regular_file(file) && !file.starts_with("/dev/");
  return in_folder ? std::filesystem::absolute(file).parent_path() : std::filesystem::current_path();
}

bool report(model::Findings findings) {
  constexpr size_t kMostShown = 50;
  const bool sound = !model::has_errors(findings);
  const size_t total = findings.size();
  if (total > kMostShown) {
    std::ranges::stable_sort(findings, std::greater(),
                             [](const model::Finding& one) { return one.problem.severity; });
    findings.resize(kMostShown);
  }
  std::ranges::stable_sort(findings, {}, &model::Finding::position);
  for (const model::Finding& finding : findings)
    print_line(finding.file.empty() ? text_without_place(finding.problem) : finding.text());
  if (total > kMostShown) print_line(fmt::format("... and {} more", total - kMostShown));
  return sound;
}

void check_generated(const Json& object) {
  const Problems problems = model::validate(object, Severity::kWarning);
  if (problems.has_errors())
    throw Error("the {} would be refused: {}", JsonView(object)["kind"].text(), problems.summary());
  for (const Problem& problem : problems.all()) print_line("Warning: " + problem.text());
}

}  // namespace helio::cli
