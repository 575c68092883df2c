#include "akash/sdl/sdl.h"

#include <algorithm>

#include "akash/sdl/amounts.h"
#include "akash/sdl/judges.h"
#include "base/formats/readers.h"
#include "layout/references.h"

namespace helio::akash {
namespace {

int64_t bytes_in(const Place& size) {
  return bytes_for_go(size.as_written()).value_or(bytes_for_typescript(size.text()).value_or(0));
}

/// Docker Compose files also have `version` and `services`, so require two of the SDL's sections.
bool looks_like_sdl(const Place& root) {
  const int sections = static_cast<int>(root.has("services")) + static_cast<int>(root.has("profiles")) +
                       static_cast<int>(root.has("deployment"));
  return sections >= 2 && !root.has("apiVersion") && !root.has("kind");
}

}  // namespace

int64_t Service::millicpus() const {
  return millicpus_for_go(resources["cpu"]["units"].as_written()).value_or(0);
}

int64_t Service::memory() const { return bytes_in(resources["memory"]["size"]); }

int64_t Service::gpus() const { return parse_integer(resources["gpu"]["units"].as_written()).value_or(0); }

std::vector<Volume> Service::volumes() const { return volumes_in(resources); }

std::string Service::mount_of(const Volume& volume) const {
  return definition["params"]["storage"][volume.name]["mount"].text();
}

std::vector<Port> Service::ports() const {
  std::vector<Port> all;
  for (const Place& entry : definition["expose"].items()) {
    const int64_t number = entry["port"].value.integer().value_or(0);
    const std::vector<Place> targets = entry["to"].items();
    const auto global =
        std::ranges::count_if(targets, [](const Place& to) { return to["global"].says_yes(); });
    all.push_back({entry, number, entry["as"].value.integer().value_or(number), global > 0,
                   global < std::ssize(targets)});
  }
  return all;
}

Strings Service::words() const {
  Strings all;
  for (const char* list : {"command", "args"}) {
    for (const Place& word : definition[list].items()) all.push_back(word.as_written());
  }
  return all;
}

std::vector<std::pair<std::string, std::string>> Service::environment() const {
  std::vector<std::pair<std::string, std::string>> all;
  for (const Place& entry : definition["env"].items()) {
    if (entry.exists()) all.push_back(cut_at('=', entry.as_written()));
  }
  return all;
}

std::string Service::variable(std::string_view wanted) const {
  StringMap known;
  for (const auto& [variable_name, value] : environment())
    known[variable_name] = layout::expand_references(value, known);
  return lookup(known, wanted);
}

std::vector<Volume> volumes_in(const Place& resources) {
  const Place storage = resources["storage"];
  std::vector<Volume> all;
  for (const Place& entry : storage.value.json().is_object() ? std::vector{storage} : storage.items()) {
    const std::string persistent = entry["attributes"]["persistent"].as_written();
    all.push_back({entry, entry["name"].as_written().empty() ? "default" : entry["name"].as_written(),
                   bytes_in(entry["size"]), persistent == "true" || persistent == "yes" || persistent == "on",
                   entry["attributes"]["class"].text() == "ram"});
  }
  return all;
}

std::vector<Service> deployed_services(const Place& sdl) {
  std::vector<Service> all;
  for (const Place& definition : sdl["services"].members()) {
    for (const Place& deployment : sdl["deployment"][definition.key()].members()) {
      const std::string profile = deployment["profile"].as_written();
      const Place resources = sdl["profiles"]["compute"][profile]["resources"];
      if (!resources.exists()) continue;
      all.push_back({definition.key(), deployment.key(),
                     std::clamp<int64_t>(deployment["count"].value.integer().value_or(0), 0, UINT32_MAX),
                     definition, deployment, resources,
                     sdl["profiles"]["placement"][deployment.key()]["pricing"][profile]});
    }
  }
  return all;
}

std::optional<SdlFile> read_sdl(std::string_view text, const std::string& file) {
  if (!contains(text, "services") && !contains(text, "profiles")) return std::nullopt;
  std::vector<Document> documents;
  try {
    documents = read_yaml(text, YamlDialect::kVersion12);
  } catch (const SyntaxError&) {
    return std::nullopt;
  }
  if (documents.empty() || !looks_like_sdl({documents.front().value})) return std::nullopt;
  SdlFile read{{file, std::move(documents.front().value), std::move(documents.front().source)}, {}};
  Verdict verdict(read.problems);
  for (const Problem& problem : documents.front().warnings.all())
    verdict.refuse(kParsers, {{}, problem.path}, problem.rule, problem.cause, "remove one");
  if (documents.size() > 1)
    verdict.refuse(kTypeScript, {}, "syntax", "the file has more than one document", "remove the later ---");
  return read;
}

}  // namespace helio::akash
