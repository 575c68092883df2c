#include "server/methods/jobs_api.h"

#include "base/formats/json_limits.h"
#include "kube/wire.h"
#include "os/event_loop.h"
#include "ray/dashboard_client.h"
#include "remote/head.h"
#include "remote/objects.h"
#include "render/names.h"
#include "render/network/services.h"
#include "server/convert/objects.h"

namespace helio::server {
namespace {

constexpr size_t kMaxReplyBytes = size_t{64} << 20U;
constexpr int kRetriesWithoutEndpoints = 20;

/// A cluster can be ready just before its Service has endpoints. Such a request never reached Ray.
bool lacks_endpoints(const net::Response& response) {
  return response.status == 503 && contains(response.body, "no endpoints available");
}

/// Avoids `Client::send`, which would retry on a Retry-After that may come from Ray, not the API server.
Task<net::Response> send_once(kube::Client& client, const net::Request& request) {
  net::ResponseStream reply = co_await client.pass_on(request, nullptr);
  co_return co_await reply.read_all();
}

Code code_of_rays(const net::Response& response) {
  if (response.status == 404) return Code::kNotFound;
  if (contains(response.body, "already exists")) return Code::kAlreadyExists;
  if (contains(response.body, "non-terminal state")) return Code::kFailedPrecondition;
  if (ray::is_refusal(response)) return Code::kInvalidArgument;
  return Code::kUnavailable;
}

void expect_success(const net::Response& response) try {
  // A JSON error is from the API server, which did not forward the request. Ray's errors are plain text.
  if (!response.ok() && contains(net::header_value(response.headers, "Content-Type"), "json"))
    kube::successful_reply(response);
  ray::expect_success(response);
} catch (const kube::ApiError& error) {
  if (!error.is_not_found()) throw;
  throw Failure(Code::kUnavailable, error.what());
} catch (const ray::TokenRefused& error) {
  throw Failure(Code::kPermissionDenied,
                fmt::format("{}; give the cluster's token in the header X-Ray-Authorization: Bearer TOKEN",
                            error.what()));
} catch (const Error& error) {
  throw Failure(code_of_rays(response), error.what());
}

Task<std::string> token_for(Call& call, const model::RayCluster& cluster) {
  if (!call.ray_token.empty()) co_return call.ray_token;
  const render::Auth auth(cluster, {});
  try {
    co_return co_await remote::stored_token(call.client, cluster.meta.ref.ns, auth);
  } catch (const remote::NotFound& error) {
    // KubeRay creates no token Secret unless the spec asks for token authentication.
    if (!cluster.spec.auth.token) co_return "";
    throw Failure(Code::kFailedPrecondition, error.what());
  } catch (const kube::ApiError& error) {
    // The cluster may need no token, so try without one. If it does need one, Ray will say so.
    if (error.code() == 403 && !cluster.spec.auth.token) co_return "";
    throw;
  }
}

}  // namespace

Task<JobsApi> JobsApi::of(Call& call, std::string ns, std::string cluster_name) {
  check_namespace(ns);
  check_name(cluster_name, FieldPath() / "clustername");
  const Json object = co_await fetch_object(call, remote::ray_ref(model::kRayCluster, ns, cluster_name));
  if (JsonView(object)["status"]["state"].text() != "ready")
    throw Failure(Code::kFailedPrecondition, fmt::format("RayCluster {} is not ready", cluster_name));
  const model::RayCluster cluster = model::RayCluster::from(object);
  const std::string token = co_await token_for(call, cluster);
  const std::string service = kube::object_path({"v1", "Service", ns, render::head_service_name(cluster)});
  co_return JobsApi(
      call.client, fmt::format("{}:{}/proxy/api/jobs/", service, render::dashboard_service_port(cluster, {})),
      token);
}

Task<Json> JobsApi::send(std::string method, std::string tail, std::string body) {
  // The timeout is effectively off: the Dispatcher enforces the call's own deadline.
  net::Request request{.method = std::move(method),
                       .target = prefix_ + tail,
                       .body = std::move(body),
                       .timeout = 24h,
                       .max_reply_bytes = kMaxReplyBytes};
  if (!request.body.empty()) request.headers.emplace_back("Content-Type", "application/json");
  if (!token_.empty()) request.headers.emplace_back("X-Ray-Authorization", "Bearer " + printable(token_));
  net::Response response = co_await send_once(*client_, request);
  for (int retries = 0; retries < kRetriesWithoutEndpoints && lacks_endpoints(response); ++retries) {
    co_await os::sleep_for(250ms);
    response = co_await send_once(*client_, request);
  }
  expect_success(response);
  co_return parse_untrusted_json(response.body);
}

}  // namespace helio::server
