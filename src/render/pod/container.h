#pragma once

#include <string_view>
#include <vector>

#include "layout/environment.h"
#include "model/cluster/cluster.h"
#include "render/settings.h"

/// Functions that edit one container of a Pod.
namespace helio::render {

/// Adds `entry`, an EnvVar, unless the container has one of its name.
void default_env(Json& container, const JsonObject& entry);
void add_variables(Json& container, const std::vector<layout::Variable>& variables);

/// Makes the container run `script` in bash. `options` are extra option letters to follow -c.
void set_shell_command(Json& container, std::string_view script, const Settings& settings,
                       std::string_view options = "");

/// Puts a line before the script that `set_shell_command` has given to the container.
void prepend_to_script(Json& container, std::string_view line);

/// Makes the container run `program` in the image's Python. Items appended to `args` become its arguments.
void set_python_command(Json& container, std::string_view program, const Settings& settings);

/// For a container that uses the image of the Ray container `ray`: copies its pull policy and security
/// context where unset, so that the container can be pulled and admitted too.
void run_like(JsonView ray, Json& container, Json& pod_spec);

/// Resources with requests equal to limits.
JsonObject fixed_resources(std::string_view cpu, std::string_view memory);

/// Mounts `volume` at `path`, unless something is mounted there already. Returns whether it did.
bool mount(Json& container, std::string_view volume, std::string_view path);
/// Adds `volume` to a Pod's spec, unless it has one of that name.
void add_volume(Json& pod_spec, const JsonObject& volume);

/// Escapes `text` for a command or a variable, so that the kubelet does not expand `$(NAME)` in it.
std::string escape_expansion(std::string_view text);

/// Whether this group's Pods are workers of a RayService that run a Serve proxy, and so receive requests.
bool is_worker_with_proxy(const model::RayCluster& cluster, const model::GroupSpec& group);

/// Gives the Ray container whichever of the readiness and liveness probes it lacks, and a startup probe if
/// it lacks both.
void add_probes(Json& container, const model::RayCluster& cluster, const model::GroupSpec& group);

}  // namespace helio::render
