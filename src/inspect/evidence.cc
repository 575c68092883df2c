#include "inspect/evidence.h"

#include <algorithm>

#include <fmt/format.h>

#include "inspect/causes.h"
#include "inspect/listing.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "plan/core/trouble.h"

namespace helio::inspect {
namespace {

Strings traits_of(JsonView pod, Time now) {
  const JsonView status = pod["status"];
  Strings traits = {pod["metadata"]["labels"][render::label::kNodeType].text(),
                    pod["metadata"]["labels"][render::label::kGroup].text(),
                    pod["metadata"]["annotations"][annotation::kStandsIn].text(),
                    pod_state(pod),
                    plan::trouble_of(pod).reason,
                    status["phase"].text(),
                    fmt::format("{} {} {}", pod["spec"]["nodeName"].exists(), status["podIP"].exists(),
                                container_killed_for_memory(pod, now).exists())};
  for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
    for (const JsonView container : status[list].items()) {
      if (container["state"]["running"].exists()) traits.push_back(container["name"].text());
    }
  }
  return traits;
}

Lookalikes lookalikes_of(JsonView pod, const Evidence& evidence) {
  const auto found = evidence.lookalikes.find(pod["metadata"]["name"].text());
  return found != evidence.lookalikes.end() ? found->second : Lookalikes();
}

}  // namespace

int64_t restarts_of(JsonView pod) {
  int64_t restarts = 0;
  for (const JsonView container : pod["status"]["containerStatuses"].items())
    restarts += container["restartCount"].integer().value_or(0);
  return restarts;
}

int64_t Evidence::count_like(JsonView pod) const { return 1 + lookalikes_of(pod, *this).pods; }

int64_t Evidence::restarts_like(JsonView pod) const {
  return restarts_of(pod) + lookalikes_of(pod, *this).restarts;
}

void PodSampler::add(Json pod) {
  const auto [first, is_new] =
      first_with_.emplace(traits_of(pod, evidence_.now), JsonView(pod)["metadata"]["name"].text());
  if (is_new) {
    evidence_.pods.push_back(std::move(pod));
    return;
  }
  Lookalikes& others = evidence_.lookalikes[first->second];
  ++others.pods;
  others.restarts += restarts_of(pod);
}

std::string cluster_name_of(JsonView object) {
  const JsonView status = object["status"];
  if (object["kind"].text() == model::kRayCluster) return object["metadata"]["name"].text();
  if (object["kind"].text() == model::kRayJob) return status["rayClusterName"].text();
  return status["pendingServiceStatus"]["rayClusterName"].text_or(
      status["activeServiceStatus"]["rayClusterName"].text());
}

Strings unmet_demands(const Evidence& evidence) {
  const std::string text = evidence.ray ? evidence.ray->cluster_status : "";
  Strings demands = split(text.substr(std::min(text.size(), text.rfind("Demands:"))), '\n');
  std::erase_if(demands, [](const std::string& line) { return !line.starts_with('{'); });
  return demands;
}

std::string gist(const std::string& message) {
  constexpr size_t kMaxBytes = 300;
  const Strings lines = split(message, '\n');
  const auto last_with = [&](const auto& test) {
    const auto found = std::find_if(lines.rbegin(), lines.rend(), test);
    return found == lines.rend() ? "" : *found;
  };
  // Prefer pip's own error line, and otherwise take the last exception.
  std::string line = last_with([](const std::string& one) { return one.starts_with("ERROR: "); });
  if (line.empty()) {
    line = last_with([](const std::string& one) {
      const std::string word = one.substr(0, one.find_first_of(": "));
      return word.ends_with("Error") || word.ends_with("Exception");
    });
  }
  return abbreviate(line.empty() ? headline(message) : line, kMaxBytes);
}

std::string headline(const std::string& message) {
  const std::string_view text = trim(message);
  return std::string(text.substr(0, std::min(text.find('\n'), text.find(", last available logs"))));
}

Time last_seen(JsonView event) {
  Time last;
  for (const JsonView time : {event["series"]["lastObservedTime"], event["lastTimestamp"], event["eventTime"],
                              event["metadata"]["creationTimestamp"]})
    last = std::max(last, parse_time(time.text()).value_or(Time()));
  return last;
}

std::string newest_event(const Evidence& evidence, const std::string& name, std::string_view reason) {
  JsonView newest;
  for (const JsonView event : evidence.events) {
    const bool matches =
        reason.empty() ? event["type"].text() == "Warning" : event["reason"].text() == reason;
    if (matches && event["involvedObject"]["name"].text() == name && last_seen(event) >= last_seen(newest))
      newest = event;
  }
  return newest["message"].text();
}

}  // namespace helio::inspect
