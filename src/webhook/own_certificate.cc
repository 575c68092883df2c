#include "webhook/own_certificate.h"

#include <fmt/format.h>

#include "base/encoding.h"

namespace helio::webhook {
namespace {

Json new_secret(const ObjectRef& ref) {
  const net::Certificate made = net::self_signed_certificate({fmt::format("{}.{}.svc", ref.name, ref.ns)});
  return JsonObject{
      {"apiVersion", ref.api_version},
      {"kind", ref.kind},
      {"metadata", JsonObject{{"namespace", ref.ns}, {"name", ref.name}}},
      {"type", "kubernetes.io/tls"},
      {"data", JsonObject{{"tls.crt", to_base64(made.chain)}, {"tls.key", to_base64(made.key)}}}};
}

Task<> have_trusted(kube::Api& api, ObjectRef ref, std::string bundle) {
  const std::optional<Json> stored = co_await api.get(ref);
  if (!stored) co_return;
  JsonArray webhooks = JsonView(*stored)["webhooks"].items();
  for (Json& webhook : webhooks) value_at(webhook, {"clientConfig", "caBundle"}) = bundle;
  if (webhooks == JsonView(*stored)["webhooks"].items()) co_return;
  Json changes = JsonObject{{"webhooks", std::move(webhooks)}};
  value_at(changes, {"metadata", "resourceVersion"}) = ObjectMeta::of(*stored).resource_version;
  co_await api.patch(std::move(ref), std::move(changes));
}

}  // namespace

Task<net::Certificate> keep_own_certificate(kube::Api& api, std::string ns, std::string name) {
  const ObjectRef ref{"v1", "Secret", ns, name};
  std::optional<Json> secret = co_await api.get(ref);
  if (!secret) secret = co_await api.create(new_secret(ref));
  const JsonView data = JsonView(*secret)["data"];
  for (const char* kind : {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}) {
    const ObjectRef configuration{"admissionregistration.k8s.io/v1", kind, "", name};
    co_await have_trusted(api, configuration, data["tls.crt"].text());
  }
  co_return net::Certificate{from_base64(data["tls.crt"].text()).value_or(""),
                             from_base64(data["tls.key"].text()).value_or("")};
}

}  // namespace helio::webhook
