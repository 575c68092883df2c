#include "history/holdings.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace helio::history {
namespace {

constexpr size_t kMaxHoldings = 128;
constexpr size_t kMaxHandovers = 2048;
/// How finely idle time is placed, while the same amounts are held.
constexpr Duration kIdlePrecision = 15min;
constexpr double kNegligibleDifference = 0.002;

double length_of(const Holding& holding) {
  return std::chrono::duration<double>(std::max(holding.to - holding.from, 1ms)).count();
}

/// The largest difference in the amount of any resource, as a share of the larger amount.
double difference(const Holding& one, const Holding& other, bool with_idle = true) {
  if (one.owner != other.owner || one.workload != other.workload)
    return std::numeric_limits<double>::infinity();
  const auto amount = [](const Holding& holding, const std::string& resource) {
    return holding.seconds.contains(resource) ? holding.seconds.at(resource) / length_of(holding) : 0;
  };
  // A gap is a time in which nothing was held.
  double largest = other.from > one.to ? 1 : 0;
  for (const Holding* side : {&one, &other}) {
    for (const auto& [resource, seconds] : side->seconds) {
      const double larger = std::max(amount(one, resource), amount(other, resource));
      if (larger > 0 && (with_idle || resource != kIdleGpu))
        largest = std::max(largest, std::abs(amount(one, resource) - amount(other, resource)) / larger);
    }
  }
  return largest;
}

void join_with_next(std::vector<Holding>& holdings, size_t index) {
  Holding& first = holdings[index];
  const Holding& second = holdings[index + 1];
  first.from = std::min(first.from, second.from);
  first.to = second.to;
  for (const auto& [resource, seconds] : second.seconds) first.seconds[resource] += seconds;
  holdings.erase(holdings.begin() + static_cast<ptrdiff_t>(index) + 1);
}

}  // namespace

Holding Holding::from_json(JsonView json) {
  Holding holding{parse_time(json["from"].text()).value_or(Time()),
                  parse_time(json["to"].text()).value_or(Time()), json["owner"].text(),
                  json["workload"].text()};
  for (const auto& member : json["seconds"].members())
    holding.seconds[member.key()] = JsonView(member.value()).number().value_or(0);
  return holding;
}

Json Holding::to_json() const {
  Json json =
      JsonObject{{"from", format_micro_time(from)}, {"to", format_micro_time(to)}, {"workload", workload}};
  if (!owner.empty()) value_at(json, {"owner"}) = owner;
  for (const auto& [resource, amount] : seconds)
    value_at(json, {"seconds", resource}) = std::round(amount * 1000) / 1000;
  return json;
}

Resources Holding::since(Time start) const {
  if (start <= from) return seconds;
  Resources part;
  if (start >= to) return part;
  for (const auto& [resource, amount] : seconds)
    part[resource] = amount * length_of({start, to}) / length_of(*this);
  return part;
}

void add_holding(std::vector<Holding>& holdings, Holding next) {
  const Time now = next.to;
  holdings.push_back(std::move(next));
  const size_t last = holdings.size() - 1;
  // The last stretch is never averaged with one of other idleness, so that it tells what is idle now.
  if (last > 0 && difference(holdings[last - 1], holdings[last]) < kNegligibleDifference) {
    join_with_next(holdings, last - 1);
  } else if (last > 1 && holdings[last - 1].to - holdings[last - 2].from <= kIdlePrecision &&
             difference(holdings[last - 2], holdings[last - 1], /*with_idle=*/false) <
                 kNegligibleDifference) {
    join_with_next(holdings, last - 2);
  }
  if (holdings.size() <= kMaxHoldings) return;
  // A report that starts inside a joined stretch is off by this share of its whole period, at most.
  const auto error_of_joining = [&](size_t index) {
    const Holding& one = holdings[index];
    const Holding& other = holdings[index + 1];
    const double gap = length_of({one.to, other.from});
    return difference(one, other) * (gap + std::min(length_of(one), length_of(other))) /
           length_of({one.to, now + 1min});
  };
  size_t best = 0;
  for (size_t index = 1; index + 2 < holdings.size(); ++index) {
    if (error_of_joining(index) < error_of_joining(best)) best = index;
  }
  // Joining two owners' stretches gives hours to the wrong one, so it is the last resort.
  if (std::isfinite(error_of_joining(best)) || holdings.size() > kMaxHandovers)
    join_with_next(holdings, best);
}

}  // namespace helio::history
