#pragma once

#include <string>

namespace helio::testing {

/// Makes and edits some objects, and knows what must hold for them. The checks throw std::logic_error.
class User {
 public:
  virtual ~User() = default;

  /// Whichever of them are missing.
  virtual void create_all() = 0;
  /// Returns what it did.
  virtual std::string edit() = 0;
  /// Undoes whatever would keep the operator from coming to rest.
  virtual void correct_mistakes() = 0;

  /// The percentage of steps after which everybody gets on with their work for a while, faults apart.
  [[nodiscard]] virtual size_t chance_of_progress() const { return 0; }

  /// The percentage of steps after which the user acts, beyond the usual few.
  [[nodiscard]] virtual size_t chance_of_extra_edit() const { return 0; }
  /// How long the faults go on, at most.
  [[nodiscard]] virtual size_t most_steps() const { return 550; }

  /// At every moment.
  virtual void check_safety() {}
  /// Once the faults have stopped and the operator has come to rest.
  virtual void check_outcome() const = 0;
};

}  // namespace helio::testing
