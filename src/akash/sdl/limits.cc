
#include <fmt/format.h>

#include "akash/sdl/amounts.h"
#include "akash/sdl/judges.h"
#include "akash/sdl/sdl.h"

namespace helio::akash {
namespace {

constexpr const char* kRule = "sdl-limit";
constexpr Judges kNetwork = kGo | kChain;
constexpr int64_t kLargestReplicasInAPlacement = 50;
constexpr double kHighestPrice = 10'000'000;

std::string number_text(int64_t number) { return std::to_string(number); }

struct Limit {
  const char* noun;
  int64_t least;
  int64_t most;
  std::string (*text)(int64_t);

  void check(int64_t amount, const Place& place, Verdict& verdict) const {
    if (amount < least || amount > most)
      verdict.refuse(kNetwork, place, kRule,
                     fmt::format("a replica's {} must be from {} to {}", noun, text(least), text(most)));
  }
};

constexpr Limit kCpus{"CPUs", 10, 384'000, cpu_text};
constexpr Limit kMemory{"memory", kMiB, 2048 * kGiB, size_text};
constexpr Limit kGpus{"GPUs", 0, 24, number_text};
constexpr Limit kVolume{"volume", 5 * kMiB, kGiB * 1024 * 32, size_text};

/// Checks a size against `limit`. If the Go parser cannot read it, `check_shape` has already reported that.
void check_size_limit(const Limit& limit, const Place& size, Verdict& verdict) {
  if (size.value.json().is_string() && !bytes_for_typescript(size.text()))
    verdict.refuse(kTypeScript, size, "wrong-value", "must be a number and a unit, such as 10Gi");
  if (const std::optional<int64_t> bytes = bytes_for_go(size.as_written()))
    limit.check(*bytes, size, verdict);
}

void check_replica(const Service& service, Verdict& verdict) {
  const Place cpus = service.resources["cpu"]["units"];
  if (millicpus_for_go(cpus.as_written())) kCpus.check(service.millicpus(), cpus, verdict);
  if (service.gpus() > 0) kGpus.check(service.gpus(), service.resources["gpu"]["units"], verdict);
  check_size_limit(kMemory, service.resources["memory"]["size"], verdict);
  for (const Volume& volume : service.volumes()) check_size_limit(kVolume, volume.place["size"], verdict);
  if (service.resources["storage"].value.json() == JsonArray())
    verdict.refuse(kNetwork, service.resources["storage"], kRule, "needs a volume");
}

void check_price(const Place& price, const std::string& first_denomination, Verdict& verdict) {
  const std::string denomination = price["denom"].as_written();
  if (!denomination.empty() && denomination != "uact")
    verdict.refuse(kChain, price["denom"], "sdl-denomination",
                   fmt::format("{:?} is not accepted for new deployments", denomination), "use uact");
  if (!denomination.empty() && denomination != first_denomination)
    verdict.refuse(kNetwork, price["denom"], "sdl-denomination", "differs from that of another price");
  if (parse_real(price["amount"].as_written()) > kHighestPrice)
    verdict.refuse(kNetwork, price["amount"], kRule, fmt::format("is above {:.0f}", kHighestPrice));
}

}  // namespace

void check_limits(const Place& sdl, Verdict& verdict) {
  const std::vector<Service> services = deployed_services(sdl);
  std::map<std::pair<std::string, const Limit*>, double> totals;
  for (const Service& service : services) {
    check_replica(service, verdict);
    check_price(service.price, services.front().price["denom"].as_written(), verdict);
    for (const auto& [limit, amount] :
         {std::pair(&kCpus, service.millicpus()), std::pair(&kMemory, service.memory()),
          std::pair(&kGpus, service.gpus())}) {
      const int64_t most = limit->most * kLargestReplicasInAPlacement;
      double& total = totals[{service.placement, limit}];
      const bool fitted = total <= static_cast<double>(most) && amount <= limit->most;
      total += static_cast<double>(amount) * static_cast<double>(service.count);
      if (fitted && total > static_cast<double>(most))
        verdict.refuse(kNetwork, service.deployment["count"], kRule,
                       fmt::format("takes the placement's {} above {}", limit->noun, limit->text(most)));
    }
  }
}

}  // namespace helio::akash
