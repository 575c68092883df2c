#include "run/lease/gateway.h"

#include <algorithm>

#include "layout/ports.h"
#include "net/certificate.h"
#include "net/proxy_rules.h"
#include "os/output.h"
#include "run/service.h"

namespace helio::run::lease {
namespace {

constexpr Duration kTimeForSurvey = 10s;

/// `label` tells the gateway where the connection goes.
net::Endpoint through_gateway(const Entry& entry, const std::string& label, const StringMap& environment) {
  const Access& access = entry.access;
  if (access.gateway.empty() || access.gateway_certificate.empty())
    throw Error("the provider has not said where the head of {} is", entry.name);
  const net::Url url = net::Url::parse(access.gateway, "https");
  return {url,
          {access.gateway_certificate, access.certificate, access.key, label + "." + akash::kGatewayDomain},
          net::proxy_from_environment(url, environment)};
}

std::string label_for(int64_t port, const std::string& ip = "127.0.0.1") {
  return fmt::format("{}-{}", replace_all(ip, ".", "-"), port);
}

ray::Dashboard ray_server_at(const Entry& entry, const std::string& label, const StringMap& environment) {
  return {std::make_shared<net::HttpClient>(through_gateway(entry, label, environment)),
          {},
          std::make_shared<std::string>(entry.access.token)};
}

/// A Pod's name starts with that of its service.
int64_t agent_port_of(const std::string& pod, const akash::RayPorts& ports) {
  int64_t found = layout::kAgentPort;
  // The names are sorted, so the longest match comes last.
  for (const auto& [service, port] : ports.agents) {
    if (pod.starts_with(service + "-")) found = port;
  }
  return found;
}

}  // namespace

akash::GatewayKeys make_gateway_keys(Access& access) {
  const net::Certificate gateway = net::self_signed_certificate({std::string("*.") + akash::kGatewayDomain});
  const net::Certificate own = net::self_signed_certificate({"client.invalid"}, net::CertificateUse::kClient);
  access.gateway_certificate = gateway.chain;
  access.certificate = own.chain;
  access.key = own.key;
  return {gateway.chain, gateway.key, own.chain};
}

std::string gateway_address_in(JsonView status, const std::string& head) {
  for (const JsonView forwarded : status["forwarded_ports"][head].items()) {
    const std::string host = forwarded["host"].text();
    const int64_t port = forwarded["externalPort"].integer().value_or(0);
    if (forwarded["port"].integer() == akash::kGatewayPort && !host.empty() &&
        is_alphanumeric_or(".-", host) && port > 0 && port <= UINT16_MAX)
      return fmt::format("{}:{}", host, port);
  }
  return "";
}

ray::Dashboard dashboard_of(const Entry& entry, const StringMap& environment) {
  return ray_server_at(entry, label_for(entry.ports.dashboard), environment);
}

Task<RemoteCluster> survey(Entry entry, const StringMap& environment) {
  ray::DashboardClient dashboard = dashboard_of(entry, environment).client(kTimeForSurvey);
  const Json summary = co_await dashboard.get("/nodes?view=summary");
  RemoteCluster cluster{entry.id};
  for (const JsonView node : JsonView(summary)["data"]["summary"].items()) {
    const JsonView raylet = node["raylet"];
    const std::string name = raylet["nodeManagerHostname"].text();
    const std::string ip = raylet["nodeManagerAddress"].text();
    if (raylet["state"].text() != "ALIVE" || name.empty() || !is_alphanumeric_or(".-", name + ip)) continue;
    cluster.nodes.push_back(
        {name, ip, raylet["isHeadNode"].is_true(),
         ray_server_at(entry, label_for(agent_port_of(name, entry.ports), ip), environment)});
  }
  net::HttpClient gateway(through_gateway(entry, "secrets", environment));
  const net::Request request{.target = "/", .timeout = kTimeForSurvey};
  const net::Response secrets = co_await gateway.send(request);
  cluster.secret_values = akash::read_gateway_secrets(secrets.body);
  co_return cluster;
}

Forwarding::Forwarding(Account& account, const Entry& entry)
    : account_(account),
      entry_(entry),
      dashboard_(layout::kDashboardPort,
                 through_gateway(entry, label_for(entry.ports.dashboard), account.context.environment)) {
  if (entry.serve_port != 0)
    serve_.emplace(static_cast<uint16_t>(entry.serve_port),
                   through_gateway(entry, label_for(entry.serve_port), account.context.environment));
}

Task<> Forwarding::run() {
  Task<> serving = serve_ ? serve_->run() : os::forever();
  return os::race(dashboard_.run(), std::move(serving));
}

Task<> Forwarding::print_ways_in(std::string ending) {
  const os::Console& console = account_.context.console;
  const std::string url = fmt::format("http://127.0.0.1:{}", dashboard_.port());
  const os::Path token_file = account_.ledger.token_file(entry_.name);
  const bool has_token = !entry_.access.token.empty();
  if (has_token) os::write_private_file(token_file, entry_.access.token);
  console.note(fmt::format("The dashboard is at {}{}", url,
                           has_token ? ", and its token in " + token_file.string() : ""));
  if (serve_) {
    const std::string base = fmt::format("http://127.0.0.1:{}", serve_->port());
    console.note("Serving at the addresses below. " + ending);
    co_return co_await print_addresses(base, entry_.routes, console);
  }
  console.note("To submit jobs from another shell, run the lines below. " + ending);
  std::string lines = fmt::format("export RAY_API_SERVER_ADDRESS={}\n", url);
  lines += has_token ? fmt::format("export RAY_AUTH_MODE=token RAY_AUTH_TOKEN_PATH={}\n",
                                   shell_quote(token_file.string()))
                     : "export RAY_AUTH_MODE=disabled\n";
  co_await os::drain_to(console.output, lines);
}

}  // namespace helio::run::lease
