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
  std::string text;  ///< The value or, with a source, the key there.
  std::optional<proto::EnvValueFrom::Source> source = {};
  std::string holder = {};  ///< The ConfigMap, Secret or container.

  static Variable from(JsonView entry);
  [[nodiscard]] Json entry() const;
  void add_to(proto::EnvironmentVariables& message) const;

  bool operator==(const Variable&) const = default;
};

using Variables = std::vector<Variable>;

/// Always in the same order, with the values last so that they can refer to the others. Throws Failure.
Variables variables_in(const proto::EnvironmentVariables& message, const FieldPath& path);

/// Each of `later` takes the place of its namesake, or goes to the end.
Variables overlaid(Variables earlier, const Variables& later);

JsonArray env_of(const Variables& variables);

}  // namespace helio::server
