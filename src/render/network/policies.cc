#include "render/network/policies.h"

#include <algorithm>
#include <set>

#include "layout/ports.h"
#include "model/kinds.h"
#include "render/labels.h"
#include "render/network/services.h"
#include "render/object.h"
#include "render/pod/auth.h"

namespace helio::render {
namespace {

using PortNumbers = std::set<int64_t>;

Json pods_with(const StringMap& labels) {
  Json peer;
  value_at(peer, {"podSelector", "matchLabels"}) = to_json(labels);
  return peer;
}

Json in_namespace(const std::string& ns, Json peer) {
  value_at(peer, {"namespaceSelector", "matchLabels", "kubernetes.io/metadata.name"}) = ns;
  return peer;
}

JsonArray in_blocks(const Strings& blocks) {
  JsonArray peers;
  for (const std::string& block : blocks) value_at(peers.emplace_back(nullptr), {"ipBlock", "cidr"}) = block;
  return peers;
}

JsonArray blocks_of(const ApiServers& servers) {
  Strings blocks;
  for (const std::string& address : servers.addresses)
    blocks.push_back(address + (contains(address, ":") ? "/128" : "/32"));
  return in_blocks(blocks);
}

/// The ports on which the head may need Redis. Its Service may lead to the usual port from another.
PortNumbers redis_ports(const model::ClusterSpec& spec) {
  constexpr int64_t kUsualPort = 6379;
  constexpr int64_t kMaxPort = 65535;
  const JsonView variable = spec.head.ray_container()["env"].item_with("name", "RAY_REDIS_ADDRESS");
  PortNumbers ports = {kUsualPort};
  for (const std::string& address :
       split(spec["gcsFaultToleranceOptions"]["redisAddress"].text_or(variable["value"].text()), ',')) {
    const int64_t port = parse_integer(address.substr(address.rfind(':') + 1)).value_or(0);
    if (port > 0 && port <= kMaxPort) ports.insert(port);
  }
  return ports;
}

/// A user's rule as an API server stores it: with each port's protocol, and without empty lists and maps.
Json as_stored(const Json& value, std::string_view key = "") {
  if (value.is_array()) {
    JsonArray items;
    for (const Json& item : value.get_array()) items.push_back(as_stored(item, key));
    return items;
  }
  if (!value.is_object() || key == "matchLabels") return value;
  JsonObject members;
  for (const auto& member : value.get_object()) {
    const Json& inner = member.value();
    if (!inner.is_null() && inner != Json(JsonArray()) &&
        (member.key() != "matchLabels" || inner != Json(JsonObject())))
      members[member.key()] = as_stored(inner, member.key());
  }
  if (key == "ports") members.emplace("protocol", "TCP");
  return members;
}

/// The rules of one direction.
class Rules {
 public:
  /// `side` is "from" or "to".
  Rules(std::string_view side, JsonView users_rules) : side_(side), users_rules_(users_rules) {}

  /// No ports means all.
  void allow(JsonArray peers, const PortNumbers& ports = {}, const Strings& protocols = {"TCP"}) {
    JsonObject rule;
    if (!peers.empty()) rule[side_] = std::move(peers);
    JsonArray listed;
    for (const int64_t port : ports) {
      for (const std::string& protocol : protocols)
        listed.emplace_back(JsonObject{{"port", port}, {"protocol", protocol}});
    }
    if (!listed.empty()) rule["ports"] = std::move(listed);
    rules_.emplace_back(std::move(rule));
  }

  /// Policies only add up, so a user who names one of these ports must get the narrower rule alone.
  void allow_any_peer(const PortNumbers& ports, const Strings& protocols = {"TCP"},
                      std::string_view port_name = "") {
    const auto is_one = [&](JsonView entry) {
      return ports.contains(entry["port"].integer().value_or(0)) ||
             (!port_name.empty() && entry["port"].text() == port_name);
    };
    if (std::ranges::none_of(users_rules_.items(), [&](JsonView rule) {
          return std::ranges::any_of(rule["ports"].items(), is_one);
        }))
      allow({}, ports, protocols);
  }

  JsonArray finish() && {
    for (const Json& rule : users_rules_.items()) rules_.push_back(as_stored(rule));
    return std::move(rules_);
  }

 private:
  std::string_view side_;
  JsonView users_rules_;
  JsonArray rules_;
};

class PolicyBuilder {
 public:
  PolicyBuilder(const model::RayCluster& cluster, const Settings& settings, const ApiServers& api_servers)
      : cluster_(cluster), name_(cluster.meta.ref.name), settings_(settings), api_servers_(api_servers) {}

  [[nodiscard]] Json build(const model::GroupSpec& group) const {
    const JsonView all = cluster_.spec["networkPolicy"];
    const JsonView own = all["workerGroups"].item_with("groupName", group.name);
    const JsonView of_workers = own.exists() ? own : all["worker"];
    const JsonView users = group.is_head ? all["head"] : of_workers;
    Json policy = owned_object(kPolicyApiVersion, kPolicy,
                               group.is_head ? name_ + "-head" : policy_name(cluster_, group.name),
                               cluster_labels(cluster_.meta), cluster_.meta);
    set_labels(policy, {{label::kGroup, group.name}});
    StringMap selected = {{label::kCluster, name_}, {label::kNodeType, group.is_head ? "head" : "worker"}};
    if (!group.is_head) selected[label::kGroup] = group.name;
    value_at(policy, {"spec"}) = pods_with(selected);
    if (cluster_.spec.denies_ingress()) {
      array_at(policy, {"spec", "policyTypes"}).emplace_back("Ingress");
      value_at(policy, {"spec", "ingress"}) = ingress(group, users["ingressRules"]);
    }
    if (cluster_.spec.denies_egress()) {
      array_at(policy, {"spec", "policyTypes"}).emplace_back("Egress");
      value_at(policy, {"spec", "egress"}) = egress(group, users["egressRules"]);
    }
    return policy;
  }

 private:
  [[nodiscard]] JsonArray own_pods() const { return JsonArray(1, pods_with({{label::kCluster, name_}})); }

  [[nodiscard]] JsonArray components() const {
    const Json pods = pods_with({{label::kPartOf, "heliostat"}});
    JsonArray peers;
    for (const std::string& ns : settings_.own_namespaces) peers.push_back(in_namespace(ns, pods));
    if (settings_.reaches_ray_through_api_server) {
      std::ranges::move(blocks_of(api_servers_), std::back_inserter(peers));
      peers.push_back(in_namespace("kube-system", pods_with({{"k8s-app", "konnectivity-agent"}})));
    }
    return peers;
  }

  [[nodiscard]] JsonArray submitters() const {
    JsonArray peers(1, pods_with({{label::kSubmitsTo, name_}}));
    if (is_made_for(model::kRayJob, cluster_.meta))
      peers.push_back(pods_with({{label::kOriginKind, std::string(model::kRayJob)},
                                 {label::kOriginName, lookup(cluster_.meta.labels, label::kOriginName)}}));
    return peers;
  }

  [[nodiscard]] bool is_meant_to_serve() const {
    return is_made_for(model::kRayService, cluster_.meta) || wants_serve_service(cluster_) ||
           cluster_.spec.head.ray_container()["ports"].item_with("name", "serve").exists();
  }

  [[nodiscard]] JsonArray ingress(const model::GroupSpec& group, JsonView users_rules) const {
    Rules rules("from", users_rules);
    rules.allow(own_pods());
    if (JsonArray peers = components(); !peers.empty()) rules.allow(std::move(peers));
    if (group.is_head) rules.allow(submitters(), {layout::dashboard_port(cluster_.spec)});
    if (is_meant_to_serve()) {
      rules.allow_any_peer({layout::serve_port(cluster_, group)}, {"TCP"}, "serve");
      if (const auto port = model::ServeProxy::in_annotations(cluster_.meta.annotations).grpc_port)
        rules.allow_any_peer({*port});
    }
    return std::move(rules).finish();
  }

  void allow_api_servers(Rules& rules) const {
    const PortNumbers usual_ports = {443, 6443};
    if (api_servers_.addresses.empty()) {
      rules.allow(in_blocks({"10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"}),
                  usual_ports);
    } else {
      rules.allow(blocks_of(api_servers_), {api_servers_.port});
    }
  }

  [[nodiscard]] JsonArray egress(const model::GroupSpec& group, JsonView users_rules) const {
    constexpr int64_t kDnsPort = 53;
    constexpr int64_t kDnsPortOnOpenShift = 5353;

    Rules rules("to", users_rules);
    rules.allow(own_pods());
    // A node's own DNS cache has no Pod to select, and its address differs between clusters.
    rules.allow_any_peer({kDnsPort}, {"UDP", "TCP"});
    if (settings_.use_routes)
      rules.allow(JsonArray(1, in_namespace("openshift-dns", {})), {kDnsPortOnOpenShift}, {"UDP", "TCP"});
    if ((group.is_head && cluster_.spec.autoscaling) || Auth(cluster_, settings_).uses_kubernetes_tokens())
      allow_api_servers(rules);
    // Only DNS knows where Redis is, and a policy cannot name a host.
    if (group.is_head && model::uses_redis(cluster_.spec, cluster_.meta.annotations))
      rules.allow_any_peer(redis_ports(cluster_.spec));
    return std::move(rules).finish();
  }

  const model::RayCluster& cluster_;
  const std::string& name_;
  const Settings& settings_;
  const ApiServers& api_servers_;
};

}  // namespace

ApiServers ApiServers::in_endpoint_slice(JsonView slice) {
  ApiServers servers{.addresses = {}, .port = slice["ports"][0]["port"].integer().value_or(0)};
  for (const JsonView endpoint : slice["endpoints"].items())
    std::ranges::move(endpoint["addresses"].texts(), std::back_inserter(servers.addresses));
  std::ranges::sort(servers.addresses);
  return servers.port > 0 ? servers : ApiServers();
}

std::string policy_name(const model::RayCluster& cluster, const std::string& worker_group) {
  return cluster.meta.ref.name + "-workers-" + to_lower(worker_group);
}

std::vector<Json> network_policies(const model::RayCluster& cluster, const Settings& settings,
                                   const ApiServers& api_servers) {
  std::vector<Json> policies;
  if (!cluster.spec["networkPolicy"].exists()) return policies;
  const PolicyBuilder builder(cluster, settings, api_servers);
  for (const model::GroupSpec* group : cluster.spec.groups()) policies.push_back(builder.build(*group));
  return policies;
}

}  // namespace helio::render
