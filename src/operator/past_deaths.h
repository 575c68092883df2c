#pragma once

#include <algorithm>
#include <map>

#include "plan/core/controller.h"

namespace helio::op {

/// Remembers how Pods died after they have gone or recovered, for the controllers that ask for it.
class PastDeaths {
 public:
  void note(const plan::Change<plan::PodView>& change, const plan::Observed& observed) {
    constexpr size_t kMaxRemembered = 8;
    const plan::PodView* pod = change.before;
    if (pod == nullptr || !pod->death || (change.is_edit() && change.after->death == pod->death)) return;
    const auto needs_it = [&](const plan::Controller* one) {
      return one->needs_death_of != nullptr && one->needs_death_of(change.ns, *pod, observed);
    };
    if (std::ranges::none_of(plan::controllers(), needs_it)) return;
    std::vector<plan::Death>& deaths = by_owner_[pod->cluster_uid];
    if (deaths.size() == kMaxRemembered) deaths.erase(deaths.begin());
    deaths.push_back(*pod->death);
  }

  [[nodiscard]] std::vector<plan::Death> of(const std::string& owner_uid) const {
    return by_owner_.contains(owner_uid) ? by_owner_.at(owner_uid) : std::vector<plan::Death>();
  }
  void forget(const std::string& owner_uid) { by_owner_.erase(owner_uid); }

 private:
  std::map<std::string, std::vector<plan::Death>> by_owner_;
};

}  // namespace helio::op
