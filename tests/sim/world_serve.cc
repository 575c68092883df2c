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

net::Response World::answer_about_serve(Head& head, const net::Request& request) {
  if (request.method == "PUT") {
    const Json config = parse_json(request.body);
    if (application_in(config) == "refused") return {.status = 400, .body = "no such field"};
    head.is_deployed = head.is_deployed && head.serve_config == config;
    head.serve_config = config;
    deployments_.emplace_back(head.cluster, config);
    return {.status = 200};
  }
  Json details = JsonObject();
  if (!head.serve_config.is_null()) {
    const std::string name = application_in(head.serve_config);
    const char* once_deployed = name == "unwell" && have_served_.size() > 1 ? "UNHEALTHY" : "RUNNING";
    value_at(details, {"applications", name}) =
        JsonObject{{"status", head.is_deployed ? once_deployed : "DEPLOYING"},
                   {"deployed_app_config", JsonView(head.serve_config)["applications"][0].json()}};
  }
  return {.status = 200, .body = to_json_text(details)};
}

net::Response World::answer_proxy(const std::string& ip) const {
  return {.status = heads_.at(ip).serve_config.is_null() ? 503 : 200};
}

Json World::serve_config_of(const std::string& cluster) const {
  for (const auto& [address, head] : heads_) {
    if (head.cluster == cluster) return head.serve_config;
  }
  return nullptr;
}

}  // namespace helio::testing
