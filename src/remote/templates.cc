#include "remote/templates.h"

#include "model/name_rules.h"
#include "remote/objects.h"

namespace helio::remote {
namespace {

Task<Json> fetch_config_map(kube::Client& client, ObjectRef ref) {
  if (!model::is_dns_subdomain(ref.name))
    throw NotFound("{:?} cannot be the name of a compute template", ref.name);
  std::optional<Json> stored = co_await client.get(ref);
  if (!stored || !model::ComputeTemplate::is_in(*stored))
    throw NotFound("compute template {} not found in namespace {}", ref.name, ref.ns);
  co_return std::move(*stored);
}

}  // namespace

ObjectRef template_ref(std::string ns, std::string name) {
  return {"v1", "ConfigMap", std::move(ns), std::move(name)};
}

kube::Selection all_templates(std::string ns) {
  return {"v1", "ConfigMap", std::move(ns), model::kComputeTemplateSelector};
}

Task<model::ComputeTemplate> fetch_template(kube::Client& client, ObjectRef ref) {
  const Json stored = co_await fetch_config_map(client, std::move(ref));
  co_return model::ComputeTemplate::from(stored);
}

Task<> remove_template(kube::Client& client, ObjectRef ref) {
  const Json stored = co_await fetch_config_map(client, std::move(ref));
  co_await client.remove(ObjectRef::of(stored), "");
}

Task<model::ComputeTemplate> TemplateCache::get(std::string name) {
  if (!known_.contains(name)) {
    model::ComputeTemplate fetched = co_await fetch_template(client_, template_ref(ns_, name));
    known_.emplace(name, std::move(fetched));
  }
  co_return known_.at(name);
}

}  // namespace helio::remote
