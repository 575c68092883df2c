#include "inspect/lint.h"

#include <algorithm>
#include <set>

#include "akash/ray_services.h"
#include "akash/sdl/judges.h"
#include "inspect/checks.h"
#include "inspect/group_rules.h"
#include "model/annotation_reader.h"
#include "model/annotations.h"
#include "model/runnable.h"
#include "model/schema/shape_check.h"
#include "model/validate.h"
#include "render/support.h"

namespace helio::inspect {
namespace {

using model::Finding;
using model::Findings;

bool holds_a_name(std::string_view key) {
  return key == "name" || key == "namespace" || key == "image" || key == "rayVersion" ||
         key.ends_with("Name");
}

void find_placeholders(JsonView value, const FieldPath& path, Problems& problems) {
  for (size_t i = 0; i < value.items().size(); ++i) find_placeholders(value[i], path / i, problems);
  for (const auto& member : value.members()) {
    const std::string_view key = member.key();
    const std::string text = JsonView(member.value()).text();
    // Skip maps whose keys the user chooses, and `rayStartParams`, where a shell expands "${...}".
    if (key == "annotations" || key == "rayStartParams" || key == "volumeAttributes") continue;
    if (holds_a_name(key) && model::is_placeholder(text)) {
      // A placeholder in `rayVersion` is only a warning: few features depend on it, and KubeRay runs it.
      problems.add({path / key, fmt::format("{:?} is a placeholder", abbreviate(text, 60)),
                    "fill it in first", key == "rayVersion" ? Severity::kWarning : Severity::kError,
                    "placeholder"});
    }
    find_placeholders(member.value(), path / key, problems);
  }
}

Problems further_problems(const model::ManifestObject& object, bool is_valid) {
  Problems problems;
  find_placeholders(object.json, {}, problems);
  if (!is_valid) return problems;
  for (const Problems found = render::check_for_kubernetes(object.json, {}); Problem problem : found.all()) {
    // Only a warning, because the manifest may be meant for KubeRay.
    if (problem.rule == "unsupported") problem.severity = Severity::kWarning;
    problems.add(std::move(problem));
  }
  if (const std::optional<model::ClusterSpec> spec = model::cluster_spec_in(object.json)) {
    problems.append(check_groups(*spec));
    advise(*spec, problems);
  }
  if (const std::optional<model::JobSpec> job = model::job_of(object)) {
    advise(*job, object["metadata"]["annotations"].text_map(), problems);
    Problems of_submitter;
    check_pod_template((*job)["submitterPodTemplate"], job->path / "submitterPodTemplate", of_submitter);
    of_submitter.file_under("pod");
    problems.append(of_submitter);
  }
  return problems;
}

Strings excused_rules(const model::ManifestObject& object, Problems& problems) {
  const Strings rules = split(object["metadata"]["annotations"][annotation::kLintIgnore].text(), ',');
  for (const std::string& rule : rules) {
    try {
      check_rule_id(rule);
    } catch (const Error& error) {
      problems.warn("unknown-option", model::annotation_path(annotation::kLintIgnore), error.what());
    }
  }
  return rules;
}

/// Drops other findings about a field that has a placeholder, since the placeholder is their cause.
void drop_echoes(Findings& findings) {
  std::set<std::pair<Position, std::string>> placeholders;
  for (const Finding& one : findings) {
    if (one.problem.rule == "placeholder") placeholders.emplace(one.position, one.problem.path.text());
  }
  std::erase_if(findings, [&](const Finding& one) {
    return one.problem.rule != "placeholder" &&
           placeholders.contains({one.position, one.problem.path.text()});
  });
}

model::Manifest judged(const akash::SdlFile& sdl) {
  Problems problems = sdl.problems;
  problems.append(akash::judge(sdl.document.json));
  akash::advise({sdl.document.json}, problems);
  model::Manifest manifest;
  sdl.document.locate(problems, manifest.findings);
  return manifest;
}

}  // namespace

Findings lint(std::string_view text, const std::string& file, const Strings& ignored_rules) {
  const std::optional<akash::SdlFile> sdl = akash::read_sdl(text, file);
  model::Manifest manifest = sdl ? judged(*sdl) : model::read_manifest(text, file);
  Findings& findings = manifest.findings;
  std::map<Position, Strings> excused = {{Position{0, 0}, {}}};
  for (const model::ManifestObject& object : manifest.other_objects) excused[object.source.position] = {};
  for (const model::ManifestObject& object : manifest.ray_objects) {
    Problems problems =
        further_problems(object, !model::validate(object.json, Severity::kWarning).has_errors());
    excused[object.source.position] = excused_rules(object, problems);
    object.locate(problems, findings);
  }
  drop_echoes(findings);
  std::erase_if(findings, [&](const Finding& one) {
    return std::ranges::count(ignored_rules, one.problem.rule) +
               std::ranges::count(std::prev(excused.upper_bound(one.position))->second, one.problem.rule) >
           0;
  });
  std::ranges::stable_sort(findings, {}, &Finding::position);
  return std::move(findings);
}

}  // namespace helio::inspect
