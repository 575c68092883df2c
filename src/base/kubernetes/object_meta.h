#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "base/time.h"

namespace helio {

/// Identifies a Kubernetes object by name. `uid`, if set, tells it from other objects that had the same name.
struct ObjectRef {
  std::string api_version;
  std::string kind;
  std::string ns;
  std::string name;
  std::string uid = {};

  static ObjectRef of(JsonView object);
  auto operator<=>(const ObjectRef&) const = default;
};

/// An object's controller owner reference. All fields are empty if it has none.
struct ControllerRef {
  std::string kind;
  std::string name;
  std::string uid;

  static ControllerRef of(JsonView object);
  bool operator==(const ControllerRef&) const = default;
};

/// The `metadata` fields that reconciliation depends on.
struct ObjectMeta {
  ObjectRef ref;
  std::string resource_version;
  int64_t generation = 0;
  StringMap labels;
  StringMap annotations;
  Strings finalizers;
  ControllerRef controller;
  Time created_at;
  bool deleting = false;
  Time deleted_at;  ///< Only set if `deleting`.

  static ObjectMeta of(JsonView object);
  [[nodiscard]] bool has_finalizer(std::string_view finalizer) const;
  bool operator==(const ObjectMeta&) const = default;
};

}  // namespace helio
