#include "akash/sdl/judges.h"

#include <algorithm>
#include <map>
#include <set>

namespace helio::akash {

void Verdict::refuse(Judges judges, const Place& place, std::string_view rule, std::string cause,
                     std::string fix) {
  Strings names;
  if ((judges & kTypeScript) != 0) names.emplace_back("TypeScript parser");
  if ((judges & kGo) != 0) names.emplace_back("Go parser");
  if ((judges & kChain) != 0) names.emplace_back("chain");
  if (!names.empty())
    problems_.add({place.path, std::move(cause), std::move(fix), Severity::kError, rule, names});
}

Problems judge(JsonView sdl) {
  Problems all;
  Verdict verdict(all);
  for (const auto check : {check_shape, check_references, check_limits}) check({sdl}, verdict);
  std::set<std::string> said;
  std::vector<Problem> merged;
  std::map<std::pair<std::string, std::string_view>, size_t> first_at;
  for (const Problem& problem : all.all()) {
    // Services may share a profile, so the same problem can be found twice.
    if (!said.insert(problem.text()).second) continue;
    const auto [first, is_new] =
        first_at.emplace(std::pair(problem.path.text(), problem.rule), merged.size());
    // Merge the errors that different validators give, in different words, for the same value.
    if (is_new || std::ranges::find_first_of(problem.refused_by, merged[first->second].refused_by) !=
                      problem.refused_by.end()) {
      merged.push_back(problem);
    } else {
      std::ranges::copy(problem.refused_by, std::back_inserter(merged[first->second].refused_by));
    }
  }
  Problems distinct;
  for (Problem& problem : merged) distinct.add(std::move(problem));
  return distinct;
}

bool is_attribute_key(std::string_view text) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  if (text.ends_with('*')) text.remove_suffix(1);
  return text.size() >= 2 && text.size() <= 127 && is_letter(text.front()) &&
         is_alphanumeric_or("_/.-", text);
}

}  // namespace helio::akash
