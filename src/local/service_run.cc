#include "local/service_run.h"

#include <algorithm>

#include "layout/ports.h"
#include "model/service_status.h"
#include "os/output.h"

namespace helio::local {
namespace {

constexpr Duration kCheckWhileDeploying = 500ms;
constexpr Duration kCheckWhileServing = 3s;

/// All nodes share this machine, so one proxy serves for them, and only on loopback.
Json local_config(Json config, uint16_t port) {
  value_at(config, {"proxy_location"}) = "HeadOnly";
  value_at(config, {"http_options", "host"}) = "127.0.0.1";
  value_at(config, {"http_options", "port"}) = port;
  return config;
}

Task<> deploy(const PreparedService& service, ray::DashboardClient& dashboard, uint16_t port) {
  for (const ray::Package& package : service.packages)
    co_await dashboard.upload(package.name, package.content);
  try {
    co_await dashboard.deploy(to_json_text(local_config(service.config, port)));
  } catch (const ray::RequestRefused& refusal) {
    throw Error("Ray refused serveConfigV2: {}", refusal.what());
  }
}

std::string addresses(const PreparedService& service, uint16_t port) {
  std::string lines;
  for (const JsonView application : JsonView(service.config)["applications"].items()) {
    const bool has_no_route =
        application.members().contains("route_prefix") && !application["route_prefix"].exists();
    if (!has_no_route)
      lines += fmt::format("http://127.0.0.1:{}{}\n", port, application["route_prefix"].text_or("/"));
  }
  return lines;
}

/// Nothing if the dashboard does not answer, which stops no request from being served.
Task<std::optional<model::Applications>> ask(ray::DashboardClient& dashboard) {
  try {
    const Json details = co_await dashboard.serve_details();
    co_return model::applications_in(details);
  } catch (const Error&) {
    co_return std::nullopt;
  }
}

void report_changes(const model::Applications& applications, StringMap& reported, Cluster& cluster,
                    const Console& console) {
  for (const auto& [name, application] : applications) {
    const std::string text = model::describe(name, application);
    if (application.state.status == "DEPLOY_FAILED")
      throw Error("{}\nRay's logs are in {}", text, cluster.keep_logs().string());
    if (std::exchange(reported[name], text) != text) console.note("The " + text);
  }
}

}  // namespace

Task<> serve(const PreparedService& service, Cluster& cluster, const Console& console) {
  const int64_t preferred =
      JsonView(service.config)["http_options"]["port"].integer().value_or(layout::kServePort);
  const uint16_t port = cluster.claim_port(static_cast<uint16_t>(preferred));
  co_await deploy(service, cluster.dashboard(), port);
  StringMap reported;
  for (bool is_serving = false;;) {
    const std::optional<model::Applications> applications = co_await ask(cluster.dashboard());
    if (applications) report_changes(*applications, reported, cluster, console);
    if (!is_serving && applications && model::all_run(*applications)) {
      is_serving = true;
      console.note("Serving at the addresses below. Ctrl-C stops it.");
      std::string lines = addresses(service, port);
      co_await os::drain_to(console.output, lines);
    }
    co_await os::sleep_for(is_serving ? kCheckWhileServing : kCheckWhileDeploying);
  }
}

}  // namespace helio::local
