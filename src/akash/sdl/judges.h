#pragma once

#include "akash/sdl/place.h"

/// A file deploys everywhere only if three judges accept it: the parser of Akash's web console, that of its
/// command line, and the network.
namespace helio::akash {

using Judges = unsigned;
inline constexpr Judges kTypeScript = 1U;
inline constexpr Judges kGo = 2U;
inline constexpr Judges kChain = 4U;
inline constexpr Judges kParsers = kTypeScript | kGo;

constexpr Judges only_if(bool condition, Judges judges) { return condition ? judges : 0U; }

class Verdict {
 public:
  explicit Verdict(Problems& problems) : problems_(problems) {}

  /// Does nothing without judges.
  void refuse(Judges judges, const Place& place, std::string_view rule, std::string cause,
              std::string fix = {});

 private:
  Problems& problems_;
};

/// Every objection of the three, each once.
Problems judge(JsonView sdl);

/// Of each value by itself.
void check_shape(const Place& sdl, Verdict& verdict);
/// Of what refers to something else, and of what is deployed.
void check_references(const Place& sdl, Verdict& verdict);
void check_limits(const Place& sdl, Verdict& verdict);

/// That of a placement's attribute, or of a GPU.
bool is_attribute_key(std::string_view text);

}  // namespace helio::akash
