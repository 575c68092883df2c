#include "render/pod/tls.h"

#include <algorithm>

#include <fmt/format.h>

#include "embedded/certify_py.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/object.h"
#include "render/pod/container.h"

namespace helio::render {
namespace {

constexpr const char* kSourcesVolume = "heliostat-tls-sources";
constexpr const char* kSourcesFolder = "/var/run/heliostat-tls";
constexpr const char* kHeadSecretPrefix = "ray-head-secret-";
constexpr const char* kWorkerSecretPrefix = "ray-worker-secret-";

/// Shows a Secret's certificate and key as `stem`.crt and `stem`.key.
Json projection(const std::string& secret, const std::string& stem) {
  Json source;
  value_at(source, {"secret", "name"}) = secret;
  for (const std::string ending : {".crt", ".key"})
    array_at(source, {"secret", "items"})
        .emplace_back(JsonObject{{"key", "tls" + ending}, {"path", stem + ending}});
  return source;
}

}  // namespace

TlsSource tls_source_of(JsonView pod_spec) {
  if (pod_spec["volumes"].item_with("name", kSourcesVolume).exists()) return TlsSource::kOwnCertificate;
  const std::string secret =
      pod_spec["volumes"].item_with("name", model::kTlsVolume)["secret"]["secretName"].text();
  return secret.starts_with(kHeadSecretPrefix) || secret.starts_with(kWorkerSecretPrefix)
             ? TlsSource::kCertManager
             : TlsSource::kNone;
}

bool uses_tls(const model::RayCluster& cluster, JsonView head_auth) {
  return head_auth.exists() ? head_auth["tls"].is_true() : cluster.spec.uses_tls();
}

std::string authority_secret_name(const model::RayCluster& cluster) {
  constexpr size_t kUidLength = 8;
  return fmt::format("{}-ca-secret-{:x<{}}", cluster.meta.ref.name,
                     cluster.meta.ref.uid.substr(0, kUidLength), kUidLength);
}

std::string authority_common_name(const model::RayCluster& cluster) {
  return "ray-ca-" + cluster.meta.ref.name;
}

std::vector<Json> tls_secrets(const model::RayCluster& cluster) {
  const std::string& name = cluster.meta.ref.name;
  std::vector<Json> secrets;
  for (const std::string& secret :
       {authority_secret_name(cluster), kHeadSecretPrefix + name, kWorkerSecretPrefix + name}) {
    secrets.push_back(owned_object("v1", "Secret", secret, {{label::kCluster, name}}, cluster.meta));
    value_at(secrets.back(), {"type"}) = "kubernetes.io/tls";
  }
  // After a hand-back to KubeRay, cert-manager keeps an authority that looks like the one it would have made.
  set_annotations(secrets.front(), {{"cert-manager.io/certificate-name", "ray-ca-certificate-" + name},
                                    {"cert-manager.io/issuer-name", "ray-selfsigned-issuer-" + name},
                                    {"cert-manager.io/issuer-kind", "Issuer"},
                                    {"cert-manager.io/issuer-group", "cert-manager.io"}});
  return secrets;
}

void add_certification(const model::RayCluster& cluster, const model::GroupSpec& group,
                       const Settings& settings, Json& container, Json& pod_spec) {
  Json sources = JsonObject{{"name", kSourcesVolume}};
  value_at(sources, {"projected", "sources"}) = JsonArray{
      projection(authority_secret_name(cluster), "ca"),
      projection((group.is_head ? kHeadSecretPrefix : kWorkerSecretPrefix) + cluster.meta.ref.name, "tls")};
  add_volume(pod_spec, sources.get_object());
  add_volume(pod_spec, {{"name", model::kTlsVolume}, {"emptyDir", JsonObject{{"medium", "Memory"}}}});
  // Only this container sees the authority's key.
  mount(container, kSourcesVolume, kSourcesFolder);
  mount(container, model::kTlsVolume, model::kTlsFolder);
  add_variables(container, {{"HELIO_TLS_SOURCES", kSourcesFolder}, {"HELIO_TLS_FOLDER", model::kTlsFolder}});
  Json addresses = JsonObject{{"name", "HELIO_POD_IPS"}};
  value_at(addresses, {"valueFrom", "fieldRef", "fieldPath"}) = "status.podIPs";
  default_env(container, addresses.get_object());

  prepend_to_script(container,
                    escape_expansion(R"sh("$(command -v python || echo python3)" -Sc "$0" "$@" || exit)sh"));
  JsonArray& args = array_at(container, {"args"});
  args.emplace_back(escape_expansion(embedded::certify_py));
  args.emplace_back("localhost");
  if (!group.is_head) return;
  // The wildcards cover the Services that a RayJob or a RayService puts in front of this head.
  const std::string& ns = cluster.meta.ref.ns;
  for (const std::string& name :
       {head_service_name(cluster), head_service_host(cluster, settings), fmt::format("*.{}.svc", ns),
        fmt::format("*.{}.svc.{}", ns, settings.cluster_domain)})
    args.emplace_back(name);
}

void add_tls_settings(Json& container) {
  const std::string folder = model::kTlsFolder;
  if (!mount(container, model::kTlsVolume, folder)) return;
  value_at(array_at(container, {"volumeMounts"}).back(), {"readOnly"}) = true;
  add_variables(container, {{"RAY_USE_TLS", "1", true},
                            {"RAY_TLS_SERVER_CERT", folder + "/tls.crt", true},
                            {"RAY_TLS_SERVER_KEY", folder + "/tls.key", true},
                            {"RAY_TLS_CA_CERT", folder + "/ca.crt", true}});
}

}  // namespace helio::render
