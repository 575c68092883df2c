#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/problem.h"
#include "proto/cluster.pb.h"

namespace helio::server {

/// An entry of a container's `env`.
struct Variable {
  std::string name;
  std::string text;  ///< The value or, if `source` is set, the key within the source.
  std::optional<proto::EnvValueFrom::Source> source = {};
  std::string holder = {};  ///< The name of the source ConfigMap, Secret or container.

  static Variable from(JsonView entry);
  [[nodiscard]] Json entry() const;
  void add_to(proto::EnvironmentVariables& message) const;

  bool operator==(const Variable&) const = default;
};

using Variables = std::vector<Variable>;

/// In a stable order, with literal values last so that they can refer to the others. Throws Failure.
Variables variables_in(const proto::EnvironmentVariables& message, const FieldPath& path);

/// Merges two lists: each of `later` replaces the variable of the same name, or is appended.
Variables overlaid(Variables earlier, const Variables& later);

JsonArray env_of(const Variables& variables);

}  // namespace helio::server
