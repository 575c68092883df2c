#include "run/lease/new_lease.h"

#include <algorithm>

#include "akash/lease/money.h"
#include "base/encoding.h"
#include "history/secrets/mask.h"
#include "os/system.h"
#include "os/terminal/background.h"
#include "run/lease/attach.h"
#include "run/lease/gateway.h"
#include "run/lease/startup.h"
#include "run/lease/target.h"
#include "run/loop.h"

namespace helio::run::lease {
namespace {

class NewLease final : public LeaseTarget {
 public:
  /// `blank` is what each deployment's entry starts from.
  NewLease(Account& given_account, const Entry& blank, os::Descriptor claim, const Run& run,
           akash::Order order, LeaseChoices choices, os::Background* background)
      : LeaseTarget(given_account, blank, std::move(claim)),
        blank_(blank),
        run_(run),
        order_(std::move(order)),
        choices_(std::move(choices)),
        background_(background) {}

  Task<> prepare() override {
    if (is_open()) throw Error("the job is not retried while its last lease is open");
    entry = blank_;
    ++attempt_;
    co_return;
  }

  Task<bool> wait_until_ready() override {
    for (int providers = 1;; ++providers) {
      const std::string trouble = co_await start_on_one_provider();
      if (cluster) break;
      choices_.consent.failed_providers.insert(entry.lease.provider);
      const std::string last_words = co_await last_words_of(account, entry);
      console.note(
          fmt::format("Ray has not come up on {}: {}{}", entry.provider_name, trouble, masked(last_words)));
      note("ProviderFailed", trouble);
      if (providers == kMostProviders)
        throw Error("Ray has not come up on any of {} providers", kMostProviders);
      co_await close();
      spent_before_ += entry.cost;
      entry = blank_;
      console.note(fmt::format("Trying another provider ({} of {})", providers + 1, kMostProviders));
    }
    console.note(fmt::format("Ray is ready, with {}", counted(entry.ports.nodes, "node")));
    co_return true;
  }

  void note_submitted() override { go_to_background(); }

  Task<> keep_up() override {
    if (!choices_.detaches) forwarding_.emplace(account, entry);
    Task<> forwarding = forwarding_ ? forwarding_->run() : os::forever();
    Task<> work = run_.service ? serve_applications(*run_.service) : stay_up();
    return os::race(std::move(work), std::move(forwarding));
  }

  Task<> end(Outputs& outputs) override {
    co_await LeaseTarget::end(outputs);
    if (spent_before_ > 0 && !is_open())
      console.note("With the leases before it, the run cost " +
                   akash::format_dollars(spent_before_ + entry.cost));
    spent_before_ += entry.cost;
  }

 private:
  /// Returns what went wrong, unless it has set `cluster`.
  Task<std::string> start_on_one_provider() {
    entry.id = to_hex(os::random_bytes(8));
    entry.attempt = attempt_;
    Offer offer{order_.sdl(make_gateway_keys(entry.access)), "", order_.ceiling()};
    console.note(fmt::format("Asking for bids of up to {} an hour, with a time limit of {}",
                             akash::format_dollars(choices_.consent.max_price.value_or(offer.ceiling)),
                             counted(entry.hours, "hour")));
    offer.manifest = co_await account.open(entry, offer.sdl);
    const std::string trouble = co_await hold_auction(account, entry, std::move(offer), choices_.consent);
    if (!trouble.empty()) co_return trouble;
    note("Leased", fmt::format("Akash deployment {} in {}, for {} an hour; GPUs: {}", entry.lease.dseq,
                               entry.region, akash::format_dollars(entry.price), entry.gpus));
    Startup startup = co_await wait_for_ray(account, entry, entry.ports.nodes, choices_.patience());
    if (startup.is_deployment_closed) throw Error("Ray was still starting when {}", startup.trouble);
    cluster = std::move(startup.cluster);
    co_return startup.trouble;
  }

  [[nodiscard]] std::string masked(const std::string& text) const {
    history::Mask mask;
    for (const std::string& secret : order_.secrets()) mask.add(secret);
    mask.add(entry.access.token);
    return mask.apply(text);
  }

  Task<> serve_applications(PreparedService service) {
    // The gateway and the provider's ingress both reach Serve on the head.
    value_at(service.config, {"http_options", "host"}) = "0.0.0.0";
    ray::DashboardClient client = dashboard_of(entry, environment).client();
    const std::function<Task<>()> when_serving = [this] { return announce(); };
    co_await serve(std::move(service), client, console, when_serving);
  }

  Task<> stay_up() {
    co_await announce();
    co_await os::forever();
  }

  Task<> announce() {
    if (choices_.is_public) co_await print_public_addresses();
    if (forwarding_) co_await forwarding_->print_ways_in("Ctrl-C closes the lease.");
    go_to_background();
  }

  Task<> print_public_addresses() {
    std::string host;
    try {
      const akash_api::Deployment deployment = co_await account.api.deployment(entry.lease.dseq);
      host = JsonView(deployment.status)["services"][entry.ports.head]["uris"][0].text();
    } catch (const Error& error) {
      console.note(error.what());
    }
    if (host.empty())
      co_return console.note("The provider has not said the public address yet; see " +
                             command_for("status", entry));
    console.note("Anyone can call the addresses below, and the provider may not offer HTTPS for them.");
    const Strings routes = entry.routes.empty() ? Strings(1, "/") : entry.routes;
    co_await print_addresses("http://" + host, routes, console);
  }

  /// Detaches, if that is wanted and has not happened. The command goes on as before, so the run is recorded,
  /// a job's files are fetched and the lease is closed on time.
  void go_to_background() {
    if (background_ == nullptr) return;
    const os::Path log = account.ledger.log_file(entry.name);
    const os::Descriptor file = os::create_file(log);
    blank_.is_detached = entry.is_detached = true;
    account.ledger.save(entry);
    if (run_.job)
      console.note(
          fmt::format("The job is submitted. For as long as this machine runs, a process in the background "
                      "follows it, saves its files and closes the lease. That prints to {}",
                      log.string()));
    console.note(describe_open(entry, account.api.now()));
    // Logging out or shutting down must not end the lease.
    os::stop_catching_signals();
    std::exchange(background_, nullptr)->detach(file);
    choices_.consent.ask = nullptr;
  }

  Entry blank_;
  const Run& run_;
  akash::Order order_;
  LeaseChoices choices_;
  os::Background* background_;
  std::optional<Forwarding> forwarding_;
  int64_t attempt_ = 0;
  double spent_before_ = 0;
};

/// Reminds the user of leases that nobody attends to, and returns the claim on a name that has no open lease.
Task<os::Descriptor> claim_name(Account& account, Run& run, const LeaseChoices& choices) {
  const std::vector<Account::Standing> all = co_await account.review();
  const Account::Standing* same = nullptr;
  for (const Account::Standing& one : all) {
    if (!one.entry.is_paid_for()) continue;
    if (one.entry.name == run.name) {
      same = &one;
    } else if (!one.is_attended) {
      account.context.console.note("Warning: " + describe_open(one.entry, account.api.now()));
    }
  }
  // Jobs from one folder may run side by side.
  const bool may_rename = run.job && !choices.is_named && !choices.replaces;
  if (same != nullptr && choices.replaces) {
    const Account::Standing replaced = *same;
    co_await close_lease(account, replaced, run.outputs);
  } else if (same != nullptr && !(may_rename && same->is_attended)) {
    throw Error("{} has a lease already. Choose another --name, or close that first with --replace.\n{}",
                run.name, describe_open(same->entry, account.api.now()));
  }
  os::Descriptor claim = account.ledger.claim(run.name);
  if (!claim && !may_rename) throw Error("another command is running {}; choose another --name", run.name);
  if (claim) co_return claim;
  run.name += "-" + to_hex(os::random_bytes(2));
  account.context.console.note("This run is called " + run.name);
  co_return co_await claim_name(account, run, choices);
}

}  // namespace

Task<int> run_on_new_lease(Run run, Tender tender, LeaseChoices choices, Context context) {
  Account account(context);
  account.api.require_key();
  std::optional<os::Background> background;
  if (choices.detaches) background.emplace();
  os::Descriptor claim = co_await claim_name(account, run, choices);
  Entry blank{.name = run.name,
              .id = "",
              .kind = tender.kind,
              .console = account.api.address(),
              .hours = choices.hours};
  blank.ports = tender.order.ports();
  blank.access.token = tender.token;
  if (run.job) blank.job_id = run.job->id();
  if (run.service)
    std::tie(blank.serve_port, blank.routes) = std::pair(run.service->port(), routes_of(*run.service));
  if (run.provenance) blank.run_uid = run.provenance->uid;
  NewLease target(account, blank, std::move(claim), run, std::move(tender.order), std::move(choices),
                  background ? &*background : nullptr);
  const int exit_code = co_await execute(run, target);
  co_return target.exit_code_after(exit_code);
}

}  // namespace helio::run::lease
