#include <csignal>

#include "cli/browser.h"
#include "cli/kube_verb.h"
#include "console/auth/viewer.h"
#include "console/console.h"
#include "console/web_files.h"
#include "history/local.h"
#include "os/log.h"
#include "os/signals.h"
#include "os/system.h"
#include "remote/history/client.h"

namespace helio::cli {
namespace {

class Ui final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "ui",
            .summary = "Open the web console on this machine, with your own kubeconfig",
            .footer =
                "It runs until Ctrl-C, and needs nothing installed in the cluster. Without a kubeconfig it "
                "shows the\n"
                "runs on this machine. Only a browser that has the key in the printed address is admitted.",
            .examples = {"helio ui", "helio ui --port 8090 --no-browser", "helio ui --on local"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.option("--port", port_, "The port on 127.0.0.1; by default any free one");
    flags.toggle("--no-browser", opens_no_browser_, "Only print the address");
    flags.choice("--on", target_, {"kubernetes", "local"}, "Whose runs to show; local means this machine's");
  }

  /// Opened anew now and then, which closes the runs of commands that were killed.
  Task<console::Catalogs> open_local_history(console::Viewer& /*viewer*/, std::string /*ns*/) {
    const std::shared_ptr<history::LocalHistory> local = co_await history::LocalHistory::open(environment());
    co_return console::Catalogs(1, std::shared_ptr<history::Catalog>(local, &local->archive()));
  }

  Task<console::Catalogs> open_recorders(console::Viewer& viewer, std::string where) {
    std::vector<std::unique_ptr<remote::History>> found;
    const std::function<void(std::string_view)> ignore = [](std::string_view) {};
    if (where.empty()) found = co_await remote::History::all(viewer.client(), ns(), ignore);
    if (!where.empty()) found.push_back(co_await remote::History::of_namespace(viewer.client(), where));
    co_return console::Catalogs(std::make_move_iterator(found.begin()), std::make_move_iterator(found.end()));
  }

  console::Setup setup() {
    console::Setup chosen{.address = fmt::format("127.0.0.1:{}", port_),
                          .environment = environment(),
                          .scratch = std::filesystem::temp_directory_path()};
    if (target_.empty() && !has_kubeconfig()) {
      print_note("There is no kubeconfig, so the console shows the runs on this machine");
      target_ = "local";
    }
    chosen.open_history =
        std::bind_front(target_ == "local" ? &Ui::open_local_history : &Ui::open_recorders, this);
    if (target_ == "local") return chosen;
    chosen.access = access();
    chosen.kube_flags = kube_words();
    // The user may switch the kubeconfig to another cluster, and an action must not follow.
    const auto names_context = [](const std::string& word) { return word.starts_with("--context="); };
    if (!access().context.empty() && std::ranges::none_of(chosen.kube_flags, names_context))
      chosen.kube_flags.push_back("--context=" + access().context);
    return chosen;
  }

  Task<int> perform() override {
    if (port_ < 0 || port_ > UINT16_MAX) throw UsageError("--port must be from 1 to {}", UINT16_MAX);
    if (!console::has_web_files()) throw Error("this helio was built without Node.js, so it has no console");
    // The page says what is wrong with a watch.
    log::configure({.level = log::Level::kError, .file = ""});
    os::raise_descriptor_limit();
    os::Signals signals{SIGINT, SIGTERM, SIGHUP};
    console::Console server(setup());
    print_result_line(server.address_with_key(/*works_once=*/false));
    print_note("The console is at that address until Ctrl-C. Whoever has the address can act as you");
    const std::string link = server.address_with_key(/*works_once=*/true);
    if (!opens_no_browser_) co_await open_browser(link, environment());
    co_await os::race(server.run(), signals.wait());
    co_return 0;
  }

  int64_t port_ = 0;
  bool opens_no_browser_ = false;
  std::string target_;
};

}  // namespace

void add_ui(Verbs& verbs) { verbs.push_back(std::make_unique<Ui>()); }

}  // namespace helio::cli
