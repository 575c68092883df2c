#include "operator/metrics.h"

#include "model/job.h"
#include "model/kinds.h"
#include "render/labels.h"

namespace helio::op {
namespace {

/// Gathers samples, since the text format wants each metric's together.
class Exposition {
 public:
  void add(const std::string& name, const StringMap& labels, int64_t value) {
    Strings pairs;
    for (const auto& [key, text] : labels) {
      const std::string escaped =
          replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
      pairs.push_back(fmt::format("{}=\"{}\"", key, escaped));
    }
    samples_[name] += fmt::format("{}{{{}}} {}\n", name, join(pairs, ","), value);
  }

  void add(const std::string& name, const ObjectMeta& object, StringMap labels, int64_t value) {
    labels.insert({{"name", object.ref.name}, {"namespace", object.ref.ns}, {"uid", object.ref.uid}});
    add(name, labels, value);
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const auto& [name, samples] : samples_) {
      text += fmt::format("# TYPE {} {}\n{}", name, name.ends_with("_total") ? "counter" : "gauge", samples);
    }
    return text;
  }

 private:
  std::map<std::string, std::string> samples_;
};

void add_cluster(JsonView object, Exposition& metrics) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const auto status = model::ClusterStatus::from(object["status"]);
  const std::string owner = lookup(meta.labels, render::label::kOriginKind);
  metrics.add("kuberay_cluster_info", meta, {{"owner_kind", owner.empty() ? "None" : owner}}, 1);
  const bool provisioned = status.conditions.is_true(model::kProvisioned);
  metrics.add("kuberay_cluster_condition_provisioned", meta, {{"condition", provisioned ? "true" : "false"}},
              1);
  if (!provisioned) return;
  const auto created = parse_time(object["metadata"]["creationTimestamp"].text());
  const auto ready = parse_time(status.conditions.find(model::kProvisioned)->last_transition_time);
  if (created && ready)
    metrics.add("kuberay_cluster_provisioned_duration_seconds", meta, {}, (*ready - *created) / 1s);
}

void add_job(JsonView object, Exposition& metrics) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const auto status = model::JobStatus::from(object["status"]);
  const std::string phase(to_string(status.phase));
  metrics.add("kuberay_job_info", meta, {}, 1);
  metrics.add("kuberay_job_deployment_status", meta, {{"deployment_status", phase}}, 1);
  if (!status.start_time || !status.end_time) return;
  const int64_t retries = status.failed - (status.phase == model::JobPhase::kFailed ? 1 : 0);
  metrics.add("kuberay_job_execution_duration_seconds", meta,
              {{"job_deployment_status", phase}, {"retry_count", std::to_string(retries)}},
              (*status.end_time - *status.start_time) / 1s);
}

}  // namespace

std::string Metrics::process_text(size_t queue_depth, bool leading) const {
  Exposition metrics;
  for (const auto& [what, count] : passes_) {
    metrics.add("controller_runtime_reconcile_total",
                {{"controller", to_lower(what.first)}, {"result", what.second ? "success" : "error"}}, count);
  }
  metrics.add("workqueue_depth", {{"name", "heliostat"}}, static_cast<int64_t>(queue_depth));
  metrics.add("leader_election_master_status", {{"name", "ray-operator-leader"}}, leading ? 1 : 0);
  return metrics.text();
}

std::string Metrics::resource_text(const Caches& caches) {
  Exposition metrics;
  caches.for_each_stored([&](const StoredObject& stored) {
    (stored.kind == model::kRayJob ? add_job : add_cluster)(stored.parse(), metrics);
  });
  return metrics.text();
}

}  // namespace helio::op
