#include "console/auth/viewer.h"

#include "model/kinds.h"
#include "remote/objects.h"
#include "remote/provenance.h"

namespace helio::console {

Right Right::to(std::string verb, std::string_view kind) {
  return {std::move(verb), cut_at('/', remote::all_of_kind(kind, "").api_version).first,
          to_lower(kind) + "s"};
}

Rights rights_to_forward() {
  return {{"get", "", "pods", "portforward"}, {"create", "", "pods", "portforward"}};
}

Rights rights_to_submit_code() {
  Rights rights = {Right::to("create", model::kRayJob), Right::to("get", model::kRayJob)};
  for (const char* verb : {"get", "list", "create", "delete"}) rights.push_back({verb, "", "secrets"});
  return rights;
}

Task<std::string> Viewer::name() {
  if (name_.empty() && client_) name_ = co_await remote::name_in_kubernetes(*client_);
  co_return client_ ? name_ : lookup(setup_.environment, "USER");
}

kube::Client& Viewer::client() {
  if (!client_) throw Error("this console shows the runs on this machine, and has no Kubernetes");
  return *client_;
}

Task<bool> Viewer::ask(Right right, std::string ns) {
  const std::pair question(right, ns);
  if (const std::optional<bool> known = rights_.get(question)) co_return *known;
  Json review = JsonObject{{"apiVersion", "authorization.k8s.io/v1"}, {"kind", "SelfSubjectAccessReview"}};
  value_at(review, {"spec", "resourceAttributes"}) = JsonObject{{"namespace", ns},
                                                                {"verb", right.verb},
                                                                {"group", right.group},
                                                                {"resource", right.resource},
                                                                {"subresource", right.subresource}};
  const os::Semaphore::Permit permit = co_await reviews_.acquire();
  const Json answer = co_await client().create(std::move(review));
  co_return rights_.put(question, JsonView(answer)["status"]["allowed"].is_true(), kRightsLife);
}

Task<bool> Viewer::may(Right right, std::string ns) {
  if (!client_) co_return false;
  const bool may_everywhere = co_await ask(right, "");
  if (may_everywhere || ns.empty()) co_return may_everywhere;
  co_return co_await ask(std::move(right), std::move(ns));
}

Task<> Viewer::add_if_may(Right right, std::string ns, std::set<std::string>& allowed) {
  const bool is_allowed = co_await ask(std::move(right), ns);
  if (is_allowed) allowed.insert(std::move(ns));
}

Task<bool> Viewer::may_all(Rights rights, std::string ns) {
  for (const Right& right : rights) {
    const bool is_allowed = co_await may(right, ns);
    if (!is_allowed) co_return false;
  }
  co_return true;
}

Task<std::set<std::string>> Viewer::where_may(Right right, Strings namespaces) {
  std::set<std::string> allowed;
  const bool may_everywhere = co_await may(right, "");
  if (may_everywhere) allowed.insert(namespaces.begin(), namespaces.end());
  if (may_everywhere || !client_) co_return allowed;
  std::vector<Task<>> questions;
  questions.reserve(namespaces.size());
  for (std::string& ns : namespaces) questions.push_back(add_if_may(right, std::move(ns), allowed));
  co_await os::all(std::move(questions));
  co_return allowed;
}

Task<Histories> Viewer::histories(std::string ns) {
  if (const std::optional<Histories> known = histories_.get(ns)) co_return *known;
  Histories opened;
  try {
    opened.catalogs = co_await setup_.open_history(*this, ns);
  } catch (const Error& error) {
    opened.trouble = error.what();
  }
  co_return histories_.put(ns, opened, opened.trouble.empty() ? 2 * kRightsLife : 10s);
}

}  // namespace helio::console
