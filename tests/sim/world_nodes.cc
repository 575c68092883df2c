// Kubernetes' nodes, its scheduler, and those who drain or take away nodes.
#include <fmt/format.h>

#include "sim/world.h"
#include "support/objects.h"

namespace helio::testing {

std::string World::schedule(const ModelApiServer::Change& pod) {
  if (scarce.contains(JsonView(pod.object)["spec"]["containers"][0]["image"].text())) {
    if (!pod.pod.unschedulable)
      server_.edit(pod.meta.ref,
                   yaml(fmt::format("status: {{conditions: [{{type: PodScheduled, status: 'False', reason: "
                                    "Unschedulable, lastTransitionTime: '{}'}}]}}",
                                    format_time(server_.now))));
    return "";
  }
  auto nodes = server_.living("Node");
  std::erase_if(nodes,
                [](const auto* node) { return !JsonView(node->object)["spec"]["taints"].items().empty(); });
  if (nodes.size() >= 2) return dice_.pick(nodes)->meta.ref.name;
  const std::string name = fmt::format("node-{}", server_.history().size());
  server_.add(yaml(fmt::format("{{apiVersion: v1, kind: Node, metadata: {{name: {}}}}}", name)));
  return name;
}

/// A held Pod waits for its release. Another worker drains, which for some lasts the whole grace period.
bool World::lingers(const plan::PodView& pod) const {
  if (server_.now >= pod.gone_by || pod.phase != plan::PodView::Phase::kRunning) return false;
  if (pod.is_held) return server_.find({"v1", "Service", "ns", pod.cluster + "-hold-svc"}).has_value();
  return pod.is_worker && pod.is_evicted && (pod.name.back() < 'g' || !drained_.contains(pod.name));
}

void World::end_node(const std::string& name) {
  for (const auto* last : server_.living("Pod")) {
    if (last->pod.node != name) continue;
    heads_.erase(last->pod.ip);
    server_.erase(last->meta.ref, /*with_grace=*/false);
  }
  server_.erase({"v1", "Node", "", name});
}

void World::end_announced_nodes() {
  for (const auto* node : server_.living("Node")) {
    if (plan::Notice::of(node->object)) end_node(node->meta.ref.name);
  }
}

std::string World::disrupt() {
  auto pods = server_.living("Pod");
  std::erase_if(pods, [](const auto* last) { return last->pod.node.empty() || last->pod.deleting; });
  if (pods.empty()) return "nothing to disrupt";
  const auto* victim = dice_.pick(pods);
  const ObjectRef node{"v1", "Node", "", victim->pod.node};
  const auto taint = [&](const std::string& key) {
    server_.edit(node, yaml(key.empty() ? "spec: {taints: []}" : "spec: {taints: [{key: " + key + "}]}"));
    return fmt::format("{} has the taint {:?}", node.name, key);
  };
  const bool has_notice = static_cast<bool>(plan::Notice::of(server_.find(node).value_or(Json())));
  const size_t choice = dice_.below(10);
  if (choice < 4) {
    Json changes;
    JsonArray& conditions = array_at(changes, {"status", "conditions"});
    conditions = JsonView(victim->object)["status"]["conditions"].items();
    conditions.emplace_back(JsonObject{
        {"type", "DisruptionTarget"}, {"status", "True"}, {"lastTransitionTime", format_time(server_.now)}});
    server_.edit(victim->meta.ref, changes);
    server_.erase(victim->meta.ref);
    return "evicted " + victim->pod.name;
  }
  if (has_notice && choice < 8) {
    end_node(node.name);
    return node.name + " has ended";
  }
  if (has_notice) return taint("");
  if (choice == 9) return taint("node.kubernetes.io/unschedulable");
  noticed_.insert(node.name);
  return taint(dice_.percent(50) ? "karpenter.sh/disrupted" : "aws-node-termination-handler/spot-itn");
}

}  // namespace helio::testing
