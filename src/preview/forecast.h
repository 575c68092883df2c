#pragma once

#include "plan/core/plan.h"
#include "preview/fields.h"

namespace helio::preview {

/// What the operator would do after an object is applied.
struct Forecast {
  ObjectRef ref;
  bool is_new = false;
  std::vector<FieldChange> changes = {};
  StringMap defaults = {};  ///< The namespace's defaults that would be in effect.
  Strings restarted = {};   ///< Pods that are replaced by others of their group.
  Strings removed = {};     ///< Pods that go without a replacement.
  int64_t added = 0;
  bool loses_head = false;
  bool loses_work = false;
  bool starts_second_cluster = false;
  int64_t extra_gpus = 0;  ///< The most that it needs at any moment, beyond what it has now.
  int64_t gpu_change = 0;  ///< In the end.
  Strings notes = {};

  [[nodiscard]] bool has_changes() const { return is_new || !changes.empty(); }
  [[nodiscard]] Json to_json() const;
  /// Lines for a terminal.
  [[nodiscard]] std::string text() const;
};

/// `objects` are what the operator watches in the namespace, and `edited` is the object as the API server
/// would store it. Throws Error.
Forecast forecast(std::vector<Json> objects, const Json& edited, const plan::Settings& settings, Time now);

}  // namespace helio::preview
