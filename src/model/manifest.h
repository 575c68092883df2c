#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/document.h"

namespace helio::model {

/// A problem at a place in a file.
struct Finding {
  std::string file;
  Position position;
  Problem problem;

  /// "file:line:column: error: path: cause; fix"
  [[nodiscard]] std::string text() const;
};

using Findings = std::vector<Finding>;

bool has_errors(const Findings& findings);
void throw_first_error(const Findings& findings);

struct ManifestObject {
  std::string file;
  Json json;
  SourceMap::Entry source;

  JsonView operator[](std::string_view field) const { return JsonView(json)[field]; }
  [[nodiscard]] bool is(std::string_view kind) const { return (*this)["kind"].text() == kind; }
  /// Whether the object was saved from `kubectl get`.
  [[nodiscard]] bool was_saved() const { return (*this)["metadata"]["uid"].exists(); }
  /// The object without the fields that an API server has added.
  [[nodiscard]] Json to_create() const;
  /// Adds each problem to `findings`, at the place where its field is written.
  void locate(const Problems& problems, Findings& findings) const;
};

/// The objects of a file, with Lists unpacked.
struct Manifest {
  /// The objects of the kinds that we know: at their latest version, defaulted and validated.
  std::vector<ManifestObject> ray_objects;
  std::vector<ManifestObject> other_objects;
  Findings findings;
};

/// Faults in the text become findings; nothing is thrown.
Manifest read_manifest(std::string_view text, const std::string& file);

}  // namespace helio::model
