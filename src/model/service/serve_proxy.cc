#include "model/service/serve_proxy.h"

#include <algorithm>
#include <array>

#include "base/document.h"
#include "base/encoding.h"
#include "model/annotations.h"

namespace helio::model {
namespace {

constexpr std::array<std::string_view, 3> kLocations = {"EveryNode", "HeadOnly", "Disabled"};
constexpr int64_t kDefaultGrpcPort = 9000;

ServeProxy::Location location_named(JsonView name) {
  const auto* found = std::ranges::find(kLocations, name.text());
  return static_cast<ServeProxy::Location>(found == kLocations.end() ? 0 : found - kLocations.begin());
}

/// Serve takes a number in quotes too.
std::optional<int64_t> port_in(JsonView value) {
  const std::optional<int64_t> port = value.integer() ? value.integer() : parse_integer(value.text());
  return port > 0 && port <= UINT16_MAX ? port : std::nullopt;
}

std::string hash_of_other_options(JsonView config) {
  Strings options;
  for (const std::string section : {"http_options", "grpc_options"}) {
    for (const auto& option : config[section].members()) {
      const Json& value = option.value();
      const bool is_default = value.is_null() || value == "" || value == JsonArray() || value == "0.0.0.0";
      if (option.key() != "port" && !is_default)
        options.push_back(section + "." + std::string(option.key()) + "=" + to_json_text(value));
    }
  }
  std::ranges::sort(options);
  return options.empty() ? "" : to_hex(Sha1().add(join(options, "\n")).digest().substr(0, 4));
}

}  // namespace

ServeProxy ServeProxy::in_config(const std::string& serve_config) {
  const Json json = parsed_or_null(parse_yaml_field, serve_config);
  const JsonView config = json;
  ServeProxy proxy;
  proxy.location = location_named(config["proxy_location"]);
  proxy.port = port_in(config["http_options"]["port"]);
  if (!config["grpc_options"]["grpc_servicer_functions"].items().empty())
    proxy.grpc_port = port_in(config["grpc_options"]["port"]).value_or(kDefaultGrpcPort);
  proxy.uses_tls = !config["http_options"]["ssl_certfile"].text().empty();
  proxy.options_hash = hash_of_other_options(config);
  return proxy;
}

ServeProxy ServeProxy::in_annotations(const StringMap& annotations) {
  if (!annotations.contains(annotation::kServeProxy)) return {};
  const Json json = parsed_or_null(parse_yaml_field, lookup(annotations, annotation::kServeProxy));
  const JsonView stored = json;
  return {location_named(stored["location"]), port_in(stored["port"]), port_in(stored["grpcPort"]),
          stored["tls"].is_true(), stored["options"].text()};
}

std::string ServeProxy::to_annotation() const {
  JsonObject json{{"location", kLocations.at(static_cast<size_t>(location))}};
  if (port) json["port"] = *port;
  if (grpc_port) json["grpcPort"] = *grpc_port;
  if (uses_tls) json["tls"] = true;
  if (!options_hash.empty()) json["options"] = options_hash;
  return to_json_text(json);
}

bool ServeProxy::behaves_like(const ServeProxy& other) const {
  return location == other.location && grpc_port == other.grpc_port && options_hash == other.options_hash &&
         port.value_or(kDefaultServePort) == other.port.value_or(kDefaultServePort);
}

}  // namespace helio::model
