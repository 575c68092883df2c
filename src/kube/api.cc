#include "kube/api.h"

#include "net/http.h"

namespace helio::kube {

ApiError ApiError::from(JsonView status, int http_status) {
  return {static_cast<int>(status["code"].integer().value_or(http_status)),
          status["message"].text_or(fmt::format("the API server answered {}", http_status)),
          status["details"]["causes"].item_with("reason", "ResourceVersionTooLarge").exists()};
}

Task<Json> Api::create_for_metadata(const Json& object) {
  const Json stored = co_await create(object);
  co_return JsonView(stored)["metadata"].json();
}

bool may_have_succeeded(const Error& error) {
  if (const auto* refusal = dynamic_cast<const ApiError*>(&error)) return refusal->code() >= 500;
  const auto* network = dynamic_cast<const net::NetworkError*>(&error);
  return network == nullptr || network->kind() != net::NetworkError::Kind::kNotSent;
}

bool lingers(JsonView object) {
  const JsonView metadata = object["metadata"];
  return !metadata["finalizers"].items().empty() || metadata["deletionGracePeriodSeconds"].integer() > 0;
}

}  // namespace helio::kube
