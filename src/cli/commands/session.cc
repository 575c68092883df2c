#include "remote/session.h"

#include "cli/browser.h"
#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "model/kinds.h"
#include "remote/dashboard_login.h"
#include "remote/objects.h"
#include "render/names.h"

namespace helio::cli {
namespace {

using Port = remote::Head::Port;

class Session final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "session",
            .summary = "Forward local ports to a cluster's dashboard, and to Ray Client or Serve",
            .footer =
                "It runs until Ctrl-C, and reconnects when the head is replaced or the service is upgraded.\n"
                "If a local port is in use, it takes a free one.",
            .examples = {"helio session demo --open", "helio session rayservice/chat"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("REF", reference_, kReferenceHelp);
    flags.toggle("--open", opens_, "Open the dashboard in your browser, already logged in");
    flags.ignored_toggle("-v,--verbose");
  }

  Task<int> perform() override {
    const ObjectRef ref = remote::parse_reference(reference_, ns(), model::kRayCluster);
    remote::Head head(client(), ref);
    const model::RayCluster cluster = co_await head.cluster();
    remote::Session session(head, console);
    const auto forward = [&](const char* what, Port port) {
      const uint16_t local = session.forward(port);
      print_result_line(
          fmt::format("{}: {}://localhost:{}", what, port == Port::kClient ? "ray" : "http", local));
      return local;
    };
    print_result_line("Forwarding ports to service " + render::head_service_name(cluster));
    const uint16_t dashboard_port = forward("Ray Dashboard", Port::kDashboard);
    if (ref.kind == model::kRayCluster) forward("Ray Interactive Client", Port::kClient);
    if (ref.kind == model::kRayService) forward("Ray Serve", Port::kServe);
    const render::Auth auth = co_await head.auth();
    if (const std::string advice = remote::advice_for_clients(auth, cluster); !advice.empty())
      print_note(advice);
    if (!opens_) co_await session.run();
    const std::string token = co_await head.token(environment());
    remote::DashboardLogin login(dashboard_port, token);
    co_await os::both(os::both(session.run(), login.run()), open_link(login.link()));
    co_return 0;
  }

  Task<> open_link(std::string link) {
    print_note("Opening " + link);
    const bool has_browser = co_await open_browser(link, environment());
    if (!has_browser) print_note("No browser was found, so open that link yourself. It logs in once");
  }

  std::string reference_;
  bool opens_ = false;
};

}  // namespace

void add_session(Verbs& verbs) { verbs.push_back(std::make_unique<Session>()); }

}  // namespace helio::cli
