#include "plan/job/losses.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "model/annotations.h"

namespace helio::plan {
namespace {

constexpr size_t kMaxDeaths = 5;

Json parse_or_null(const std::string& text) {
  try {
    return text.empty() ? Json() : parse_json(text);
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

Losses Losses::stored_in(const model::RayJob& job) {
  const Json json = parse_or_null(lookup(job.meta.annotations, annotation::kLosses));
  const JsonView stored = json;
  Losses losses;
  // A copy of the RayJob inherits the annotation, so check the UID.
  if (stored["uid"].text() != job.meta.ref.uid) return losses;
  losses.forgiven = stored["forgiven"].integer().value_or(0);
  losses.last_forgiven = stored["lastForgiven"].text();
  if (stored["cluster"].text() != job.status.cluster_name) return losses;
  for (const JsonView death : stored["deaths"].items())
    losses.deaths.push_back({death["pod"].text(), death["cause"].text(), death["disruption"].is_true(),
                             Time(), death["outOfMemory"].is_true()});
  return losses;
}

std::string Losses::to_annotation(const model::RayJob& job) const {
  Json json = JsonObject{{"uid", job.meta.ref.uid},
                         {"cluster", job.status.cluster_name},
                         {"forgiven", forgiven},
                         {"lastForgiven", last_forgiven}};
  for (const Death& death : deaths) {
    array_at(json, {"deaths"})
        .emplace_back(JsonObject{{"pod", death.pod},
                                 {"cause", death.cause},
                                 {"disruption", death.is_disruption},
                                 {"outOfMemory", death.is_out_of_memory}});
  }
  return to_json_text(json);
}

bool Losses::add(const Death& death) {
  const auto known = std::ranges::find(deaths, death.pod, &Death::pod);
  if (known != deaths.end()) {
    if (known->is_disruption || !death.is_disruption) return false;
    *known = death;
    return true;
  }
  if (deaths.size() >= kMaxDeaths && (has_disruption() || !death.is_disruption)) return false;
  deaths.push_back(death);
  return true;
}

bool Losses::has_disruption() const { return std::ranges::any_of(deaths, &Death::is_disruption); }

std::string Losses::text() const {
  Strings lines;
  for (const Death& death : deaths) lines.push_back(describe(death));
  return join(lines, "\n");
}

std::string describe(const Death& death) { return fmt::format("Pod {} died: {}", death.pod, death.cause); }

}  // namespace helio::plan
