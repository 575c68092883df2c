#pragma once

#include "model/manifest.h"
#include "run/project.h"

/// The manifests that `helio run` and `helio init` make for a folder of Python.
namespace helio::cli {

/// A RayJob that runs `entrypoint` with the project's code.
Json job_for(const run::Project& project, const std::string& name, const std::string& entrypoint,
             Json cluster_spec);
/// A RayService that serves `import_path`, such as "app:model".
Json service_for(const run::Project& project, const std::string& name, const std::string& import_path,
                 Json cluster_spec);

/// One of these objects as short YAML with comments, for a person to edit.
std::string commented_yaml(JsonView object, const std::string& file);

}  // namespace helio::cli
