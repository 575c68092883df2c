#include "webhook/server.h"

#include <csignal>

#include "kube/client.h"
#include "net/http_server.h"
#include "os/event_loop.h"
#include "os/files.h"
#include "os/log.h"
#include "os/signals.h"
#include "webhook/own_certificate.h"
#include "webhook/review.h"

namespace helio::webhook {
namespace {

constexpr Duration kFilePeriod = 1s;
constexpr Duration kSecretPeriod = 10s;
/// How long to keep serving after SIGTERM, until the API server learns that this Pod is terminating.
constexpr Duration kTimeToLeaveTheService = 3s;

class Server {
 public:
  explicit Server(Settings settings) : settings_(std::move(settings)) {}

  Task<> run() {
    co_await load_first_certificate();
    log::info("Serving admission reviews", {{"port", std::to_string(http_.port())}});
    os::TaskGroup tasks;
    tasks.spawn(http_.run());
    if (!settings_.fixed_certificate) tasks.spawn(follow_certificate());
    co_await tasks.run(until_stopped());
  }

 private:
  kube::Client& client() {
    if (!client_) {
      const kube::Access access = settings_.find_access();
      own_namespace_ = access.ns;
      client_ = std::make_unique<kube::Client>(std::make_shared<kube::Credentials>(access), std::nullopt);
    }
    return *client_;
  }

  Task<> load_certificate() {
    net::Certificate certificate;
    if (settings_.fixed_certificate) {
      certificate = *settings_.fixed_certificate;
    } else if (settings_.self_signed_name.empty()) {
      certificate = {os::read_file(settings_.certificate_file), os::read_file(settings_.key_file)};
    } else {
      kube::Client& api = client();
      certificate = co_await keep_own_certificate(api, own_namespace_, settings_.self_signed_name);
    }
    if (certificate == certificate_) co_return;
    http_.use_certificate(certificate);
    certificate_ = std::move(certificate);
    log::info("Loaded the certificate");
  }

  /// Retries on conflicts: replicas that start together race to create the Secret and update the CA bundles.
  Task<> load_first_certificate() {
    while (!certificate_) {
      try {
        co_await load_certificate();
      } catch (const kube::ApiError& error) {
        if (!error.is_conflict()) throw;
      }
    }
  }

  Task<> follow_certificate() {
    for (std::string last_error;;) {
      co_await os::sleep_for(settings_.self_signed_name.empty() ? kFilePeriod : kSecretPeriod);
      try {
        co_await load_certificate();
        last_error.clear();
      } catch (const Error& error) {
        // The certificate and key files may not match in the middle of a renewal.
        if (std::exchange(last_error, error.what()) != error.what())
          log::warn("Keeping the last certificate", {{"error", last_error}});
      }
    }
  }

  Task<> until_stopped() {
    co_await signals_.wait();
    if (signals_.last() == SIGTERM) co_await os::sleep_for(kTimeToLeaveTheService);
  }

  Settings settings_;
  os::Signals signals_{SIGTERM, SIGINT};
  std::unique_ptr<kube::Client> client_;
  std::string own_namespace_;
  std::optional<net::Certificate> certificate_;
  ListPods list_pods_{[this](kube::Selection selection) { return client().list(std::move(selection)); }};
  net::HttpServer http_{settings_.address,
                        [this](net::Request request) { return answer(std::move(request), list_pods_); }};
};

}  // namespace

Task<> run_webhook(Settings settings) {
  Server server(std::move(settings));
  co_await server.run();
}

}  // namespace helio::webhook
