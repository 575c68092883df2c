#include <exception>

#include "cli/flags/flags.h"
#include "cli/terminal.h"
#include "os/event_loop.h"
#include "os/log.h"
#include "os/system.h"
#include "server/openapi.h"
#include "server/server.h"

namespace helio::cli {
namespace {

class ApiServer {
 public:
  int run(Strings words) {
    Flags flags(
        program_name(),
        "Serve Ray's clusters, jobs and services over gRPC and REST, in place of KubeRay's API server",
        "Each request needs a Kubernetes bearer token, and can do what that identity may do.\n\nExamples:\n"
        "  helio-apiserver --tls-cert-file tls.crt --tls-private-key-file tls.key");
    declare(flags);
    if (const std::optional<std::string> help = flags.parse(std::move(words))) {
      print_result(*help);
    } else if (prints_version_) {
      print_result("helio-apiserver " HELIO_VERSION "\n");
    } else if (prints_openapi_) {
      print_result(server::openapi_document());
    } else {
      serve();
    }
    return 0;
  }

 private:
  void declare(Flags& flags) {
    flags.option("--httpPortFlag", settings_.http_address, "ADDR",
                 "The address for REST, the v2 proxy, health checks and metrics");
    flags.option("--rpcPortFlag", settings_.grpc_address, "ADDR", "The address for gRPC");
    flags.option("--tls-cert-file", settings_.certificate_file, "FILE",
                 "The TLS certificate for both ports; it is read again whenever it changes");
    flags.option("--tls-private-key-file", settings_.key_file, "FILE", "The private key for --tls-cert-file");
    flags.toggle("--allow-anonymous", settings_.allows_anonymous,
                 "Serve requests that have no token, with the server's own permissions");
    flags.option("--kubeconfig", kubeconfig_, "FILE",
                 "The kubeconfig; by default KUBECONFIG, the Pod's service account, or ~/.kube/config");
    flags.option("--grpc_timeout", timeout_, "DURATION", "The time limit for each v1 call");
    flags.toggle("--enable-api-server-v2", settings_.serves_v2,
                 "Serve the v2 proxy; give =false to turn it off");
    flags.option("--cors-allow-origin", settings_.allowed_origin, "ORIGIN",
                 "Let web pages from this origin call the server");
    flags.option("--localSwaggerPath", settings_.swagger_folder, "FOLDER",
                 "Serve this folder as /swagger/, in place of the built-in description");
    flags.option("--logFilePath", log_file_, "FILE", "Also write the log to this file");
    flags.option("-v,--v", verbosity_, "Verbosity; above 0, every call is logged");
    flags.toggle("--openapi", prints_openapi_, "Print the OpenAPI document");
    flags.toggle("--version", prints_version_, "Print the version");
    flags.ignored_toggle("--collectMetricsFlag");
  }

  void serve() {
    settings_.call_timeout = parse_duration(timeout_).value_or(0s);
    if (settings_.call_timeout == 0s)
      throw UsageError("--grpc_timeout: {:?} is not a duration above 0, such as 60s", timeout_);
    if (settings_.certificate_file.empty() != settings_.key_file.empty())
      throw UsageError("--tls-cert-file and --tls-private-key-file need each other");
    settings_.access = kube::find_access({.kubeconfig = kubeconfig_}, os::environment());
    log::configure({.level = verbosity_ > 0 ? log::Level::kDebug : log::Level::kInfo, .file = log_file_});
    os::raise_descriptor_limit();
    os::block_on(server::run_server(settings_));
  }

  server::Settings settings_;
  std::string kubeconfig_;
  std::string timeout_ = "60s";
  std::string log_file_;
  int64_t verbosity_ = 0;
  bool prints_openapi_ = false;
  bool prints_version_ = false;
};

}  // namespace
}  // namespace helio::cli

int main(int argc, char** argv) {
  try {
    helio::cli::set_program_name("helio-apiserver");
    return helio::cli::ApiServer().run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    helio::cli::print_error(error.what());
    return dynamic_cast<const helio::cli::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
