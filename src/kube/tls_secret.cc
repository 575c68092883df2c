#include "kube/tls_secret.h"

#include "base/encoding.h"

namespace helio::kube {

Task<net::Certificate> read_tls_secret(Api& api, std::string ns, std::string name) {
  const ObjectRef ref{"v1", "Secret", std::move(ns), std::move(name)};
  const std::optional<Json> secret = co_await api.get(ref);
  if (!secret) throw Error("there is no Secret {}", ref.name);
  const JsonView data = JsonView(*secret)["data"];
  co_return net::Certificate{from_base64(data["tls.crt"].text()).value_or(""),
                             from_base64(data["tls.key"].text()).value_or("")};
}

Task<net::TlsOptions> client_of_authority(Api& api, std::string ns, std::string name) {
  const net::Certificate authority = co_await read_tls_secret(api, std::move(ns), std::move(name));
  const net::Certificate own = net::certificate_from(authority, "heliostat");
  // Each node's certificate has this name, which also holds at the end of a forwarded port.
  co_return net::TlsOptions{
      .authorities = authority.chain, .certificate = own.chain, .key = own.key, .server_name = "localhost"};
}

}  // namespace helio::kube
