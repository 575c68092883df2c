#include "inspect/diagnosis.h"

#include <algorithm>

#include <fmt/format.h>

#include "inspect/capacity.h"
#include "inspect/causes.h"
#include "model/defaults.h"
#include "model/job/job.h"
#include "model/kinds.h"
#include "model/service/status.h"
#include "model/validate.h"
#include "plan/core/defaults.h"

namespace helio::inspect {
namespace {

using Outlook = Diagnosis::Outlook;
using MaybeDiagnosis = std::optional<Diagnosis>;

/// A running operator reacts to an object well within this time.
constexpr Duration kTimeToAnswer = 10s;
/// Several times a Lease's duration, to allow for clock skew.
constexpr Duration kTimeToRenew = 60s;

class Diagnoser {
 public:
  explicit Diagnoser(const Evidence& evidence)
      : evidence_(evidence), object_(evidence.object), meta_(ObjectMeta::of(object_)) {}

  [[nodiscard]] Diagnosis diagnose() const {
    if (MaybeDiagnosis found = examine_object()) return *found;
    Diagnosis found = meta_.ref.kind == model::kRayJob ? examine_job() : examine_cluster_or_service();
    const bool awaits_operator = found.reason == "PodsMissing" || found.reason == "NoCluster";
    return awaits_operator && leases_have_lapsed() ? no_operator()
                                                   : with_denied_egress(std::move(found), evidence_);
  }

 private:
  /// When an operator is last known to have written to the object or to its cluster.
  [[nodiscard]] Time last_sign_of_operator() const {
    Time last;
    for (const JsonView object : {object_, JsonView(evidence_.cluster)}) {
      if (!model::has_status(object)) continue;
      std::vector<JsonView> times = {object["metadata"]["creationTimestamp"],
                                     object["status"]["lastUpdateTime"]};
      for (const JsonView write : object["metadata"]["managedFields"].items()) {
        if (write["subresource"].text() == "status") times.push_back(write["time"]);
      }
      for (const JsonView time : times) last = std::max(last, parse_time(time.text()).value_or(Time()));
    }
    return last;
  }

  /// Whether all operator Leases have lapsed. One that predates a write is ignored: election may be off.
  [[nodiscard]] bool leases_have_lapsed() const {
    const Time last_sign = last_sign_of_operator();
    return !evidence_.operator_leases.empty() &&
           std::ranges::all_of(evidence_.operator_leases, [&](JsonView lease) {
             const Time renewed = parse_time(lease["spec"]["renewTime"].text()).value_or(Time());
             const bool is_held = !lease["spec"]["holderIdentity"].text().empty();
             return is_held ? renewed + kTimeToRenew <= evidence_.now && last_sign <= renewed + kTimeToAnswer
                            : last_sign <= renewed;
           });
  }

  [[nodiscard]] Diagnosis no_operator() const {
    return {Outlook::kStuck, "NoOperator",
            fmt::format("No operator is looking after it: none is running, or none watches the namespace {}",
                        meta_.ref.ns),
            "Check that one is up, and what it watches: kubectl get pods -A -l "
            "app.kubernetes.io/component=kuberay-operator. helio install makes one."};
  }

  [[nodiscard]] MaybeDiagnosis examine_object() const {
    const JsonView spec = object_["spec"];
    if (meta_.deleting) {
      if (evidence_.now - meta_.deleted_at > kTimeToAnswer && leases_have_lapsed()) return no_operator();
      return Diagnosis{Outlook::kWaiting, "Deleting",
                       "It is being deleted, and is held by " + join(meta_.finalizers, ", "), "Wait."};
    }
    if (!model::is_ours_to_manage(spec))
      return Diagnosis{Outlook::kWaiting, "ManagedElsewhere", "It is managed by " + spec["managedBy"].text(),
                       "Ask that controller, or look in the cluster that it chose."};
    const model::JobPhase phase = model::JobStatus::from(object_["status"]).phase;
    if (has_ended(phase)) return std::nullopt;
    if (MaybeDiagnosis refusal = examine_spec(phase)) return refusal;
    if (!model::has_status(object_)) {
      for (const char* reason : {plan::kInvalidDefaults, "FailedToUpdateDefaults"}) {
        if (const std::string cause = newest_event(evidence_, meta_.ref.name, reason); !cause.empty())
          return Diagnosis{Outlook::kStuck, plan::kInvalidDefaults, cause,
                           fmt::format("Ask an administrator to correct it: kubectl edit -n {} configmap {}",
                                       meta_.ref.ns, model::kDefaultsName)};
      }
      if (evidence_.now - meta_.created_at > kTimeToAnswer) return no_operator();
      return Diagnosis{Outlook::kWaiting, "New", "It is waiting for the operator", "Wait."};
    }
    if (!model::is_suspended(spec)) return std::nullopt;
    if (meta_.ref.kind == model::kRayCluster && model::RayCluster::from(object_).was_suspended_when_idle())
      return Diagnosis{
          Outlook::kWaiting, "Suspended", "It was suspended because it was idle",
          fmt::format("Run a job on it, or: helio resume -n {} {}", meta_.ref.ns, meta_.ref.name)};
    const std::string queue = lookup(meta_.labels, "kueue.x-k8s.io/queue-name");
    if (queue.empty())
      return Diagnosis{Outlook::kWaiting, "Suspended", "It is suspended", "Set spec.suspend to false."};
    return Diagnosis{Outlook::kWaiting, "Queued", "It is waiting in Kueue's queue " + queue,
                     "See what it waits for: kubectl describe workloads -n " + meta_.ref.ns};
  }

  /// Reports an invalid spec. If there is no status, validates it here, because KubeRay then writes none.
  [[nodiscard]] MaybeDiagnosis examine_spec(model::JobPhase phase) const {
    const JsonView status = object_["status"];
    std::string cause = status["conditions"].item_with("type", model::kSpecRefused)["message"].text();
    if (const JsonView ready = status["conditions"].item_with("type", model::kReady);
        ready["reason"].text() == "ValidationFailed")
      cause = ready["message"].text();
    if (phase == model::JobPhase::kValidationFailed) cause = status["message"].text();
    if (!model::has_status(object_)) cause = model::validate(object_, Severity::kWarning).summary();
    if (cause.empty()) return std::nullopt;
    return Diagnosis{Outlook::kStuck, "InvalidSpec", cause, "Correct the manifest; helio lint shows where."};
  }

  [[nodiscard]] MaybeDiagnosis examine_cluster() const {
    if (evidence_.cluster.is_null()) {
      const std::string refusal = newest_event(evidence_, meta_.ref.name);
      if (!refusal.empty())
        return Diagnosis{Outlook::kStuck, "NoCluster", refusal, "Correct what the message names."};
      return Diagnosis{Outlook::kWaiting, "NoCluster", "It is waiting for the operator to create its cluster",
                       "Wait."};
    }
    const auto cluster = model::RayCluster::from(evidence_.cluster);
    if (!cluster.spec.suspended)
      return with_capacity_options(diagnose_pods(cluster, evidence_), cluster, evidence_);
    return Diagnosis{Outlook::kWaiting, "Suspended",
                     fmt::format("RayCluster {} is suspended", cluster.meta.ref.name),
                     fmt::format("Resume it: helio resume -n {} {}", meta_.ref.ns, cluster.meta.ref.name)};
  }

  /// Looks for problems in a cluster whose Pods are all ready.
  [[nodiscard]] MaybeDiagnosis examine_ray() const {
    if (MaybeDiagnosis kill = recent_memory_kill(evidence_)) return kill;
    if (evidence_.ray && evidence_.ray->is_silent) {
      return Diagnosis{
          Outlook::kStuck, "HeadSilent", "Its Pods are ready, but " + evidence_.ray->error,
          fmt::format(
              "The head may be starved of CPU, or hung. For its logs: helio log --node-type head -n {} {}",
              meta_.ref.ns, cluster_name_of(object_))};
    }
    const Strings demands = unmet_demands(evidence_);
    if (demands.empty()) return std::nullopt;
    return Diagnosis{
        Outlook::kWaiting, "UnmetDemand",
        "Ray has work that waits for resources: " + abbreviate(join(demands, "; "), 300),
        "If no node offers that much, add a group that does, or raise a group's replicas or maxReplicas."};
  }

  /// Unless the job's own code failed, its Pods may show the cause better than its status does.
  [[nodiscard]] Diagnosis examine_failure(const model::RayJob& job) const {
    const model::JobStatus& status = job.status;
    Diagnosis recorded = diagnose_failure(job, status.message, evidence_);
    if (recorded.reason != status.reason || status.reason == "AppFailed" || evidence_.cluster.is_null())
      return recorded;
    for (MaybeDiagnosis found : {examine_cluster(), recent_memory_kill(evidence_)}) {
      if (!found || found->outlook != Outlook::kStuck) continue;
      found->outlook = Outlook::kFailed;
      found->cause = fmt::format("The job failed ({}). {}", status.reason, found->cause);
      return *found;
    }
    return recorded;
  }

  /// Diagnoses a job that Ray reports as succeeded or stopped.
  [[nodiscard]] Diagnosis examine_end(const model::RayJob& job, bool was_stopped) const {
    const std::string verdict = was_stopped ? "The job was stopped before its end" : "The job has succeeded";
    if (!has_ended(job.status.phase)) {
      if (leases_have_lapsed()) return no_operator();
      const std::string refusal = newest_event(evidence_, meta_.ref.name);
      return {Outlook::kWaiting, "Finishing",
              fmt::format("{}, and the RayJob waits for its submitter to copy the log{}{}", verdict,
                          refusal.empty() ? "" : ". ", refusal),
              "Wait. It ends within five minutes, with the log or without."};
    }
    if (was_stopped) return {Outlook::kFailed, "Stopped", verdict, "Run it again, if that was not meant."};
    return {Outlook::kWell, "Complete", verdict};
  }

  [[nodiscard]] Diagnosis examine_job() const {
    const auto job = model::RayJob::from(object_);
    Diagnosis found = examine_attempt(job);
    if (job.was_edited_since_it_ran()) found.cause += fmt::format(". {}", model::kRunsOnce);
    return found;
  }

  [[nodiscard]] Diagnosis examine_attempt(const model::RayJob& job) const {
    const JsonView record = evidence_.ray ? evidence_.ray->job : JsonView();
    const std::string in_ray = record["status"].text_or(job.status.ray_status);
    if (job.status.phase == model::JobPhase::kFailed) return examine_failure(job);
    if (job.status.phase == model::JobPhase::kRetrying)
      return {Outlook::kWaiting, "Retrying",
              "An attempt has failed, and another will start: " + gist(job.status.message), "Wait."};
    if (in_ray == "FAILED")
      return diagnose_failure(job, record["message"].text_or(job.status.message), evidence_);
    if (in_ray == "SUCCEEDED" || in_ray == "STOPPED") return examine_end(job, in_ray == "STOPPED");
    if (MaybeDiagnosis found = examine_cluster())
      return in_ray == "RUNNING" ? unless_started_at_minimum(*found, job, evidence_) : *found;
    for (const JsonView pod : evidence_.pods) {
      if (MaybeDiagnosis found = in_ray.empty() ? diagnose_pod(pod, evidence_) : std::nullopt) return *found;
    }
    if (MaybeDiagnosis found = examine_ray()) return *found;
    if (in_ray == "RUNNING") return {Outlook::kWell, "Running", "The job is running"};
    if (in_ray == "PENDING")
      return {Outlook::kWaiting, "JobPending", record["message"].text_or(job.status.message),
              "Wait. Ray fails a job that has not started after 15 minutes."};
    if (job.spec.mode == model::SubmissionMode::kInteractive)
      return {Outlook::kWaiting, "NotSubmitted", "Its cluster is ready, and the job has not been submitted",
              "Submit it, with helio job submit."};
    if (leases_have_lapsed()) return no_operator();
    // The message may have a cause that only the operator knows, such as a rejected submitter Pod.
    if (!job.status.message.empty())
      return {
          Outlook::kWaiting, "Submitting", job.status.message,
          fmt::format("See the details: kubectl describe rayjob,job -n {} {}", meta_.ref.ns, meta_.ref.name)};
    return {Outlook::kWaiting, "Submitting", "Its cluster is ready, and the job is being submitted", "Wait."};
  }

  [[nodiscard]] MaybeDiagnosis examine_applications(const model::ServiceStatus& status) const {
    model::Applications applications =
        (status.pending.cluster_name.empty() ? status.active : status.pending).applications;
    if (evidence_.ray && !evidence_.ray->serve.is_null())
      applications = model::applications_in(evidence_.ray->serve);
    MaybeDiagnosis waiting;
    for (const auto& [name, application] : applications) {
      std::string message = application.state.message;
      for (const auto& [deployment, state] : application.deployments) message += "\n" + state.message;
      const std::string cause = fmt::format("Application {} is {}{}{}", name, application.state.status,
                                            trim(message).empty() ? "" : ": ", gist(message));
      const bool cannot_import = contains(message, "ModuleNotFoundError") || contains(message, "ImportError");
      if (cannot_import)
        return Diagnosis{Outlook::kStuck, "ServeImportFailed", cause,
                         "Correct its import_path, or bring the module in the image or in its runtime_env."};
      if (application.state.status == "DEPLOY_FAILED" || application.state.status == "UNHEALTHY")
        return Diagnosis{
            Outlook::kStuck, "ServeFailed", cause,
            fmt::format("Correct the application. For Serve's logs: helio log -n {} rayservice/{}",
                        meta_.ref.ns, meta_.ref.name)};
      if (application.state.status != "RUNNING")
        waiting = Diagnosis{Outlook::kWaiting, "Deploying", cause, "Wait."};
    }
    return waiting;
  }

  [[nodiscard]] Diagnosis examine_cluster_or_service() const {
    const auto status = model::ServiceStatus::from(object_["status"]);
    for (const std::string_view type : {model::kServeConfigRefused, model::kUpgradeFailed}) {
      if (status.conditions.is_true(type))
        return {Outlook::kStuck, std::string(type), status.conditions.find(type)->message,
                "Correct the spec, and apply it again."};
    }
    const MaybeDiagnosis applications =
        meta_.ref.kind == model::kRayService ? examine_applications(status) : std::nullopt;
    const MaybeDiagnosis cluster = examine_cluster();
    for (const MaybeDiagnosis& found : {cluster, applications}) {
      if (found && found->outlook == Outlook::kStuck) return *found;
    }
    for (const MaybeDiagnosis& found : {cluster, examine_ray(), applications}) {
      if (found) return *found;
    }
    if (meta_.ref.kind == model::kRayCluster)
      return {Outlook::kWell, "Ready", "The head and all workers are ready"};
    if (status.conditions.is_true(model::kReady) && status.pending.cluster_name.empty())
      return {Outlook::kWell, "Ready", "It is serving, from " + counted(status.endpoints, "Pod")};
    if (leases_have_lapsed()) return no_operator();
    const model::Condition* holding = status.conditions.find(
        status.conditions.is_true(model::kReady) ? model::kUpgradeInProgress : model::kReady);
    return {Outlook::kWaiting, "Deploying",
            holding != nullptr ? holding->message : "Its applications are being deployed", "Wait."};
  }

  const Evidence& evidence_;
  JsonView object_;
  ObjectMeta meta_;
};

/// A schedule or a pool has no Pods of its own, so its status is all there is to go by.
Diagnosis diagnose_maker(JsonView object) {
  const auto conditions = model::Conditions::from(object["status"]["conditions"]);
  if (const model::Condition* stalled = conditions.find(model::kStalled); conditions.is_true(model::kStalled))
    return {Outlook::kStuck, stalled->reason, stalled->message, "Correct its manifest, and apply it again."};
  if (object["spec"]["suspend"].is_true())
    return {Outlook::kWaiting, "Suspended", "It is suspended", "Set spec.suspend to false."};
  if (object["kind"].text() == model::kRayCronJob)
    return {Outlook::kWell, "Scheduled", "It makes a job at each tick of its schedule"};
  if (conditions.is_true(model::kReady)) return {Outlook::kWell, "Ready", "All its spares are ready"};
  const model::Condition* ready = conditions.find(model::kReady);
  if (ready == nullptr) return {Outlook::kWaiting, "New", "It is waiting for the operator", "Wait."};
  return {Outlook::kWaiting, ready->reason, ready->message, "Wait."};
}

}  // namespace

Diagnosis diagnose(const Evidence& evidence) {
  if (is_one_of(ObjectRef::of(evidence.object).kind, {model::kRayCronJob, model::kRayClusterPool}))
    return diagnose_maker(evidence.object);
  return Diagnoser(evidence).diagnose();
}

}  // namespace helio::inspect
