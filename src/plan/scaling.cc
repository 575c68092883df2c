#include "plan/scaling.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "render/names.h"
#include "render/pod.h"

namespace helio::plan {
namespace {

using Pods = std::vector<const PodView*>;

bool is_running(const PodView* pod) { return pod->phase == PodView::Phase::kRunning; }

std::vector<Pods> split_into_replicas(const Pods& pods, bool each_alone) {
  std::vector<Pods> replicas;
  std::map<std::string_view, Pods> named;
  for (const PodView* pod : pods) {
    if (each_alone || pod->replica_name.empty()) {
      replicas.push_back({pod});
    } else {
      named[pod->replica_name].push_back(pod);
    }
  }
  for (auto& [name, hosts] : named) replicas.push_back(std::move(hosts));
  return replicas;
}

/// Nothing says which hosts belong together if they were, or will be, made without index labels.
bool has_loose_hosts(const model::GroupSpec& group, const Pods& pods, const ScalingPolicy& policy) {
  return group.hosts > 1 && (!policy.index_labels || std::ranges::any_of(pods, [](const PodView* pod) {
           return !pod->replica_index;
         }));
}

class GroupScaler {
 public:
  GroupScaler(const model::GroupSpec& group, const ScalingPolicy& policy, bool loose)
      : group_(group),
        policy_(policy),
        loose_(loose),
        hosts_(loose ? 1 : group.hosts),
        wanted_(loose ? group.desired_pods() : group.desired_replicas()),
        listed_(group.workers_to_delete.begin(), group.workers_to_delete.end()) {}

  Scaling scale(const Pods& pods) && {
    const std::vector<Pods> replicas = split_into_replicas(pods, loose_);
    std::vector<const Pods*> kept;
    for (const Pods& replica : replicas) {
      if (is_doomed(replica)) {
        remove(replica);
      } else {
        kept.push_back(&replica);
      }
    }
    if (policy_.remove_any_surplus || group_.suspended) remove_surplus(kept);
    for (const Pods* replica : kept) add_missing_hosts(*replica);
    add_replicas(wanted_ - std::ssize(replicas), pods);
    return std::move(scaling_);
  }

 private:
  [[nodiscard]] bool is_doomed(const Pods& replica) const {
    const auto is_lost = [&](const PodView* pod) {
      return pod->deleting || pod->phase == PodView::Phase::kEnded || listed_.contains(pod->name);
    };
    if (std::ranges::any_of(replica, is_lost) || std::ssize(replica) > hosts_) return true;
    if (std::ssize(replica) == hosts_) return false;
    if (replica.front()->replica_name.empty()) return true;
    const bool unfinished = policy_.creation_is_failing || std::ranges::none_of(replica, is_running);
    return !unfinished;
  }

  void remove(const Pods& replica) {
    std::ranges::copy_if(replica, std::back_inserter(scaling_.remove),
                         [](const PodView* pod) { return !pod->deleting; });
  }

  /// The replicas with least to lose go first, and among equals the highest index.
  void remove_surplus(std::vector<const Pods*>& kept) {
    std::ranges::stable_sort(kept, std::greater(), [](const Pods* replica) {
      return std::tuple(std::ranges::count_if(*replica, is_running),
                        std::ranges::count_if(*replica, &PodView::ready),
                        -replica->front()->replica_index.value_or(0));
    });
    for (; std::ssize(kept) > wanted_; kept.pop_back()) remove(*kept.back());
  }

  [[nodiscard]] bool has_room() const { return scaling_.add.size() < policy_.max_additions; }

  void add_missing_hosts(const Pods& replica) {
    std::set<int64_t> present;
    for (const PodView* pod : replica) present.insert(pod->host_index.value_or(std::ssize(present)));
    const PodView& first = *replica.front();
    int64_t missing = hosts_ - std::ssize(replica);
    for (int64_t host = 0; missing > 0 && has_room(); ++host) {
      if (present.contains(host)) continue;
      scaling_.add.push_back({{&group_, first.replica_index.value_or(0), host}, first.replica_name});
      --missing;
    }
  }

  [[nodiscard]] std::string new_name(int64_t index) const {
    return render::replica_name(
        group_, render::name_suffix(fmt::format("{}/{}/{}", policy_.entropy, group_.name, index)));
  }

  void add_replicas(int64_t missing, const Pods& pods) {
    if (missing <= 0) return;
    std::set<int64_t> taken;
    for (const PodView* pod : pods) taken.insert(pod->replica_index.value_or(-1));
    for (int64_t index = 0; missing > 0 && has_room(); ++index) {
      if (taken.contains(index)) continue;
      for (int64_t host = 0; host < hosts_ && has_room(); ++host) {
        scaling_.add.push_back({{&group_, index, host}, loose_ ? "" : new_name(index)});
      }
      --missing;
    }
  }

  const model::GroupSpec& group_;
  const ScalingPolicy& policy_;
  bool loose_;
  int64_t hosts_;
  int64_t wanted_;
  std::set<std::string_view> listed_;
  Scaling scaling_;
};

}  // namespace

Scaling scale_group(const model::GroupSpec& group, const std::vector<const PodView*>& pods,
                    const ScalingPolicy& policy) {
  return GroupScaler(group, policy, has_loose_hosts(group, pods, policy)).scale(pods);
}

}  // namespace helio::plan
