// Every fuzz target on its seeds, among them what the fuzzer once found, and on seeded edits of those.

#include <algorithm>

#include "fuzz/targets.h"
#include "os/files.h"
#include "sim/dice.h"
#include "support/check.h"

namespace helio::testing {
namespace {

constexpr int kRounds = 1000;

Strings seeds_of(std::string_view target) {
  Strings seeds;
  for (const auto& file : std::filesystem::directory_iterator(os::Path(HELIO_FUZZ_SEEDS) / target))
    seeds.push_back(os::read_file(file));
  std::ranges::sort(seeds);
  return seeds;
}

/// Swapping a whole word keeps the syntax, and so gets past the first parser.
std::string edited(std::string text, const Strings& seeds, Dice& dice) {
  static const Strings awkward = {"",      "0",    "-1",   "2147483647", "9223372036854775808",
                                  "1e999", "null", "[]",   "{}",         "*",
                                  "**",    "\"",   "\\",   "\n",         "..",
                                  "/",     "\xff", "é",    "- ",         "&a ",
                                  "*a",    "%00",  "true", "0.5"};
  constexpr std::string_view kBreaks = " \n,:\"[]{}/";
  const size_t at = dice.below(text.size() + 1);
  const std::string& other = dice.pick(seeds);
  const size_t kind = dice.below(4);
  if (kind == 0) return text.replace(at, dice.below(3), 1, static_cast<char>(dice.below(256)));
  if (kind == 1) return text.replace(at, dice.below(20), other, dice.below(other.size() + 1), dice.below(40));
  const size_t start = text.find_last_of(kBreaks, at) + 1;
  return text.replace(start, text.find_first_of(kBreaks, start) - start, dice.pick(awkward));
}

class Parser : public ::testing::TestWithParam<std::string> {};

TEST_P(Parser, KeepsItsPromisesOnAnyInput) {
  const FuzzTarget target = fuzz_targets().at(GetParam());
  const Strings seeds = seeds_of(GetParam());
  for (const std::string& seed : seeds) ASSERT_NO_THROW(target(seed)) << printable(seed, "\n");
  Dice dice(1);
  for (int round = 0; round < kRounds; ++round) {
    std::string input = dice.pick(seeds);
    for (size_t edits = 1 + dice.below(3); edits > 0; --edits) input = edited(std::move(input), seeds, dice);
    ASSERT_NO_THROW(target(input)) << printable(input, "\n");
  }
}

Strings target_names() {
  Strings names;
  for (const auto& [name, target] : fuzz_targets()) names.emplace_back(name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Parser, ::testing::ValuesIn(target_names()),
                         [](const auto& one) { return one.param; });

}  // namespace
}  // namespace helio::testing
