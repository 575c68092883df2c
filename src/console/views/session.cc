#include "console/views/views.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "remote/templates.h"

namespace helio::console {
namespace {

/// None if the kind is not installed, or the viewer may not list it.
Task<Strings> names_of(kube::Client& client, kube::Selection selection) {
  Strings names;
  try {
    const std::vector<Json> objects = co_await client.list(std::move(selection));
    for (const Json& object : objects) names.push_back(ObjectRef::of(object).name);
  } catch (const kube::ApiError& error) {
    if (!error.is_not_found() && error.code() != 403) throw;
  }
  co_return names;
}

Task<std::set<std::string>> where_may_submit(Call& call) {
  Strings namespaces(1, call.chosen_namespace());
  if (namespaces.front().empty()) namespaces = co_await known_namespaces(call.site);
  const Right right = Right::to("create", model::kRayJob);
  co_return co_await call.viewer->where_may(right, namespaces);
}

}  // namespace

Task<Json> show_session(Call& call) {
  const Setup& setup = call.site.setup;
  std::string user;
  try {
    user = co_await call.viewer->name();
  } catch (const Error&) {
    // The page still opens, and says what is wrong with Kubernetes.
    user = lookup(setup.environment, "USER");
  }
  std::string context = setup.access ? setup.access->context : "This machine";
  if (setup.is_shared) context.clear();
  co_return JsonObject{{"user", user},
                       {"context", context},
                       {"namespace", setup.access && !setup.is_shared ? setup.access->ns : "default"},
                       {"isLocal", !setup.access},
                       {"isShared", setup.is_shared}};
}

Task<Json> list_namespaces(Call& call) {
  const Strings known = co_await known_namespaces(call.site);
  std::set<std::string> allowed;
  for (const std::string_view kind : {model::kRayJob, model::kRayCluster}) {
    Strings rest = known;
    std::erase_if(rest, [&](const std::string& ns) { return allowed.contains(ns); });
    const Right right = Right::to("list", kind);
    allowed.merge(co_await call.viewer->where_may(right, rest));
  }
  const Right listing{"list", "", "namespaces"};
  bool is_complete = call.site.setup.is_shared;
  if (!is_complete) is_complete = co_await call.viewer->may(listing, "");
  co_return JsonObject{{"items", texts_json(allowed)}, {"isComplete", is_complete}};
}

Task<Json> show_rights(Call& call) {
  const std::set<std::string> allowed = co_await where_may_submit(call);
  co_return JsonObject{{"maySubmit", !allowed.empty()}};
}

Task<Json> show_offer(Call& call) {
  const std::string ns = checked_namespace(call.chosen_namespace());
  const bool may_submit = co_await call.viewer->may_all(rights_to_submit_code(), ns);
  const Strings templates = co_await names_of(call.viewer->client(), remote::all_templates(ns));
  const Strings pools =
      co_await names_of(call.viewer->client(), remote::all_of_kind(model::kRayClusterPool, ns));
  co_return JsonObject{
      {"maySubmit", may_submit}, {"templates", to_json(templates)}, {"pools", to_json(pools)}};
}

}  // namespace helio::console
