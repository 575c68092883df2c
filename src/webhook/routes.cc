#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "model/kinds.h"
#include "os/log.h"
#include "webhook/review.h"

namespace helio::webhook {
namespace {

constexpr std::string_view kKubeRayPrefix = "/validate-ray-io-v1-";

bool is_review_path(std::string_view path) {
  return path == "/mutate" || path == "/validate" ||
         std::ranges::any_of(model::all_kinds(), [&](const model::Kind* kind) {
           return kind->api_version == model::kRayApiVersion &&
                  path == std::string(kKubeRayPrefix) + to_lower(kind->name);
         });
}

bool belongs_on(std::string_view path, const std::string& kind) {
  if (path == "/mutate") return kind == "Pod";
  return model::find_kind(kind) != nullptr &&
         (path == "/validate" || path.substr(kKubeRayPrefix.size()) == to_lower(kind));
}

/// Extracts the request from an AdmissionReview, and sets `kind` on its object. Throws Error.
Json request_in(const std::string& body, std::string_view path) {
  const Json review = parse_untrusted_json(body);
  Json request = JsonView(review)["request"].json();
  if (!request.is_object()) throw Error("this is not an AdmissionReview with a request");
  const std::string kind =
      JsonView(request)["kind"]["kind"].text_or(JsonView(request)["object"]["kind"].text());
  if (!belongs_on(path, kind)) throw Error("{} does not review objects of kind {:?}", path, kind);
  if (JsonView(request)["object"].exists()) value_at(request, {"object", "kind"}) = kind;
  return request;
}

net::Response reply(JsonView request, const Verdict& verdict) {
  JsonObject response{{"uid", request["uid"].text()}, {"allowed", verdict.denial.empty()}};
  if (!verdict.denial.empty()) response["status"] = JsonObject{{"code", 403}, {"message", verdict.denial}};
  if (!verdict.warnings.empty()) response["warnings"] = to_json(verdict.warnings);
  if (!verdict.patch.empty()) {
    response["patchType"] = "JSONPatch";
    response["patch"] = to_base64(to_json_text(verdict.patch));
  }
  const JsonObject review{
      {"apiVersion", "admission.k8s.io/v1"}, {"kind", "AdmissionReview"}, {"response", response}};
  return {.status = 200, .headers = {{"Content-Type", "application/json"}}, .body = to_json_text(review)};
}

}  // namespace

Task<net::Response> answer(net::Request request, const ListPods& list_pods) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  // Answer 200 on any other path, as probes that were written for Google's webhook expect.
  if (!is_review_path(path)) co_return net::Response{.status = 200, .body = "kuberay-tpu-webhook"};
  Json asked;
  try {
    asked = request_in(request.body, path);
  } catch (const Error& error) {
    co_return net::Response{.status = 400, .body = error.what()};
  }
  const JsonView view = asked;
  Verdict verdict;
  if (path == "/mutate" && view["operation"].text_or("CREATE") == "CREATE") {
    verdict = co_await mutate(asked, list_pods);
  } else if (path != "/mutate" && view["object"].exists()) {
    verdict = validate(view, path == "/validate" ? Rules::kTpu : Rules::kTpuAndNames);
  }
  log::write(verdict.denial.empty() ? log::Level::kDebug : log::Level::kWarning,
             verdict.denial.empty() ? "Allowed" : "Denied",
             {{"path", path},
              {"namespace", view["namespace"].text()},
              {"name", view["name"].text()},
              {"cause", verdict.denial}});
  co_return reply(view, verdict);
}

}  // namespace helio::webhook
