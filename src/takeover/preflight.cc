#include "takeover/preflight.h"

#include "model/annotations.h"
#include "model/kinds.h"
#include "model/validate.h"
#include "operator/caches.h"
#include "os/event_loop.h"
#include "plan/core/pass.h"
#include "plan/service/service.h"
#include "render/network/routes.h"
#include "render/pod/auth.h"

namespace helio::takeover {
namespace {

constexpr int kMaxRounds = 3;

std::string name_of(JsonView object) {
  const ObjectRef ref = ObjectRef::of(object);
  return fmt::format("{} {}/{}", ref.kind, ref.ns, ref.name);
}

/// Describes an action for the user. Empty for bookkeeping, which changes nothing that runs.
std::string describe(const plan::Action& action) {
  const std::string why = action.why.empty() ? "" : ", because " + action.why;
  if (const auto* create = std::get_if<plan::Create>(&action.request)) {
    if (create->is_dry_run) return "";
    const ObjectRef ref = ObjectRef::of(create->object);
    return ref.name.empty() ? "create a Pod for the " + action.sequence
                            : fmt::format("create {} {}", ref.kind, ref.name);
  }
  if (const auto* removal = std::get_if<plan::Delete>(&action.request))
    return fmt::format("delete {} {}{}", removal->ref.kind, removal->ref.name, why);
  const auto* patch = std::get_if<plan::Patch>(&action.request);
  if (patch == nullptr || why.empty()) return "";
  return fmt::format("{} {} {}{}",
                     JsonView(patch->changes)["metadata"]["annotations"][annotation::kDrainUntil].exists()
                         ? "drain and delete"
                         : "update",
                     patch->ref.kind, patch->ref.name, why);
}

bool has_new_pending_cluster(JsonView object, JsonView status) {
  const std::string name = status["pendingServiceStatus"]["rayClusterName"].text();
  return !name.empty() && name != object["status"]["pendingServiceStatus"]["rayClusterName"].text();
}

Strings changes_in(JsonView object, const plan::Plan& plan) {
  Strings changes;
  for (const plan::Action& action : plan.actions) {
    if (std::string text = describe(action); !text.empty()) changes.push_back(std::move(text));
  }
  if (plan.actions.size() >= plan::kMaxActionsPerPass && !describe(plan.actions.back()).empty())
    changes.emplace_back("and more of the same");
  if (plan.status && has_new_pending_cluster(object, *plan.status))
    changes.emplace_back("start a new cluster");
  if (plan.questions.nodes && plan.questions.nodes->is_urgent)
    changes.emplace_back("remove or replace workers, once Ray has said which are idle");
  if (plan.questions.job && plan.questions.job->purpose == plan::JobQuery::Purpose::kStopping)
    changes.emplace_back("stop its job, if Ray still runs that");
  if (plan.questions.usage) changes.emplace_back("end it once it has been idle for its idle-timeout");
  return changes;
}

class Inspector {
 public:
  Inspector(kube::Client& client, op::Settings settings, render::Installation installation)
      : client_(client),
        settings_(std::move(settings)),
        installation_(std::move(installation)),
        caches_(installation_.watched_namespaces, [](const kube::WorkKey&, bool) {}) {}

  Task<Preflight> run() {
    co_await fill_caches();
    std::vector<plan::StoredObject> stored;
    for (const model::Kind* kind : model::all_kinds()) {
      for (const plan::StoredObject* one : caches_.all(kind->name)) stored.push_back(*one);
    }
    for (const plan::StoredObject& one : stored) co_await inspect(one.parse());
    co_await find_predecessors();
    co_await find_tpu_webhook();
    co_return std::move(found_);
  }

 private:
  Task<> fill_caches() {
    const std::string routes(render::kRouteApiVersion);
    if (!settings_.ingress_on_openshift)
      settings_.planning.render.use_routes = co_await client_.serves(routes);
    settings_.use_kubernetes_proxy = installation_.use_kubernetes_proxy;
    op::describe_surroundings(installation_.ns, settings_);
    caches_.add_resource_feeds(settings_.planning);
    for (const op::Caches::Feed& feed : caches_.feeds()) {
      const kube::ListReceiver receiver{.begin = [&] { feed.cache->begin_list(); },
                                        .add = [&](const Json& item) { feed.cache->add_listed(item); }};
      try {
        const std::string version = co_await client_.list_into(feed.selection, "", receiver);
        feed.cache->end_list(version);
      } catch (const kube::ApiError& error) {
        // Without the CRDs there is nothing to take over.
        const bool may_be_hidden = feed.is_optional && feed.selection.api_version != model::kRayApiVersion;
        if (!error.is_not_found() && (error.code() != 403 || !may_be_hidden)) throw;
      }
    }
  }

  [[nodiscard]] plan::Plan make_plan(const Json& object) const {
    const plan::Inputs inputs{
        .observed = caches_, .settings = settings_.planning, .now = os::wall_now(), .entropy = ""};
    return plan::find_controller(JsonView(object)["kind"].text())->plan(object, inputs);
  }

  /// Simulates, in the caches only, what precedes the operator's next pass: finding unlabelled objects when a
  /// create conflicts, and its own bookkeeping patches. Returns whether the caches have changed.
  Task<bool> anticipate(plan::Plan plan) {
    bool changed = false;
    for (const plan::Action& action : plan.actions) {
      const auto* create = std::get_if<plan::Create>(&action.request);
      const auto* patch = std::get_if<plan::Patch>(&action.request);
      const ObjectRef ref = create != nullptr ? ObjectRef::of(create->object) : ObjectRef();
      if (patch != nullptr && patch->ref.kind == model::kRayCluster && action.why.empty()) {
        pretend(*patch);
        changed = true;
      }
      if (ref.name.empty() || ref.api_version == model::kRayApiVersion) continue;
      const std::optional<Json> existing = co_await client_.get(ref);
      if (existing) caches_.note_foreign(*existing);
      changed = changed || existing.has_value();
    }
    co_return changed;
  }

  void pretend(const plan::Patch& patch) {
    Json object = caches_.find(patch.ref.kind, patch.ref.ns, patch.ref.name)->parse();
    merge_patch(object, patch.changes);
    for (const op::Caches::Feed& feed : caches_.feeds()) {
      if (op::Caches::selects(feed.selection, object)) feed.cache->changed(object);
    }
  }

  Task<> inspect(Json object) {
    if (!model::is_ours_to_manage(JsonView(object)["spec"])) co_return;
    const ObjectRef ref = ObjectRef::of(object);
    ++found_.counts[ref.kind];
    if (ref.kind == model::kRayCluster) found_.pods += std::ssize(caches_.pods(ref.ns, ref.name));
    // Older KubeRay versions add no finalizer to services, and the plan would then only add that.
    if (ref.kind == model::kRayService)
      array_at(object, {"metadata", "finalizers"}).emplace_back(plan::kServiceFinalizer);
    note_default_token(object);
    plan::Plan plan = make_plan(object);
    for (int round = 0; round < kMaxRounds; ++round) {
      const bool changed = co_await anticipate(plan);
      if (!changed) break;
      plan = make_plan(object);
    }
    // The planner does not validate a finished job, but its cleanup settings may be unsupported.
    const Problems problems = plan::review(object, settings_.planning);
    if (problems.has_errors()) {
      found_.obstacles.push_back(fmt::format("{} would be refused: {}", name_of(object), problems.summary()));
    }
    for (const plan::Event& event : plan.events) {
      if (event.reason.starts_with("FailedTo") ||
          is_one_of(event.reason, {"NetworkPolicyNameCollision", "MTLSFailedToReconcile"}) ||
          (event.reason == "InvalidRayClusterSpec" && !problems.has_errors()))
        found_.obstacles.push_back(fmt::format("{}: {}", name_of(object), event.message));
    }
    for (const std::string& change : changes_in(object, plan))
      found_.changes.push_back(fmt::format("{}: {}", name_of(object), change));
  }

  void note_default_token(JsonView object) {
    const std::optional<model::ClusterSpec> spec = model::cluster_spec_in(object);
    if (!spec || model::find_kind(ControllerRef::of(object).kind) != nullptr) return;
    const model::RayCluster fresh{.meta = {}, .spec = *spec, .status = {}};
    const render::Settings& settings = settings_.planning.render;
    if (settings.default_token_auth && spec->has_ray_that_defaults_to_tokens() &&
        !render::chooses_auth_mode(fresh, settings))
      found_.getting_tokens.push_back(name_of(object));
  }

  Task<> find_tpu_webhook() {
    const ObjectRef webhook{"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "",
                            "kuberay-tpu-mutating-webhook-cfg"};
    try {
      const std::optional<Json> found = co_await client_.get(webhook);
      if (found)
        found_.afterwards.push_back(fmt::format(
            "Delete {} {}, which would overwrite the affinity of TPU Pods", webhook.kind, webhook.name));
    } catch (const kube::ApiError& error) {
      if (error.code() != 403) throw;
    }
  }

  Task<> find_predecessors() {
    kube::Selection selection{"apps/v1", "Deployment"};
    std::vector<Json> deployments;
    try {
      deployments = co_await client_.list(selection);
    } catch (const kube::ApiError& error) {
      // Whoever installs for some namespaces may not be allowed to read the others.
      if (error.code() != 403) throw;
      selection.ns = installation_.ns;
    }
    if (!selection.ns.empty()) deployments = co_await client_.list(selection);
    for (const Json& deployment : deployments) {
      if (!is_kuberay(deployment)) continue;
      found_.has_predecessor = true;
      for (const std::string& text : differences_from(deployment, installation_))
        found_.obstacles.push_back(fmt::format("{} {}", name_of(deployment), text));
    }
  }

  kube::Client& client_;
  op::Settings settings_;
  render::Installation installation_;
  op::Caches caches_;
  Preflight found_;
};

}  // namespace

Task<Preflight> run_preflight(kube::Client& client, op::Settings settings,
                              render::Installation installation) {
  Inspector inspector(client, std::move(settings), std::move(installation));
  co_return co_await inspector.run();
}

}  // namespace helio::takeover
