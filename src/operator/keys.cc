#include "operator/keys.h"

#include <future>

#include "base/encoding.h"
#include "kube/tls_secret.h"
#include "os/event_loop.h"

namespace helio::op {
namespace {

/// On the event loop, finding the primes would hold up every other cluster, and the renewal of the lease.
Task<net::Certificate> authority_from_thread(std::string common_name) {
  std::future<net::Certificate> made =
      std::async(std::launch::async, net::certificate_authority, std::move(common_name));
  while (made.wait_for(0s) != std::future_status::ready) co_await os::sleep_for(10ms);
  co_return made.get();
}

}  // namespace

Task<Json> with_generated_key(kube::Api& api, Json secret, plan::KeyRequest request) {
  net::Certificate authority;
  net::Certificate own;
  if (request.authority_secret.empty()) {
    own = authority = co_await authority_from_thread(request.common_name);
  } else {
    authority = co_await kube::read_tls_secret(api, ObjectRef::of(secret).ns, request.authority_secret);
    own = net::certificate_from(authority, request.common_name);
  }
  value_at(secret, {"data"}) = JsonObject{{"ca.crt", to_base64(authority.chain)},
                                          {"tls.crt", to_base64(own.chain)},
                                          {"tls.key", to_base64(own.key)}};
  co_return secret;
}

}  // namespace helio::op
