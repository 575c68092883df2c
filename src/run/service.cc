#include "run/service.h"

#include "layout/ports.h"
#include "os/event_loop.h"
#include "os/output.h"

namespace helio::run {
namespace {

constexpr Duration kCheckWhileDeploying = 500ms;
constexpr Duration kCheckWhileServing = 3s;

Task<> deploy(const PreparedService& service, ray::DashboardClient& dashboard) {
  for (const ray::Package& package : service.packages) co_await dashboard.upload(package);
  try {
    co_await dashboard.deploy(to_json_text(service.config));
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

/// Returns nullopt if the dashboard does not answer. Serve keeps serving without it.
Task<std::optional<model::Applications>> ask(ray::DashboardClient& dashboard) {
  try {
    const Json details = co_await dashboard.serve_details();
    co_return model::applications_in(details);
  } catch (const Error&) {
    co_return std::nullopt;
  }
}

void report_changes(const model::Applications& applications, StringMap& reported,
                    const os::Console& console) {
  for (const auto& [name, application] : applications) {
    const std::string text = model::describe(name, application);
    if (application.state.status == "DEPLOY_FAILED") throw DeployFailed(text);
    if (std::exchange(reported[name], text) != text) console.note("The " + text);
  }
}

}  // namespace

uint16_t PreparedService::port() const {
  return static_cast<uint16_t>(
      JsonView(config)["http_options"]["port"].integer().value_or(layout::kServePort));
}

Task<> serve(const PreparedService& service, ray::DashboardClient& dashboard, uint16_t local_port,
             const os::Console& console) {
  co_await deploy(service, dashboard);
  StringMap reported;
  for (bool is_serving = false;;) {
    const std::optional<model::Applications> applications = co_await ask(dashboard);
    if (applications) report_changes(*applications, reported, console);
    if (!is_serving && applications && model::all_run(*applications)) {
      is_serving = true;
      console.note("Serving at the addresses below. Ctrl-C stops it.");
      std::string lines = addresses(service, local_port);
      co_await os::drain_to(console.output, lines);
    }
    co_await os::sleep_for(is_serving ? kCheckWhileServing : kCheckWhileDeploying);
  }
}

}  // namespace helio::run
