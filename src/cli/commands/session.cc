#include "remote/session.h"

#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "model/kinds.h"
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
            .examples = {"helio session demo", "helio session rayservice/chat"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("REF", reference_, kReferenceHelp);
    flags.ignored_toggle("-v,--verbose");
  }

  Task<int> perform() override {
    const ObjectRef ref = remote::parse_reference(reference_, ns(), model::kRayCluster);
    remote::Head head(client(), ref);
    const model::RayCluster cluster = co_await head.cluster();
    remote::Session session(head, console);
    const auto forward = [&](const char* what, Port port) {
      print_result_line(fmt::format("{}: {}://localhost:{}", what, port == Port::kClient ? "ray" : "http",
                                    session.forward(port)));
    };
    print_result_line("Forwarding ports to service " + render::head_service_name(cluster));
    forward("Ray Dashboard", Port::kDashboard);
    if (ref.kind == model::kRayCluster) forward("Ray Interactive Client", Port::kClient);
    if (ref.kind == model::kRayService) forward("Ray Serve", Port::kServe);
    const render::Auth auth = co_await head.auth();
    if (const std::string advice = remote::advice_for_clients(auth, cluster); !advice.empty())
      print_note(advice);
    co_await session.run();
    co_return 0;
  }

  std::string reference_;
};

}  // namespace

void add_session(Verbs& verbs) { verbs.push_back(std::make_unique<Session>()); }

}  // namespace helio::cli
