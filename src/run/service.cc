#include "run/service.h"

#include "layout/ports.h"
#include "os/event_loop.h"
#include "os/output.h"
#include "run/job.h"

namespace helio::run {
namespace {

constexpr Duration kCheckWhileDeploying = 500ms;
constexpr Duration kCheckWhileServing = 3s;

Task<> deploy(const PreparedService& service, ray::DashboardClient& dashboard, const os::Console& console) {
  co_await upload(service.packages, dashboard, console);
  try {
    co_await dashboard.deploy(to_json_text(service.config));
  } catch (const ray::RequestRefused& refusal) {
    throw Error("Ray refused serveConfigV2: {}", refusal.what());
  }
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

void report_changes(const model::Applications& applications, bool reloads, StringMap& reported,
                    const os::Console& console) {
  for (const auto& [name, application] : applications) {
    const std::string text = model::describe(name, application);
    if (application.state.status == "DEPLOY_FAILED" && !reloads) throw DeployFailed(text);
    if (std::exchange(reported[name], text) != text) console.note("The " + text);
  }
}

/// Deploys the applications again if their files have changed. A mistake in them only waits for the next
/// edit.
Task<bool> redeploy_if_changed(PreparedService& service, ray::DashboardClient& dashboard,
                               const os::Console& console) {
  try {
    std::optional<PreparedService> changed = service.reload();
    if (!changed) co_return false;
    console.note("The code has changed; deploying it");
    // The proxy is running, so its options stay as they are.
    value_at(service.config, {"applications"}) = JsonView(changed->config)["applications"].json();
    service.packages = std::move(changed->packages);
    co_await deploy(service, dashboard, console);
    co_return true;
  } catch (const Error& error) {
    console.note(fmt::format("The change is not deployed: {}", error.what()));
    co_return false;
  }
}

}  // namespace

uint16_t PreparedService::port() const {
  return static_cast<uint16_t>(
      JsonView(config)["http_options"]["port"].integer().value_or(layout::kServePort));
}

Strings routes_of(const PreparedService& service) {
  Strings routes;
  for (const JsonView application : JsonView(service.config)["applications"].items()) {
    const bool has_no_route =
        application.members().contains("route_prefix") && !application["route_prefix"].exists();
    if (!has_no_route) routes.push_back(application["route_prefix"].text_or("/"));
  }
  return routes;
}

Task<> print_addresses(std::string base, Strings routes, const os::Console& console) {
  std::string lines;
  for (const std::string& route : routes) lines += printable(base + route) + "\n";
  co_await os::drain_to(console.output, lines);
}

Task<> serve(PreparedService service, ray::DashboardClient& dashboard, const os::Console& console,
             std::function<Task<>()> when_serving) {
  co_await deploy(service, dashboard, console);
  StringMap reported;
  for (bool is_serving = false;;) {
    if (service.reload) {
      const bool is_new = co_await redeploy_if_changed(service, dashboard, console);
      if (is_new) reported.clear();
    }
    const std::optional<model::Applications> applications = co_await ask(dashboard);
    if (applications) report_changes(*applications, service.reload != nullptr, reported, console);
    if (!is_serving && applications && model::all_run(*applications)) {
      is_serving = true;
      co_await when_serving();
    }
    co_await os::sleep_for(is_serving && !service.reload ? kCheckWhileServing : kCheckWhileDeploying);
  }
}

Task<> serve(PreparedService service, ray::DashboardClient& dashboard, uint16_t local_port,
             const os::Console& console) {
  const auto announce = [routes = routes_of(service), local_port, &console] {
    console.note("Serving at the addresses below. Ctrl-C stops it.");
    return print_addresses(fmt::format("http://127.0.0.1:{}", local_port), routes, console);
  };
  return serve(std::move(service), dashboard, console, announce);
}

}  // namespace helio::run
