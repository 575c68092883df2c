#include "inspect/evidence.h"

#include <algorithm>

#include "inspect/causes.h"
#include "model/kinds.h"

namespace helio::inspect {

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
