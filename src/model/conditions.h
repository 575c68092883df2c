#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"

namespace helio::model {

// Flux's kstatus reads these two, which are present only while they are true, and else reads Ready.
/// Somebody must correct something.
inline constexpr std::string_view kStalled = "Stalled";
/// The operator is carrying out a change.
inline constexpr std::string_view kReconciling = "Reconciling";

/// False until an operator has written one. The CRDs give a new object `observedGeneration: -1`.
bool has_status(JsonView object);

struct Condition {
  std::string type;
  std::string status;  ///< "True", "False" or "Unknown".
  std::string reason;
  std::string message = {};
  std::string last_transition_time = {};
  int64_t observed_generation = 0;  ///< Left out if 0.

  [[nodiscard]] Time since() const { return parse_time(last_transition_time).value_or(Time()); }
  bool operator==(const Condition&) const = default;
};

/// The conditions of a status. Conditions that other controllers wrote are kept.
class Conditions {
 public:
  static Conditions from(JsonView list);
  [[nodiscard]] JsonArray to_json() const;

  [[nodiscard]] const Condition* find(std::string_view type) const;
  [[nodiscard]] const std::vector<Condition>& all() const { return all_; }
  [[nodiscard]] bool is_true(std::string_view type) const;
  [[nodiscard]] bool has_reason(std::string_view type, std::string_view reason) const;

  /// An empty `holds` means Unknown. The transition time moves only when the status changes.
  void set(std::string_view type, std::optional<bool> holds, std::string reason, std::string_view message,
           Time now, int64_t generation = 0);
  void remove(std::string_view type);
  /// Gives `type` the reason and message of `cause`, or removes it if that is null.
  void set_from(std::string_view type, const Condition* cause, Time now);

  bool operator==(const Conditions&) const = default;

 private:
  std::vector<Condition> all_;
};

}  // namespace helio::model
