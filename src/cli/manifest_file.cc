#include "cli/manifest_file.h"

#include <algorithm>

#include "akash/import.h"
#include "cli/terminal.h"
#include "model/validate.h"
#include "os/files.h"

namespace helio::cli {

Input read_input(const std::string& file) {
  return file == "-" ? Input{"<stdin>", os::read_standard_input()} : Input{file, os::read_file(file)};
}

std::optional<model::Manifest> load_manifest(const std::string& file) {
  const auto [shown, text] = read_input(file);
  const std::optional<akash::SdlFile> sdl = akash::read_sdl(text, shown);
  model::Manifest manifest = sdl ? akash::import_sdl(*sdl, kImportedName) : model::read_manifest(text, shown);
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
  for (const model::Finding& finding : findings) print_line(finding.text());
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
