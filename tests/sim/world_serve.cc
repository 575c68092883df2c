// Ray Serve's part of the world. An application named "broken" never runs, one named "unwell" runs badly once
// another cluster serves, and one named "refused" is not taken.

#include "sim/world.h"

namespace helio::testing {
namespace {

std::string application_in(JsonView config) { return config["applications"][0]["name"].text(); }

}  // namespace

bool World::run_serve() {
  bool moved = false;
  for (auto& [address, head] : heads_) {
    if (head.serve_config.is_null() || head.is_deployed || application_in(head.serve_config) == "broken")
      continue;
    head.is_deployed = moved = true;
    have_served_.insert(head.cluster);
  }
  return moved;
}

plan::ServeReport World::ask(const plan::ServeQuery& query, bool silent, bool& must_send) {
  const auto found = heads_.find(query.head.ip);
  if (found == heads_.end()) return {.query = query, .error = "connection refused"};
  Head& head = found->second;
  plan::ServeReport report{.query = query};
  if (!query.config.empty() && (must_send || head.serve_config.is_null())) {
    const Json config = parse_json(query.config);
    if (application_in(config) == "refused") {
      report.refusal = "no such field";
    } else {
      head.is_deployed = head.is_deployed && head.serve_config == config;
      head.serve_config = config;
      deployments_.emplace_back(head.cluster, config);
      must_send = must_send && silent;
    }
  }
  if (silent) return {.query = query, .error = "timed out"};
  if (head.serve_config.is_null()) return report;
  const std::string name = application_in(head.serve_config);
  const char* once_deployed = name == "unwell" && have_served_.size() > 1 ? "UNHEALTHY" : "RUNNING";
  report.applications[name].state.status = head.is_deployed ? once_deployed : "DEPLOYING";
  if (query.config.empty()) report.running_config = to_json_text(head.serve_config);
  return report;
}

plan::ProxyReport World::ask(const plan::ProxyQuery& query, bool silent) {
  if (silent) return {.query = query};
  const auto head = heads_.find(query.head.ip);
  return {query, head != heads_.end() && !head->second.serve_config.is_null()};
}

Json World::serve_config_of(const std::string& cluster) const {
  for (const auto& [address, head] : heads_) {
    if (head.cluster == cluster) return head.serve_config;
  }
  return nullptr;
}

}  // namespace helio::testing
