#include "server/server.h"

#include <csignal>

#include "net/http_server.h"
#include "os/event_loop.h"
#include "os/log.h"
#include "os/signals.h"
#include "server/grpc_server.h"
#include "server/site.h"

namespace helio::server {
namespace {

constexpr Duration kCertificatePeriod = 1s;
/// How long to keep serving after SIGTERM, until the Service stops sending callers to this Pod.
constexpr Duration kTimeToLeaveTheService = 3s;
constexpr Duration kTimeToFinish = 20s;

class Server {
 public:
  explicit Server(Settings settings) : settings_(std::move(settings)) {}

  Task<> run() {
    os::TaskGroup tasks;
    if (settings_.certificate_file.empty()) {
      if (!settings_.allows_anonymous)
        log::warn("There is no TLS, so callers' tokens cross the network in the clear");
    } else {
      load_certificate();
      tasks.spawn(follow_certificate());
    }
    if (settings_.allows_anonymous)
      log::warn("Anyone who can connect has the server's own rights, and can run code in the cluster");
    log::info("Serving", {{"http", std::to_string(http_.port())}, {"grpc", std::to_string(front_.port())}});
    tasks.spawn(http_.run());
    tasks.spawn(front_.run());
    tasks.spawn(grpc_.run());
    co_await tasks.run(until_stopped());
  }

 private:
  void load_certificate() {
    net::Certificate certificate{os::read_file(settings_.certificate_file),
                                 os::read_file(settings_.key_file)};
    if (certificate == certificate_) return;
    http_.use_certificate(certificate);
    front_.use_certificate(certificate);
    certificate_ = std::move(certificate);
    log::info("Loaded the certificate");
  }

  Task<> follow_certificate() {
    for (std::string last_error;;) {
      co_await os::sleep_for(kCertificatePeriod);
      try {
        load_certificate();
        last_error.clear();
      } catch (const Error& error) {
        if (std::exchange(last_error, error.what()) != error.what())
          log::warn("Keeping the last certificate", {{"error", last_error}});
      }
    }
  }

  Task<> until_stopped() {
    co_await signals_.wait();
    // A second signal stops the server at once.
    co_await os::race(finish(), signals_.wait());
  }

  Task<> finish() {
    if (signals_.last() == SIGTERM) co_await os::sleep_for(kTimeToLeaveTheService);
    http_.close();
    front_.close();
    grpc_.close(kTimeToFinish);
    log::info("Finishing the calls that are under way");
    const Instant deadline = os::monotonic_now() + kTimeToFinish;
    while (site_.requests_under_way() + front_.connections() > 0 && os::monotonic_now() < deadline)
      co_await os::sleep_for(20ms);
  }

  Settings settings_;
  os::Signals signals_{SIGTERM, SIGINT};
  std::optional<net::Certificate> certificate_;
  Exposition metrics_;
  Callers callers_{settings_.access, settings_.allows_anonymous};
  Dispatcher dispatcher_{callers_, settings_.call_timeout, metrics_};
  Site site_{settings_, callers_, dispatcher_, metrics_};
  net::HttpServer http_{settings_.http_address,
                        net::HttpServer::StreamHandler(
                            [this](net::ServerRequest& incoming) { return site_.answer(incoming); })};
  GrpcServer grpc_{dispatcher_};
  net::HttpServer front_{settings_.grpc_address, [this](int descriptor) { grpc_.adopt(descriptor); }};
};

}  // namespace

Task<> run_server(Settings settings) {
  Server server(std::move(settings));
  co_await server.run();
}

}  // namespace helio::server
