#pragma once

#include "akash/sdl/place.h"

/// A set of Akash's three validators, called judges here: the TypeScript parser (web console), the Go parser
/// (command line) and the blockchain. An SDL deploys everywhere only if all three accept it.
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

  /// Records that `judges` reject the value at `place`. Does nothing if `judges` is empty.
  void refuse(Judges judges, const Place& place, std::string_view rule, std::string cause,
              std::string fix = {});

 private:
  Problems& problems_;
};

/// Returns every error that any of the three validators would report, without duplicates.
Problems judge(JsonView sdl);

/// Checks each value by itself: its type and range.
void check_shape(const Place& sdl, Verdict& verdict);
/// These check references between sections, and the network's limits on what is deployed.
void check_references(const Place& sdl, Verdict& verdict);
void check_limits(const Place& sdl, Verdict& verdict);

/// Whether `text` is a valid key for a placement attribute or a GPU attribute.
bool is_attribute_key(std::string_view text);

}  // namespace helio::akash
