#include "operator/repeat_limiter.h"

#include <algorithm>

#include "base/backoff.h"

namespace helio::op {
namespace {

constexpr int kFreeRepeats = 4;
constexpr Duration kFirstDelay = 2s;
constexpr Duration kLongestDelay = 5min;
/// The repeat count drops by one for each such period in which the write was allowed but not needed.
constexpr Duration kTimeToForgive = 30s;
/// Enough to reach the longest delay.
constexpr int kMostRepeats = kFreeRepeats + 9;

}  // namespace

int RepeatLimiter::Record::repeats_at(Instant now) const {
  return repeats - static_cast<int>(std::clamp<int64_t>((now - not_before) / kTimeToForgive, 0, repeats));
}

void RepeatLimiter::begin_pass(const kube::WorkKey& owner, const ObjectMeta& meta, Instant now) {
  Records& records = owners_[owner];
  if (records.uid != meta.ref.uid || records.generation < meta.generation)
    records = {
        .uid = meta.ref.uid, .generation = meta.generation, .swept_at = now, .by_place = {}, .causes = {}};
  if (now < records.swept_at + kTimeToForgive) return;
  records.swept_at = now;
  std::erase_if(records.by_place, [&](const auto& one) { return one.second.repeats_at(now) == 0; });
  std::erase_if(records.causes, [&](const auto& one) { return !records.by_place.contains(one.first); });
}

std::optional<RepeatLimiter::Hold> RepeatLimiter::hold_on(const kube::WorkKey& owner, const Write& write,
                                                          Instant now) const {
  const auto records = owners_.find(owner);
  if (records == owners_.end()) return std::nullopt;
  const auto record = records->second.by_place.find(write.place);
  if (record == records->second.by_place.end() || record->second.content != write.content ||
      now >= record->second.not_before)
    return std::nullopt;
  const auto cause = records->second.causes.find(write.place);
  return Hold{record->second.not_before, cause == records->second.causes.end() ? "" : cause->second};
}

void RepeatLimiter::count_failure(const kube::WorkKey& owner, const Write& write, Instant now,
                                  std::string cause) {
  count(owner, write, now, kFreeRepeats + 3);
  owners_[owner].causes[write.place] = std::move(cause);
}

void RepeatLimiter::count(const kube::WorkKey& owner, const Write& write, Instant now, int at_least) {
  Record& record = owners_[owner].by_place[write.place];
  const int earlier = record.content == write.content ? record.repeats_at(now) : 0;
  const int repeats = std::clamp(earlier + 1, at_least, kMostRepeats);
  const Duration delay =
      repeats <= kFreeRepeats ? 0s : doubled(kFirstDelay, repeats - kFreeRepeats - 1, kLongestDelay);
  record = {write.content, now + delay, repeats};
}

}  // namespace helio::op
