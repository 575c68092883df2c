#include "preview/live.h"

#include "base/encoding.h"
#include "kube/wire.h"
#include "model/kinds.h"
#include "operator/caches.h"
#include "operator/settings.h"
#include "preview/fields.h"
#include "render/labels.h"

namespace helio::preview {
namespace {

/// Empty if the kind is not installed or, where `may_be_hidden`, if the user may not list it.
Task<std::vector<Json>> list_if_there(kube::Client& client, kube::Selection selection, bool may_be_hidden) {
  try {
    co_return co_await client.list(std::move(selection));
  } catch (const kube::ApiError& error) {
    if (!error.is_not_found() && (!may_be_hidden || error.code() != 403)) throw;
  }
  co_return std::vector<Json>();
}

std::vector<kube::Selection> selections_for(const std::string& ns, const plan::Settings& settings) {
  op::Caches caches({ns}, [](const kube::WorkKey&, bool) {});
  caches.add_resource_feeds(settings);
  std::vector<kube::Selection> selections;
  for (const op::Caches::Feed& feed : caches.feeds()) {
    const std::string& kind = feed.selection.kind;
    if (model::find_kind(kind) != nullptr ||
        is_one_of(kind, {"Pod", "Service", "Job", "ConfigMap", "Gateway", "HTTPRoute"}))
      selections.push_back(feed.selection);
  }
  return selections;
}

}  // namespace

Task<plan::Settings> settings_of_operator(kube::Client& client, std::string ns) {
  const kube::Selection operators{"apps/v1", "Deployment", "",
                                  std::string(render::label::kPartOf) + "=heliostat"};
  const std::vector<Json> deployments = co_await list_if_there(client, operators, true);
  for (const JsonView deployment : deployments) {
    const JsonView container =
        deployment["spec"]["template"]["spec"]["containers"].item_with("name", "operator");
    StringMap flags;
    for (const std::string& word : container["args"].texts()) flags.insert(cut_at('=', word));
    const Strings watched = split(lookup(flags, "--watch-namespace"), ',');
    if (!container.exists() || (!watched.empty() && std::ranges::count(watched, ns) == 0)) continue;
    StringMap variables;
    for (const JsonView entry : container["env"].items())
      variables[entry["name"].text()] = entry["value"].text();
    op::Settings settings;
    op::apply_environment(variables, settings);
    op::apply_feature_gates(lookup(flags, "--feature-gates"), settings);
    op::apply_batch_scheduler(lookup(flags, "--batch-scheduler"), false, settings);
    if (flags.contains("--allowed-node-labels"))
      settings.planning.allowed_node_labels = flags.at("--allowed-node-labels");
    co_return settings.planning;
  }
  co_return plan::Settings();
}

Task<std::vector<Json>> watched_objects(kube::Client& client, std::string ns, plan::Settings settings) {
  const std::vector<kube::Selection> selections = selections_for(ns, settings);
  std::vector<Json> objects;
  for (const kube::Selection& selection : selections) {
    const bool may_be_hidden = selection.kind != "Pod" && selection.kind != model::kRayCluster;
    std::vector<Json> listed = co_await list_if_there(client, selection, may_be_hidden);
    std::ranges::move(listed, std::back_inserter(objects));
  }
  co_return objects;
}

std::string applier_of(JsonView live) {
  for (const JsonView write : live["metadata"]["managedFields"].items()) {
    if (write["operation"].text() == "Apply" && write["fieldsV1"]["f:spec"].exists())
      return write["manager"].text();
  }
  return "";
}

Task<Json> dry_run(kube::Client& client, Json live, Json manifest) {
  if (live.is_null()) co_return co_await client.try_create(std::move(manifest));
  const std::string applier = applier_of(live);
  net::Request request{.method = "PATCH",
                       .target = kube::object_path(ObjectRef::of(manifest)) + "?dryRun=All&fieldManager="};
  request.target += applier.empty() ? "kubectl-client-side-apply" : url_escape(applier) + "&force=true";
  request.headers.emplace_back(
      "Content-Type", applier.empty() ? "application/merge-patch+json" : "application/apply-patch+yaml");
  if (applier.empty()) manifest = apply_patch(last_applied_to(live), std::move(manifest));
  request.body = to_json_text(manifest);
  const net::Response response = co_await client.send(std::move(request));
  co_return kube::successful_reply(response);
}

Task<Json> dry_run_replacement(kube::Client& client, Json live, Json manifest) {
  const ObjectRef ref = ObjectRef::of(manifest);
  if (live.is_null()) throw Error("{} {} not found in namespace {}", ref.kind, ref.name, ref.ns);
  // As a patch, since an update would conflict with each write of the status.
  Json changes = apply_patch(editable_part(live), editable_part(replaced(live, manifest)));
  object_at(changes, {"metadata"}).erase("generation");
  co_return co_await client.call("PATCH", kube::object_path(ref) + "?dryRun=All", to_json_text(changes));
}

}  // namespace helio::preview
