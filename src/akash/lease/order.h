#pragma once

#include <map>

#include "akash/sdl/sdl.h"

namespace helio::akash {

/// The head's only public port, where gateway.py listens.
inline constexpr int64_t kGatewayPort = 8643;
inline constexpr const char* kGatewayDomain = "lease.invalid";

/// What the user has chosen, beyond what an export takes.
struct OrderChoices {
  std::optional<double> max_price = {};  ///< In dollars an hour, for the whole cluster.
  int64_t public_port = 0;               ///< A port of the head for the provider's HTTP ingress, or 0.
  Strings secret_values = {};
};

/// In PEM.
struct GatewayKeys {
  std::string certificate;
  std::string key;
  std::string client_certificate;
};

/// Where Ray listens inside a lease.
struct RayPorts {
  std::string head;  ///< The head's service.
  int64_t dashboard = 0;
  std::map<std::string, int64_t> agents = {};  ///< By service.
  int64_t nodes = 0;
};

/// An exported SDL, made fit for a lease that `helio` runs: the dashboard is private, behind a gateway.
class Order {
 public:
  /// Throws Error.
  Order(Json exported, const OrderChoices& choices);

  /// The SDL of one deployment. Each has keys of its own, so its hash tells it from all others.
  [[nodiscard]] Json sdl(const GatewayKeys& keys) const;
  /// The same without any secret.
  [[nodiscard]] Json shown_sdl() const;

  /// The highest bid that the SDL allows, in dollars an hour.
  [[nodiscard]] double ceiling() const;
  [[nodiscard]] int64_t gpus() const;
  [[nodiscard]] const RayPorts& ports() const { return ports_; }
  /// The secret values that are in the SDL.
  [[nodiscard]] const Strings& secrets() const { return secrets_; }

 private:
  void find_ports();
  void add_gateway(int64_t public_port);
  void set_ceiling(double hourly_dollars);

  Json sdl_;
  RayPorts ports_;
  Strings secrets_;
};

/// The secret values in the gateway's answer under the name "secrets". Throws Error.
Strings read_gateway_secrets(std::string_view body);

}  // namespace helio::akash
