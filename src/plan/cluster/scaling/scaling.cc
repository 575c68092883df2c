#include "plan/cluster/scaling/scaling.h"

#include <algorithm>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "render/names.h"
#include "render/pod/pod.h"

namespace helio::plan {
namespace {

using Replicas = std::vector<const Pods*>;

bool is_running(const PodView* pod) { return pod->phase == PodView::Phase::kRunning; }

/// Whether a multi-host group lacks index labels, so that its Pods cannot be grouped into replicas.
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
    const bool has_surplus = std::ssize(replicas) > wanted_;
    Replicas kept;
    int64_t retiring = 0;
    for (const Pods& replica : replicas) {
      if (std::ranges::any_of(replica, [](const PodView* pod) { return pod->drain_until.has_value(); })) {
        retire(replica);
        ++retiring;
        scaling_.places.insert(replica.front()->replica_index.value_or(0));
      } else if (const std::string why = why_doomed(replica, has_surplus); !why.empty()) {
        remove(replica, why, /*may_back_off=*/!has_surplus);
      } else {
        kept.push_back(&replica);
        scaling_.places.insert(replica.front()->replica_index.value_or(0));
      }
    }
    hold_places();
    const int64_t size = std::ssize(kept) + retiring;
    if (policy_.remove_any_surplus || group_.suspended) remove_surplus(kept);
    if (policy_.max_unavailable > 0)
      roll(kept, policy_.remove_any_surplus ? wanted_ : std::max(wanted_, size));
    if (retiring > 0 || !scaling_.retire.empty()) scaling_.size_to_keep = size * hosts_ / group_.hosts;
    if (policy_.is_over_quota) return std::move(scaling_);
    for (const Pods* replica : kept) add_missing_hosts(*replica);
    add_replicas(std::min(wanted_, policy_.room) - std::ssize(replicas), pods);
    return std::move(scaling_);
  }

 private:
  /// Reserves indices, so a lost replica returns under its own index and not in a gap left by scaling.
  void hold_places() {
    std::set<int64_t>& places = scaling_.places;
    for (const int64_t index : policy_.places) {
      if (std::ssize(places) < wanted_) places.insert(index);
    }
    if (places.empty() || *places.rbegin() < std::max<int64_t>(wanted_, std::ssize(places))) {
      places.clear();
      return;
    }
    const auto most = std::min(wanted_, std::ssize(places) + static_cast<int64_t>(policy_.max_additions));
    for (int64_t index = 0; std::ssize(places) < most; ++index) places.insert(index);
  }

  /// Why the replica must be deleted. Empty if it may stay.
  [[nodiscard]] std::string why_doomed(const Pods& replica, bool has_surplus) const {
    for (const PodView* pod : replica) {
      const std::string which = replica.size() == 1 ? "it" : pod->name + ", of its replica,";
      if (listed_.contains(pod->name)) return which + " is in workersToDelete";
      if (pod->deleting) return which + " is being deleted";
      if (pod->phase == PodView::Phase::kEnded)
        return which + " has ended" + (pod->trouble ? ": " + pod->trouble->message : "");
    }
    // After an edit of numOfHosts, the rolling update replaces the replica when its turn comes.
    if (std::ssize(replica) == hosts_ || (policy_.max_unavailable > 0 && is_outdated(&replica))) return "";
    if (std::ssize(replica) > hosts_ || replica.front()->replica_name.empty())
      return "numOfHosts has changed";
    if (policy_.is_over_quota) return "a quota refuses the rest of its replica";
    // The missing hosts may have been deleted through workersToDelete, which names none of those left.
    if (has_surplus && !policy_.remove_any_surplus) return "its replica lacks a host, and is not wanted";
    if (policy_.is_atomic) return is_slice_in_the_making(replica) ? "" : "its slice lacks a host";
    const bool unfinished = policy_.creation_is_failing || std::ranges::none_of(replica, is_running);
    return unfinished ? "" : "its replica lacks a host";
  }

  /// Whether the slice is still being created. Hosts come and go in index order, so a gap means it was whole.
  [[nodiscard]] bool is_slice_in_the_making(const Pods& replica) const {
    const auto is_beyond_gap = [&](const PodView* pod) { return pod->host_index >= std::ssize(replica); };
    const auto is_recent = [&](const PodView* pod) { return pod->created_at >= policy_.recently; };
    return std::ranges::none_of(replica, is_beyond_gap) && !is_outdated(&replica) &&
           (std::ranges::none_of(replica, is_running) || std::ranges::any_of(replica, is_recent));
  }

  void remove(Pods replica, const std::string& why, bool may_back_off = false) {
    std::ranges::stable_sort(replica, {}, &PodView::host_index);
    for (const PodView* pod : replica) {
      const bool stays = may_back_off && !pod->deleting && pod->phase == PodView::Phase::kEnded &&
                         !listed_.contains(pod->name) && policy_.is_backing_off(*pod);
      if (!pod->deleting && !stays) scaling_.remove.push_back({pod, why});
    }
  }

  void retire(const Pods& replica) {
    for (const PodView* pod : replica) {
      if (!pod->deleting)
        (listed_.contains(pod->name) || group_.suspended ? scaling_.remove : scaling_.retire)
            .push_back({pod, pod->is_leaving() ? "it is leaving" : "it is out of date"});
    }
  }

  [[nodiscard]] bool is_outdated(const Pods* replica) const {
    return std::ranges::any_of(*replica, [&](const PodView* pod) { return policy_.is_outdated(*pod); });
  }

  [[nodiscard]] bool is_available(const Pods* replica) const {
    return std::ranges::all_of(*replica, &PodView::ready) &&
           (std::ssize(*replica) == hosts_ || is_outdated(replica));
  }

  /// Moves the `count` replicas with least to lose to the front: those that are not running, then idle ones,
  /// and among equals the highest index. Returns false if Ray has yet to say which are idle.
  [[nodiscard]] bool put_first(Replicas& replicas, int64_t count) const {
    const auto progress = [](const Pods* replica) {
      return std::pair(std::ranges::count_if(*replica, is_running),
                       std::ranges::count_if(*replica, &PodView::ready));
    };
    std::ranges::stable_sort(replicas, {}, progress);
    if (count >= std::ssize(replicas)) return true;
    const auto first_spared = progress(replicas[static_cast<size_t>(count)]);
    const bool ask_ray =
        first_spared.first > 0 && first_spared == progress(replicas[static_cast<size_t>(count) - 1]);
    if (ask_ray && !policy_.is_busy(*replicas.front()->front())) return false;
    std::ranges::stable_sort(replicas, {}, [&](const Pods* replica) {
      const bool busy = ask_ray && std::ranges::any_of(*replica, [&](const PodView* pod) {
                          return policy_.is_busy(*pod) == true;
                        });
      return std::tuple(progress(replica), busy, !is_outdated(replica),
                        -replica->front()->replica_index.value_or(0));
    });
    return true;
  }

  void remove_surplus(Replicas& kept) {
    const int64_t surplus = std::ssize(kept) - wanted_;
    if (surplus <= 0) return;
    if (policy_.keeps_lowest_indices) {
      std::ranges::sort(kept, std::greater(),
                        [](const Pods* replica) { return replica->front()->replica_index; });
    } else if (!put_first(kept, surplus)) {
      kept.clear();
      return;
    }
    for (const Pods* replica : std::span(kept).first(static_cast<size_t>(surplus))) {
      const std::string why =
          group_.suspended ? "its group is suspended" : "its group has more replicas than are wanted";
      // Whoever suspends a group, such as a queue, counts on its resources at once.
      if (group_.suspended || std::ranges::none_of(*replica, is_running)) {
        remove(*replica, why);
      } else {
        for (const PodView* pod : *replica) scaling_.shrink.push_back({pod, why});
      }
    }
    kept.erase(kept.begin(), kept.begin() + surplus);
  }

  /// Rolls outdated replicas. Unavailable ones go at once, so that reverting a bad template never waits.
  void roll(Replicas& kept, int64_t size) {
    const int64_t available = std::ranges::count_if(kept, std::bind_front(&GroupScaler::is_available, this));
    Replicas serving;
    std::erase_if(kept, [&](const Pods* replica) {
      if (!is_outdated(replica)) return false;
      if (is_available(replica)) {
        serving.push_back(replica);
      } else if (policy_.head_is_ready || std::ranges::none_of(*replica, is_running)) {
        retire(*replica);
      }
      return true;
    });
    const int64_t count = std::min<int64_t>(std::ssize(serving),
                                            policy_.max_unavailable - std::max<int64_t>(0, size - available));
    if (count <= 0 || !policy_.head_is_ready || !put_first(serving, count)) return;
    for (const Pods* replica : std::span(serving).first(static_cast<size_t>(count))) retire(*replica);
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
    std::set<int64_t> taken = policy_.leaving;
    for (const PodView* pod : pods) taken.insert(pod->replica_index.value_or(-1));
    const auto add = [&](int64_t index) {
      if (missing <= 0 || !taken.insert(index).second) return;
      for (int64_t host = 0; host < hosts_ && has_room(); ++host)
        scaling_.add.push_back({{&group_, index, host}, loose_ ? "" : new_name(index)});
      --missing;
    };
    for (const int64_t index : policy_.places) {
      if (scaling_.places.contains(index)) add(index);
    }
    for (int64_t index = 0; missing > 0 && has_room(); ++index) add(index);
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

Scaling scale_group(const model::GroupSpec& group, const Pods& pods, const ScalingPolicy& policy) {
  return GroupScaler(group, policy, has_loose_hosts(group, pods, policy)).scale(pods);
}

}  // namespace helio::plan
