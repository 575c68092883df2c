#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace helio::testing {

/// The only source of chance, so that a seed replays exactly.
class Dice {
 public:
  explicit Dice(uint64_t seed) : generator_(seed) {}

  size_t below(size_t bound) { return generator_() % bound; }
  bool percent(size_t chance) { return below(100) < chance; }

  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 generator_;
};

}  // namespace helio::testing
