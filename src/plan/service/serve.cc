
#include <fmt/format.h>

#include "base/document.h"
#include "base/encoding.h"
#include "layout/ports.h"
#include "model/annotations.h"
#include "plan/core/owned_resources.h"
#include "plan/service/policies.h"
#include "render/labels.h"

namespace helio::plan {
namespace {

/// Long enough that Ready usually means all applications, but one that hangs must not hold up the rest.
constexpr Duration kTimeForAllToDeploy = 5min;

/// Half of Kubernetes' limit for all the annotations of an object.
constexpr size_t kMaxRecordBytes = size_t{128} << 10U;

/// The JSON body of the deploy request. Empty if there is nothing to send.
std::string request_for(const std::string& text, std::optional<int64_t> capacity) {
  Json config = parsed_or_null(parse_yaml_field, text);
  if (!config.is_object()) return "";
  if (capacity) value_at(config, {"target_capacity"}) = *capacity;
  return to_json_text(config);
}

/// Whether Serve has no applications although `config` has, as after a restart of Ray in the same Pod.
bool has_lost_config(const ServeReport& report, const std::string& config) {
  return report.error.empty() && report.applications.empty() && !config.empty() &&
         !JsonView(parse_json(config))["applications"].items().empty();
}

class Serving {
 public:
  Serving(ServicePass& pass, Member& member, const model::RayCluster& cluster)
      : pass_(pass), member_(member), cluster_(cluster) {}

  void keep(bool follows_spec) {
    const std::string text = follows_spec ? pass_.service.spec.serve_config : recorded();
    const std::optional<Head> head = reach_head(cluster_, member_.pods, pass_.inputs.settings);
    const PodView* pod = member_.pods.head();
    if (head && pod->is_serving()) {
      ask(*head, *pod, request_for(text, member_.status.capacity));
    } else {
      member_.status.applications.clear();
      member_.serve_trouble = "Its head is not ready";
    }
    // In a rollback, record only a configuration that runs. A broken one would block it even once reverted.
    const bool is_taking_back = &member_ == &pass_.active && member_.status.traffic.value_or(100) < 100;
    if (follows_spec && (!is_taking_back || member_.is_settled())) record_spec();
    if (head && !pod->deleting) label_head(*head, *pod);
  }

 private:
  [[nodiscard]] std::string recorded() const {
    return lookup(cluster_.meta.annotations, annotation::kServeConfig);
  }

  void record(Json text) { pass_.annotate(cluster_.meta.ref, annotation::kServeConfig, std::move(text)); }

  /// Records the configuration only after Ray has accepted it, since the cluster falls back on the record.
  void record_spec() {
    const std::optional<std::string> wanted = config_record(pass_);
    if (wanted.value_or("") != recorded() && (!wanted || member_.has_config))
      record(wanted ? Json(*wanted) : Json());
  }

  [[nodiscard]] Action edit(const PodView& pod, std::string_view part, std::string_view key,
                            Json value) const {
    const ObjectRef ref{"v1", "Pod", cluster_.meta.ref.ns, pod.name, pod.uid};
    return {.request = metadata_patch(ref, part, key, std::move(value)), .sequence = pod.name};
  }

  void ask(const Head& head, const PodView& pod, std::string config) {
    const std::string hash = config.empty() ? "" : to_hex(Sha1().add(config).digest());
    const bool is_new = !config.empty() && pod.as_head->serve_config_hash != hash;
    // Remove the old hash first. If it survived a crash, reverting the edit would send nothing.
    if (is_new && !pod.as_head->serve_config_hash.empty()) {
      pass_.plan.actions.push_back(edit(pod, "annotations", annotation::kServeConfigHash, nullptr));
      return;
    }
    const ServeQuery& query = pass_.plan.questions.serve.at(member_.slot).emplace(ServeQuery{head, hash});
    const ServeReport* report = answer_to(query, pass_.inputs.answers.serve.at(member_.slot));
    const bool is_accepted = report != nullptr && report->write.result == WriteOutcome::Result::kAccepted;
    const bool must_send = is_new ? !is_accepted : report != nullptr && has_lost_config(*report, config);
    if (must_send && (report == nullptr || report->error.empty())) {
      const Duration pause = report != nullptr && report->write.is_refused() ? 10s : 1s;
      pass_.send(DeployServe{query, std::move(config),
                             lookup(pass_.service.meta.annotations, annotation::kStoredCode)},
                 report, pause);
    }
    if (report == nullptr) return;
    const std::string& error =
        must_send && report->write.has_failed() ? report->write.message : report->error;
    if (!error.empty()) {
      member_.serve_trouble = "Its dashboard does not answer: " + error;
      return;
    }
    member_.status.applications = report->applications;
    member_.report = report;
    if (hash.empty()) {
      if (member_.status.capacity && !member_.is_current && !report->applications.empty())
        do_without_record(report->running_config);
    } else if (must_send && report->write.is_refused()) {
      report_refusal(report->write.message);
    } else if (!is_new) {
      member_.has_config = true;
    } else if (is_accepted) {
      mark_as_sent(pod, hash);
    }
  }

  /// Records the running configuration, since capacity can only be sent with the whole of it. The record is
  /// missing if another operator began this upgrade, or if the configuration is too large.
  void do_without_record(const std::string& running_config) {
    if (running_config.size() > kMaxRecordBytes) {
      member_.serve_trouble =
          "Its Serve configuration is too large to record, so its capacity cannot be changed";
    } else if (running_config != recorded()) {
      record(Json(running_config));
    }
  }

  void report_refusal(const std::string& message) {
    member_.serve_trouble = "Ray refuses serveConfigV2: " + message;
    const model::Condition* known = pass_.status.conditions.find(model::kServeConfigRefused);
    if (known == nullptr || known->observed_generation != pass_.service.meta.generation)
      pass_.warn("FailedToUpdateServeApplications", member_.serve_trouble);
    pass_.set(model::kServeConfigRefused, true, "RefusedByRay", member_.serve_trouble);
  }

  void mark_as_sent(const PodView& pod, const std::string& hash) {
    const std::optional<int64_t> capacity = member_.status.capacity;
    const bool is_step =
        capacity && !pass_.status.pending.cluster_name.empty() && !pass_.status.active.cluster_name.empty();
    Action action = edit(pod, "annotations", annotation::kServeConfigHash, Json(hash));
    action.event = {
        .reason = is_step ? "UpdatedServeTargetCapacity" : "UpdatedServeApplications",
        .message = fmt::format("Sent the Serve configuration to RayCluster {}{}", cluster_.meta.ref.name,
                               is_step ? fmt::format(", at {}% of its capacity", *capacity) : "")};
    pass_.plan.actions.push_back(std::move(action));
  }

  /// Whether routes are still being built. The proxy is healthy with one route, and gives 404 for the rest.
  [[nodiscard]] bool lacks_routes() const {
    bool is_building = false;
    bool has_routes = false;
    for (const auto& [name, application] : member_.status.applications) {
      is_building |= application.state.status == "DEPLOYING" && application.deployments.empty();
      has_routes |= application.state.status == "RUNNING";
    }
    const model::Condition* head = cluster_.status.conditions.find(model::kHeadPodReady);
    return is_building &&
           (!has_routes || head == nullptr || !pass_.reached(head->since() + kTimeForAllToDeploy));
  }

  /// Whether the only workers that take requests are leaving. Their proxies turn unhealthy as soon as they
  /// drain, so until others are ready the head passes the requests on, also if it is otherwise excluded.
  [[nodiscard]] bool loses_last_worker() const {
    const auto goes = [](const PodView* pod) { return pod->is_evicted || pod->drain_until; };
    const auto stays = [&](const PodView* pod) {
      return pod->takes_requests && pod->ready && !pod->deleting && !goes(pod);
    };
    const Pods& workers = member_.pods.workers;
    return std::ranges::any_of(workers, goes) && std::ranges::none_of(workers, stays);
  }

  void label_head(const Head& head, const PodView& pod) {
    std::optional<bool> wanted = false;
    const auto proxy = model::ServeProxy::in_annotations(cluster_.meta.annotations);
    if (proxy.location == model::ServeProxy::Location::kDisabled) {
      // Without a proxy, callers use Serve handles, and the label only shows that there is something to call.
      wanted = !member_.status.applications.empty();
    } else if (pass_.service.spec.head_serves || loses_last_worker()) {
      const ProxyQuery& query =
          pass_.plan.questions.proxy.at(member_.slot)
              .emplace(ProxyQuery{head, layout::serve_port(cluster_, cluster_.spec.head), proxy.uses_tls});
      const ProxyReport* report = answer_to(query, pass_.inputs.answers.proxy.at(member_.slot));
      wanted = report != nullptr ? report->is_healthy : std::nullopt;
    }
    if (!wanted || *wanted == pod.takes_requests || (*wanted && lacks_routes())) return;
    Action action = edit(pod, "labels", render::label::kServe, Json(*wanted ? "true" : "false"));
    action.subject = "HeadPodServeLabel";
    action.why = *wanted ? "it can take requests" : "it is to take no requests";
    pass_.plan.actions.push_back(std::move(action));
  }

  ServicePass& pass_;
  Member& member_;
  const model::RayCluster& cluster_;
};

}  // namespace

std::optional<std::string> config_record(const ServicePass& pass) {
  const std::string& text = pass.service.spec.serve_config;
  return pass.upgrades() && !text.empty() && text.size() <= kMaxRecordBytes ? std::optional(text)
                                                                            : std::nullopt;
}

void excuse_failed_applications(ServicePass& pass) {
  Member& pending = pass.pending;
  if (pending.cluster == nullptr) return;
  const model::Applications& served = pass.active.status.applications;
  const model::Condition* head = pending.cluster->status.conditions.find(model::kHeadPodReady);
  for (const auto& [name, application] : pending.status.applications) {
    const std::string& status = application.state.status;
    if (status == "RUNNING") continue;
    const bool has_failed = status == "DEPLOY_FAILED";
    const auto before = served.find(name);
    if (pass.active.cluster == nullptr
            ? has_failed || (head != nullptr && pass.reached(head->since() + kTimeForAllToDeploy))
            : has_failed && before != served.end() && before->second.state.status == status)
      pending.excused.insert(name);
  }
}

void keep_serving(ServicePass& pass, Member& member, bool follows_spec) {
  if (member.cluster == nullptr) return;
  member.status.cluster_status = member.cluster->status;
  Serving(pass, member, *member.cluster).keep(follows_spec);
}

}  // namespace helio::plan
