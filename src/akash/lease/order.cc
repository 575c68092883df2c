#include "akash/lease/order.h"

#include <algorithm>
#include <cmath>

#include "akash/export/parts.h"
#include "akash/lease/money.h"
#include "akash/ray_services.h"
#include "base/encoding.h"
#include "base/error.h"
#include "embedded/gateway_py.h"
#include "layout/ports.h"

namespace helio::akash {
namespace {

constexpr const char* kHidden = "***";
/// Ray and the user's code do not inherit the gateway's variables.
constexpr std::string_view kStartGateway =
    "(while true; do python3 -Ic \"$HELIO_GATEWAY_PROGRAM\"; sleep 1; done) &\n"
    "unset \"${!HELIO_GATEWAY_@}\"\n";

Json public_port_entry(int64_t port) {
  return JsonObject{{"port", port}, {"to", JsonArray(1, JsonObject{{"global", true}})}};
}

double amount_of(const Service& service) {
  return parse_real(service.price["amount"].as_written()).value_or(0);
}

}  // namespace

Order::Order(Json exported, const OrderChoices& choices) : sdl_(std::move(exported)) {
  find_ports();
  add_gateway(choices.public_port);
  if (choices.max_price) set_ceiling(*choices.max_price);
  std::string values;
  for (const Service& service : deployed_services({sdl_})) {
    for (const auto& variable : service.environment()) values += variable.second + "\n";
  }
  std::ranges::copy_if(choices.secret_values, std::back_inserter(secrets_), [&](const std::string& secret) {
    return !secret.empty() && contains(values, as_literal(secret));
  });
}

void Order::find_ports() {
  for (const Service& service : deployed_services({sdl_})) {
    const RayStart start = RayStart::in(Script::of(service.words()).text).value_or(RayStart());
    ports_.agents[service.name] = start.number("dashboard-agent-listen-port", layout::kAgentPort);
    ports_.nodes += service.count;
    for (const Port& port : service.ports()) {
      // An export makes only the head's dashboard public.
      if (port.is_public) std::tie(ports_.head, ports_.dashboard) = std::pair(service.name, port.number);
    }
  }
}

void Order::add_gateway(int64_t public_port) {
  if (public_port == ports_.dashboard) throw Error("--public: port {} is Ray's dashboard", public_port);
  Json& head = value_at(sdl_, {"services", ports_.head});
  JsonArray exposed;
  for (const Json& entry : array_at(head, {"expose"})) {
    if (!JsonView(entry)["to"][0]["global"].is_true()) exposed.push_back(entry);
  }
  exposed.push_back(public_port_entry(kGatewayPort));
  if (public_port != 0) value_at(exposed.emplace_back(public_port_entry(public_port)), {"as"}) = 80;
  value_at(head, {"expose"}) = std::move(exposed);
  Json& script = array_at(head, {"args"}).at(0);
  script = std::string(kStartGateway) + JsonView(script).text();
}

/// A provider compares its bid with the sum of the replicas' prices, so only that sum matters.
void Order::set_ceiling(double hourly_dollars) {
  constexpr double kSteps = 1e6;
  const double factor = hourly_dollars / ceiling();
  const Json before = sdl_;
  for (const Service& service : deployed_services({before})) {
    const double amount = std::max(std::floor(amount_of(service) * factor * kSteps), 1.0) / kSteps;
    value_at(sdl_, {"profiles", "placement", service.placement, "pricing", service.name, "amount"}) =
        fmt::format("{:.6f}", amount);
  }
}

double Order::ceiling() const {
  double amount = 0;
  for (const Service& service : deployed_services({sdl_}))
    amount += amount_of(service) * static_cast<double>(service.count);
  return dollars_an_hour(amount);
}

int64_t Order::gpus() const {
  int64_t count = 0;
  for (const Service& service : deployed_services({sdl_})) count += service.gpus() * service.count;
  return count;
}

Json Order::sdl(const GatewayKeys& keys) const {
  Json whole = sdl_;
  const StringMap variables = {{"PROGRAM", std::string(embedded::gateway_py)},
                               {"PORT", std::to_string(kGatewayPort)},
                               {"CERTIFICATE", keys.certificate},
                               {"KEY", keys.key},
                               {"CLIENT", keys.client_certificate},
                               {"SECRETS", to_base64(to_json_text(to_json(secrets_)))}};
  for (const auto& [name, value] : variables)
    array_at(whole, {"services", ports_.head, "env"})
        .emplace_back(fmt::format("HELIO_GATEWAY_{}={}", name, value));
  return whole;
}

Json Order::shown_sdl() const {
  Json shown = sdl({kHidden, kHidden, kHidden});
  for (auto& service : object_at(shown, {"services"})) {
    for (Json& entry : array_at(service.value(), {"env"})) {
      const auto [name, value] = cut_at('=', JsonView(entry).text());
      const auto is_in_value = [&text = value](const std::string& secret) {
        // A short secret may be part of any text by chance.
        return text == as_literal(secret) || (secret.size() >= 8 && contains(text, as_literal(secret)));
      };
      if (is_one_of(name, {"RAY_AUTH_TOKEN", "HELIO_GATEWAY_SECRETS"}) ||
          std::ranges::any_of(secrets_, is_in_value))
        entry = name + "=" + kHidden;
    }
    if (JsonView(service.value())["credentials"].exists())
      value_at(service.value(), {"credentials", "password"}) = kHidden;
  }
  return shown;
}

Strings read_gateway_secrets(std::string_view body) {
  return JsonView(parse_json(from_base64(body).value_or(""))).texts();
}

}  // namespace helio::akash
