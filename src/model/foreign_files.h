#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "base/problem.h"

/// Recognizes files that people mistake for manifests. The problem says what the file is and what to do.
namespace helio::model {

/// For a document that has no `kind`.
std::optional<Problem> recognize_document(JsonView document);
/// For a file that holds no Kubernetes object.
std::optional<Problem> recognize_file(const std::string& name, std::string_view text);

}  // namespace helio::model
