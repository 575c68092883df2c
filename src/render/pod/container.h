#pragma once

#include <string_view>
#include <vector>

#include "layout/environment.h"
#include "render/settings.h"

/// Edits to one container of a Pod.
namespace helio::render {

/// Adds `entry`, an EnvVar, unless the container has one of its name.
void default_env(Json& container, const JsonObject& entry);
void add_variables(Json& container, const std::vector<layout::Variable>& variables);

/// Has bash run `script`. `options` are bash's, after -c.
void set_shell_command(Json& container, std::string_view script, const Settings& settings,
                       std::string_view options = "");

/// Has the image's Python run `program`. Further items of `args` become its arguments.
void set_python_command(Json& container, std::string_view program, const Settings& settings);

/// For a container that runs the image of the Ray container `ray`: takes from that what the container leaves
/// unset and needs in order to be admitted and pulled.
void run_like(JsonView ray, Json& container, Json& pod_spec);

/// The same requests and limits.
JsonObject fixed_resources(std::string_view cpu, std::string_view memory);

/// Mounts `volume` at `path`, unless something is mounted there already. Returns whether it did.
bool mount(Json& container, std::string_view volume, std::string_view path);
/// Adds `volume` to a Pod's spec, unless it has one of that name.
void add_volume(Json& pod_spec, const JsonObject& volume);

/// `text` as it must be written in a command or a variable for the kubelet not to expand `$(NAME)` in it.
std::string escape_expansion(std::string_view text);

}  // namespace helio::render
