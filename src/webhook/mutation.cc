#include <set>

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/name_rules.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/pod/tpu.h"
#include "webhook/review.h"

namespace helio::webhook {
namespace {

namespace label = render::label;
using render::TpuPlace;

std::string required_label(JsonView pod, const char* key) {
  std::string value = pod["metadata"]["labels"][key].text();
  if (value.empty()) throw Error("a TPU Pod needs the label {}", key);
  return value;
}

std::optional<int64_t> index_label(JsonView pod, const char* key, int64_t bound) {
  const JsonView text = pod["metadata"]["labels"][key];
  if (!text.exists()) return std::nullopt;
  const int64_t index = parse_integer(text.text()).value_or(-1);
  if (index < 0 || index >= bound)
    throw Error("the label {} is {:?}, and not a number below {}", key, text.text(), bound);
  return index;
}

kube::Selection siblings_of(const std::string& ns, const layout::TpuHost& host) {
  return {"v1", "Pod", ns,
          fmt::format("{}={},{}={}", label::kCluster, host.cluster, label::kGroup, host.group)};
}

/// Returns a free slice and host index. Partly filled slices are completed before a new one is started.
TpuPlace free_place(const std::set<TpuPlace>& taken, int64_t hosts) {
  for (const TpuPlace& member : taken) {
    for (TpuPlace place{member.slice, 0}; place.host < hosts; ++place.host) {
      if (!taken.contains(place)) return place;
    }
  }
  TpuPlace place;
  while (taken.contains(place)) ++place.slice;
  return place;
}

void name_after_place(Json& pod, const layout::TpuHost& host) {
  const JsonView metadata = JsonView(pod)["metadata"];
  if (!metadata["name"].text().empty()) return;
  // Add a hash of the group, because two groups' name prefixes may be the same once truncated.
  const std::string tail =
      fmt::format("{}-{}-{}", render::name_suffix(host.cluster + "/" + host.group), host.slice, host.host);
  value_at(pod, {"metadata", "name"}) =
      metadata["generateName"].text().substr(0, model::kMaxLabelLength - tail.size()) + tail;
}

JsonArray differences(JsonView before, JsonView after) {
  JsonArray patch;
  const auto compare = [&](const std::string& path, JsonView old, JsonView now) {
    if (old.json() != now.json())
      patch.emplace_back(JsonObject{{"op", "add"}, {"path", path}, {"value", now.json()}});
  };
  for (const std::string field : {"name", "labels", "annotations"})
    compare("/metadata/" + field, before["metadata"][field], after["metadata"][field]);
  for (const std::string field : {"hostname", "subdomain", "affinity"})
    compare("/spec/" + field, before["spec"][field], after["spec"][field]);
  for (size_t i = 0; i < after["spec"]["containers"].items().size(); ++i) {
    compare(fmt::format("/spec/containers/{}/env", i), before["spec"]["containers"][i]["env"],
            after["spec"]["containers"][i]["env"]);
  }
  return patch;
}

/// Rejects a host while its slice's old Pods still run: KubeRay recreates a slice without waiting for them.
Task<> refuse_while_replaced_hosts_run(ObjectMeta pod, layout::TpuHost host, const ListPods& list_pods) {
  const std::string replica = lookup(pod.labels, label::kReplicaName);
  kube::Selection others = siblings_of(pod.ref.ns, host);
  others.labels +=
      fmt::format(",{}={},{}!={}", render::kSliceLabel, host.slice_name(), label::kReplicaName, replica);
  std::vector<Json> listed;
  try {
    listed = co_await list_pods(others);
  } catch (const Error&) {
    // Admit the Pod anyway: its labels give its place, and any overlap with old Pods ends by itself.
    co_return;
  }
  for (const JsonView other : listed) {
    const std::string phase = other["status"]["phase"].text();
    if (phase != "Failed" && phase != "Succeeded")
      throw Error("Pod {} is still a host of slice {}", ObjectRef::of(other).name, host.slice_name());
  }
}

Task<std::set<TpuPlace>> taken_places(std::string ns, layout::TpuHost host, const ListPods& list_pods) {
  const std::vector<Json> pods = co_await list_pods(siblings_of(ns, host));
  std::set<TpuPlace> taken;
  for (const JsonView pod : pods) {
    const std::optional<model::TpuRequest> request = model::TpuRequest::of(pod["spec"]);
    if (const auto place = request ? render::told_tpu_place(pod, *request) : std::nullopt)
      taken.insert(*place);
  }
  co_return taken;
}

/// Throws Error.
Task<Json> with_identity(Json pod, model::TpuRequest request, const ListPods& list_pods) {
  if (request.dimensions().empty() || request.hosts() > model::kMostHosts) {
    throw Error("a TPU Pod needs a topology such as 2x2x2 in the node selector {}, and has {:?}",
                model::kTpuTopology, request.topology);
  }
  layout::TpuHost host{.cluster = required_label(pod, label::kCluster),
                       .group = required_label(pod, label::kGroup),
                       .hosts = request.hosts()};
  const std::optional<int64_t> slice = index_label(pod, label::kReplicaIndex, INT32_MAX);
  const std::optional<int64_t> index = index_label(pod, label::kHostIndex, host.hosts);
  TpuPlace place{slice.value_or(0), index.value_or(0)};
  const ObjectMeta meta = ObjectMeta::of(pod);
  bool has_chosen = false;
  if (slice && index) {
    host.slice = *slice;
    co_await refuse_while_replaced_hosts_run(meta, host, list_pods);
  } else if (lookup(meta.labels, label::kNodeType) != "head") {
    const std::set<TpuPlace> taken = co_await taken_places(meta.ref.ns, host, list_pods);
    has_chosen = !slice || host.hosts > 1 || taken.contains(place);
    if (has_chosen) place = free_place(taken, host.hosts);
  }
  host.slice = place.slice;
  host.host = place.host;
  if (has_chosen) name_after_place(pod, host);
  render::add_tpu_identity(pod, host, request);
  co_return pod;
}

}  // namespace

Task<Verdict> mutate(Json request, const ListPods& list_pods) {
  const JsonView view = request;
  const JsonView pod = view["object"];
  const std::optional<model::TpuRequest> tpus = model::TpuRequest::of(pod["spec"]);
  Verdict verdict;
  // The annotation means that Heliostat's operator, or an earlier call of this webhook, set the identity.
  if (!tpus || pod["metadata"]["annotations"][annotation::kTpuIdentity].exists()) co_return verdict;
  Json changed = pod.json();
  value_at(changed, {"metadata", "namespace"}) =
      view["namespace"].text_or(pod["metadata"]["namespace"].text());
  try {
    changed = co_await with_identity(std::move(changed), *tpus, list_pods);
    verdict.patch = differences(pod, changed);
  } catch (const Error& error) {
    verdict.denial = error.what();
  }
  co_return verdict;
}

}  // namespace helio::webhook
