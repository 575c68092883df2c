#include "model/service/status.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/redaction.h"
#include "model/schema/status_fields.h"

namespace helio::model {
namespace {

constexpr const char* kApplications = "applicationStatuses";
constexpr const char* kDeployments = "serveDeploymentStatuses";

template <class Serving, class Visit>
void for_each_serving_field(Serving& serving, const Visit& visit) {
  visit({"rayClusterName"}, serving.cluster_name);
  visit({"targetCapacity"}, serving.capacity);
  visit({"trafficRoutedPercent"}, serving.traffic);
  visit({"lastTrafficMigratedTime"}, serving.traffic_moved_at);
}

template <class Status, class Visit>
void for_each_field(Status& status, const Visit& visit) {
  visit({"numServeEndpoints"}, status.endpoints);
  visit({"lastUpdateTime"}, status.last_update_time);
  visit({"observedGeneration"}, status.observed_generation);
}

ServeState read_state(JsonView json) { return {json["status"].text(), json["message"].text()}; }

Json state_json(const ServeState& state) {
  Json json = JsonObject();
  const StatusWriter write(json);
  write({"status"}, state.status);
  write({"message"}, state.message);
  return json;
}

ServingStatus read_serving(JsonView json) {
  ServingStatus serving;
  for_each_serving_field(serving, StatusReader(json));
  serving.cluster_status = ClusterStatus::from(json["rayClusterStatus"]);
  for (const auto& member : json[kApplications].members()) {
    Application& application = serving.applications[member.key()];
    application.state = read_state(member.value());
    for (const auto& deployment : JsonView(member.value())[kDeployments].members())
      application.deployments[deployment.key()] = read_state(deployment.value());
  }
  return serving;
}

Json serving_json(const ServingStatus& serving) {
  Json json = JsonObject{{"rayClusterStatus", serving.cluster_status.to_json()}};
  for_each_serving_field(serving, StatusWriter(json));
  for (const auto& [name, application] : serving.applications) {
    value_at(json, {kApplications, name}) = state_json(application.state);
    for (const auto& [deployment, state] : application.deployments)
      value_at(json, {kApplications, name, kDeployments, deployment}) = state_json(state);
  }
  return json;
}

}  // namespace

bool all_run(const Applications& applications) {
  return !applications.empty() && std::ranges::all_of(applications, [](const auto& one) {
    return one.second.state.status == "RUNNING";
  });
}

std::string describe(const std::string& name, const Application& application) {
  Strings parts = {fmt::format("application {} is {}", name, application.state.status)};
  if (!application.state.message.empty()) parts.push_back(application.state.message);
  for (const auto& [deployment, state] : application.deployments) {
    if (!state.message.empty()) parts.push_back(fmt::format("deployment {}: {}", deployment, state.message));
  }
  constexpr size_t kMaxBytes = 1200;
  return abbreviate_middle(join(parts, ": "), kMaxBytes);
}

Applications applications_in(JsonView details) {
  const auto bounded_state = [](JsonView json) {
    // Messages may hold whole tracebacks, and all of them must fit in one object.
    constexpr size_t kMaxMessageBytes = 4000;
    return ServeState{json["status"].text(),
                      abbreviate_middle(without_url_credentials(json["message"].text()), kMaxMessageBytes)};
  };
  Applications applications;
  for (const auto& member : details["applications"].members()) {
    Application& application = applications[member.key().empty() ? "default" : std::string(member.key())];
    application.state = bounded_state(member.value());
    for (const auto& deployment : JsonView(member.value())["deployments"].members())
      application.deployments[deployment.key()] = bounded_state(deployment.value());
  }
  return applications;
}

Json config_in(JsonView details) {
  Json config = JsonObject{{"applications", JsonArray()}};
  copy_members(details, {"proxy_location", "http_options", "grpc_options"}, config);
  for (const auto& member : details["applications"].members()) {
    const JsonView deployed = JsonView(member.value())["deployed_app_config"];
    if (deployed.exists()) array_at(config, {"applications"}).push_back(deployed.json());
  }
  return config;
}

ServiceStatus ServiceStatus::from(JsonView json) {
  ServiceStatus status;
  for_each_field(status, StatusReader(json));
  status.active = read_serving(json["activeServiceStatus"]);
  status.pending = read_serving(json["pendingServiceStatus"]);
  status.conditions = Conditions::from(json["conditions"]);
  return status;
}

Json ServiceStatus::to_json() const {
  Json json = JsonObject{{"activeServiceStatus", serving_json(active)},
                         {"pendingServiceStatus", serving_json(pending)},
                         {"conditions", conditions.to_json()}};
  for_each_field(*this, StatusWriter(json));
  if (conditions.is_true(kReady)) value_at(json, {"serviceStatus"}) = "Running";
  return json;
}

std::vector<ReplicaPlaces> replica_places_in(JsonView details) {
  std::vector<ReplicaPlaces> all;
  for (const auto& member : details["applications"].members()) {
    const JsonView application = member.value();
    if (application["deployments"].members().empty() && application["status"].text() != "RUNNING") continue;
    ReplicaPlaces& places = all.emplace_back();
    for (const auto& one : application["deployments"].members()) {
      const JsonView deployment = one.value();
      if (deployment["target_num_replicas"].integer().value_or(0) == 0) continue;
      std::set<std::string> pods;
      for (const JsonView replica : deployment["replicas"].items()) {
        if (!is_one_of(replica["state"].text(), {"STARTING", "STOPPING"}))
          pods.insert(replica["node_instance_id"].text());
      }
      places.emplace_back(pods.begin(), pods.end());
    }
  }
  return all;
}

}  // namespace helio::model
