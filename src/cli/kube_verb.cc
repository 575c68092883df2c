#include "cli/kube_verb.h"

#include <set>

#include "kube/auth/kubeconfig.h"
#include "model/kinds.h"
#include "ray/dashboard_client.h"
#include "remote/objects.h"
#include "remote/templates.h"

namespace helio::cli {
namespace {

/// The time limit for shell completion, during which the user's prompt is frozen.
constexpr Duration kTimeToComplete = 3s;
constexpr const char* kAddCrds = "helio crds | kubectl apply --server-side -f -";

Task<> list_into(kube::Client& client, kube::Selection selection, std::vector<Json>& objects) {
  objects = co_await client.list(std::move(selection));
}

kube::Selection selection_of(std::string_view kind, const std::string& ns) {
  if (kind == "Namespace") return {"v1", "Namespace"};
  if (kind == "ConfigMap") return remote::all_templates(ns);
  return kind == "Pod" ? kube::outlines_of(remote::ray_pods(ns, "")) : remote::all_of_kind(kind, ns);
}

}  // namespace

void KubeVerb::declare(Flags& flags) {
  flags_ = &flags;
  declare_own(flags);
  kube_flags_.declare(flags);
}

int KubeVerb::run(const StringMap& environment) {
  environment_ = environment;
  try {
    return os::block_on(perform());
  } catch (const remote::NotFound&) {
    require_ray_kinds();
    throw;
  } catch (const ray::NoAccess&) {
    require_ray_kinds();
    throw;
  } catch (const kube::ApiError& error) {
    if (!error.is_not_found()) throw;
    require_ray_kinds();
    if (contains(error.what(), "page not found") ||
        contains(error.what(), "could not find the requested resource"))
      throw Error("the Kubernetes cluster lacks the CRD of this kind; add it with: {}", kAddCrds);
    throw;
  }
}

void KubeVerb::require_ray_kinds() {
  bool has_them = true;
  try {
    if (client_) has_them = os::block_on(client_->serves(std::string(model::kRayApiVersion)));
  } catch (const Error&) {
    return;
  }
  if (!has_them)
    throw Error(
        "the Kubernetes cluster at {} has no Ray CRDs, so neither Heliostat nor KubeRay is installed there; "
        "check your context, or see helio install --help",
        access().server.authority());
}

const kube::Access& KubeVerb::access() {
  if (!credentials_) credentials_ = std::make_shared<kube::Credentials>(kube_flags_.access(environment_));
  return credentials_->access();
}

kube::Client& KubeVerb::client() {
  access();
  return client_ ? *client_ : client_.emplace(credentials_, std::nullopt);
}

bool KubeVerb::has_kubeconfig() try {
  access();
  return true;
} catch (const UsageError&) {
  throw;
} catch (const kube::BadKubeconfig&) {
  throw;
} catch (const Error&) {
  return false;
}

std::string KubeVerb::ns_if_configured() {
  if (has_kubeconfig()) return ns();
  return kube_flags_.given_namespace().empty() ? "default" : kube_flags_.given_namespace();
}

std::string KubeVerb::ns_for(const std::string& written) {
  const std::string& given = kube_flags_.given_namespace();
  if (!written.empty() && !given.empty() && written != given)
    throw Error("the file is for the namespace {}, but --namespace is {}", written, given);
  return written.empty() ? ns_if_configured() : written;
}

std::optional<Strings> KubeVerb::complete(const std::string& flag, const std::string& typed,
                                          const StringMap& environment) {
  environment_ = environment;
  if (flag == "--namespace") return names_of("Namespace");
  if (flag == "--ray-cluster" || flag == "--cluster-name") return names_of(model::kRayCluster);
  if (flag == "--head-template" || flag == "--worker-template") return template_names();
  return suggest(flag, typed);
}

std::optional<Strings> KubeVerb::suggest(const std::string& flag, const std::string& typed) {
  return flag.empty() && flags_->has_argument("REF") ? std::optional(references(typed)) : std::nullopt;
}

std::vector<Json> KubeVerb::list_briefly(kube::Selection selection) {
  std::vector<Json> objects;
  os::block_on(os::race(list_into(client(), std::move(selection), objects), os::sleep_for(kTimeToComplete)));
  return objects;
}

Strings KubeVerb::names_of(std::string_view kind) {
  Strings names;
  for (const Json& object : list_briefly(selection_of(kind, ns())))
    names.push_back(ObjectRef::of(object).name);
  return names;
}

Strings KubeVerb::group_names(const std::string& cluster_name) {
  std::set<std::string> names;
  for (const Json& cluster : list_briefly(selection_of(model::kRayCluster, ns()))) {
    if (!cluster_name.empty() && ObjectRef::of(cluster).name != cluster_name) continue;
    for (const JsonView group : JsonView(cluster)["spec"]["workerGroupSpecs"].items())
      names.insert(group["groupName"].text());
  }
  return {names.begin(), names.end()};
}

Strings KubeVerb::references(const std::string& typed) {
  Strings found = contains(typed, "/") ? Strings() : names_of(model::kRayCluster);
  for (const std::string_view kind : {model::kRayCluster, model::kRayJob, model::kRayService}) {
    const std::string prefix = to_lower(kind) + "/";
    const bool is_wanted =
        typed.starts_with(prefix) || (kind != model::kRayCluster && prefix.starts_with(typed));
    for (const std::string& name : is_wanted ? names_of(kind) : Strings()) found.push_back(prefix + name);
  }
  return found;
}

}  // namespace helio::cli
