#include "server/proxy/proxy.h"

#include "os/event_loop.h"
#include "server/convert/labels.h"
#include "server/failure.h"
#include "server/limits.h"

namespace helio::server {
namespace {

constexpr Duration kTimeForHead = 60s;
constexpr Duration kTimeForUpload = 30min;
constexpr Duration kTimeForStream = 24h;

Task<> expect_ray_service(kube::Client& client, const ProxyRoute& route) {
  const ObjectRef ref{"v1", "Service", route.ns, route.service};
  const std::optional<Json> service = co_await client.get(ref);
  if (!service || JsonView(*service)["metadata"]["labels"][kApplicationLabel].text() != kApplication) {
    throw net::Unacceptable(404, fmt::format("namespace {} has no Service {} with the label {}={}", route.ns,
                                             route.service, kApplicationLabel, kApplication));
  }
}

Task<> give_up_after(Duration limit) {
  co_await os::sleep_for(limit);
  throw net::Unacceptable(504, fmt::format("there was no reply within {} s", limit / 1s));
}

class ProxiedRequest {
 public:
  ProxiedRequest(net::ServerRequest& incoming, const ProxyRoute& route, const Callers& callers)
      : incoming_(incoming), route_(route), callers_(callers) {}

  Task<> run() {
    if (!route_.may_name_templates) upload_ = incoming_.upload();
    const Duration limit = upload_ ? kTimeForUpload : kTimeForHead;
    co_await os::race(ask(), give_up_after(limit));
    const net::Response head = head_for_caller(reply_.head(), callers_.authority());
    co_await incoming_.relay(head, reply_);
  }

 private:
  Task<> ask() {
    const net::Request& original = incoming_.request();
    const std::string token = bearer_token(net::header_value(original.headers, "Authorization"));
    kube::Client client = callers_.client_for(token);
    net::Request request{.method = original.method,
                         .target = route_.target.text(),
                         .headers = headers_for_kubernetes(original.headers, token.empty()),
                         .timeout = kTimeForStream,
                         .max_reply_bytes = SIZE_MAX};
    if (route_.kind == ProxyRoute::Kind::kService) co_await expect_ray_service(client, route_);
    if (route_.may_name_templates) {
      if (!token.empty()) co_await authenticate(client);
      request.body = co_await incoming_.read_body(kMaxRequestBytes);
      co_await expand_templates(client, route_.ns, request);
    }
    co_await send(client, request);
  }

  Task<> send(kube::Client& client, const net::Request& request) {
    const net::Upload* upload = upload_ ? &*upload_ : nullptr;
    // Retry only plain GETs: any other request may have taken effect, whatever the reply.
    const bool may_repeat = request.method == "GET" && upload == nullptr;
    for (int retries = 0;; ++retries) {
      std::optional<Duration> delay = 0s;
      try {
        reply_ = co_await client.pass_on(request, upload);
        delay = delay_before_retry(reply_.head(), retries);
      } catch (const net::NetworkError& error) {
        if (!may_repeat || retries > 0 || error.kind() != net::NetworkError::Kind::kBroken) throw;
      }
      if (!may_repeat || !delay) co_return;
      co_await os::sleep_for(*delay);
    }
  }

  net::ServerRequest& incoming_;
  const ProxyRoute& route_;
  const Callers& callers_;
  std::optional<net::Upload> upload_;
  net::ResponseStream reply_;
};

int status_of(const Error& error) {
  if (const auto* refusal = dynamic_cast<const net::Unacceptable*>(&error)) return refusal->status();
  if (const auto* refusal = dynamic_cast<const kube::ApiError*>(&error)) return refusal->code();
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return http_status(failure->code());
  return 502;
}

}  // namespace

Task<> pass_on(net::ServerRequest& incoming, const ProxyRoute& route, const Callers& callers) {
  try {
    ProxiedRequest passage(incoming, route, callers);
    co_await passage.run();
  } catch (const Error& error) {
    const int status = status_of(error);
    if (status == 401) incoming.add_header("WWW-Authenticate", "Bearer");
    throw net::Unacceptable(status, Failure::from(error).what());
  }
}

}  // namespace helio::server
