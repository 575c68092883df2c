#pragma once

#include <string>

#include "base/json.h"
#include "model/cluster/cluster.h"

namespace helio::layout {

/// Where the nodes of a cluster find its GCS.
struct HeadAddress {
  std::string host;
  std::string port;

  static HeadAddress at(std::string host, const model::ClusterSpec& spec);
  [[nodiscard]] std::string text() const { return host + ":" + port; }
};

/// Flags of `ray start`, without their dashes. Values are passed to the shell unescaped, because manifests
/// rely on it to unquote and expand them.
using StartFlags = StringMap;

/// The group's `rayStartParams`, completed from its resources and labels.
StartFlags start_flags(const model::ClusterSpec& spec, const model::GroupSpec& group,
                       const HeadAddress& head);

/// The shell command that starts a node.
std::string start_command(bool is_head, const StartFlags& flags, std::string_view ray_program = "ray");

/// Parses the JSON in a `resources` flag. Returns nullopt if only a shell could work out its value.
std::optional<JsonObject> parse_resources_flag(std::string_view word);

/// Whether a parameter is a JSON object without the quotes that a shell would need. `start_flags` adds them.
bool is_bare_json(std::string_view value);

/// A container's `command`, followed by its `args`.
Strings command_words(JsonView container);

/// Returns a shell script that runs `words` before `ray start`, or "" if `words` is empty.
std::string setup_script(const Strings& words);

}  // namespace helio::layout
