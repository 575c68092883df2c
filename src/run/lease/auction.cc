#include "run/lease/auction.h"

#include <algorithm>

#include "akash/lease/money.h"
#include "base/backoff.h"

namespace helio::run::lease {
namespace {

using akash::Bid;
using akash::format_dollars;

constexpr Duration kTimeForFirstBid = 2min;
/// The auction is over once no bid has come for three blocks, or a minute after the first that fits.
constexpr Duration kQuietBlocks = 18s;
constexpr Duration kTimeForMoreBids = 1min;
/// Providers withdraw their bids after five minutes, and Console closes the deployment after ten.
constexpr Duration kTimeToAnswer = 4min;
/// How much more than the cheapest bid the question asks for, in case that provider fails.
constexpr double kMostMarkup = 1.5;
constexpr size_t kSpareBids = 2;
constexpr int kTriesToLease = 3;

class Auction {
 public:
  Auction(Account& account, Entry& entry, Offer offer, Consent& consent)
      : account_(account),
        api_(account.api),
        console_(account.context.console),
        entry_(entry),
        offer_(std::move(offer)),
        consent_(consent) {}

  Task<std::string> hold() {
    console_.note("Waiting for bids");
    co_await collect();
    if (!bids_.empty()) console_.note("Bids:\n" + std::string(trim_end(akash::table_of(bids_, terms()))));
    if (fitting().empty()) throw Error("nothing was leased, since {}", why_none());
    if (!consent_.max_price) co_await ask();
    for (const Bid& bid : fitting()) {
      const std::optional<std::string> trouble = co_await take(bid);
      if (trouble) co_return *trouble;
    }
    throw Error("nothing was leased, since none of the bids that fit could be taken");
  }

 private:
  static std::string_view trim_end(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \n") + 1);
  }

  [[nodiscard]] akash::Terms terms() const {
    return {offer_.sdl, consent_.max_price.value_or(offer_.ceiling), consent_.failed_providers};
  }

  [[nodiscard]] std::vector<Bid> fitting() const {
    std::vector<Bid> fit = bids_;
    std::erase_if(fit,
                  [wanted = terms()](const Bid& bid) { return !akash::objection_to(bid, wanted).empty(); });
    return fit;
  }

  [[nodiscard]] std::string why_none() const {
    return fmt::format(
        "{} within {}. A provider stays silent if it lacks the hardware or wants more than {} an hour; try a "
        "higher "
        "--max-price, another --gpu-model or a smaller cluster. Trial accounts see no bids for the larger "
        "GPUs",
        bids_.empty() ? "nobody has bid" : "no bid that fits has come", format_duration(kTimeForFirstBid),
        format_dollars(terms().max_price));
  }

  Task<> describe_provider(std::string address) {
    akash::Provider provider = akash::Provider::from(address, {});
    try {
      provider = co_await api_.provider(address);
    } catch (const Error&) {
      // The bid is as good without the provider's name and region.
      provider.is_online = true;
    }
    providers_[address] = std::move(provider);
  }

  Task<> read_bids() {
    bids_ = co_await api_.bids(entry_.lease.dseq);
    std::vector<Task<>> lookups;
    for (const Bid& bid : bids_) {
      if (providers_.try_emplace(bid.id.provider).second)
        lookups.push_back(describe_provider(bid.id.provider));
    }
    co_await os::all(std::move(lookups));
    for (Bid& bid : bids_) bid.provider = providers_.at(bid.id.provider);
    std::ranges::stable_sort(bids_, {}, [](const Bid& bid) { return std::pair(!bid.price, bid.price); });
  }

  Task<> collect() {
    Time deadline = api_.now() + kTimeForFirstBid;
    Time last_news;
    for (int polls = 0;; ++polls) {
      const size_t known = bids_.size();
      co_await read_bids();
      const Time now = api_.now();
      if (bids_.size() != known) last_news = now;
      const bool has_choice = !fitting().empty();
      if (has_choice) deadline = std::min(deadline, now + kTimeForMoreBids);
      if (now >= deadline || (has_choice && now - last_news >= kQuietBlocks)) break;
      console_.progress(fmt::format("{} so far", counted(std::ssize(bids_), "bid")));
      co_await os::sleep_for(doubled(100ms, polls, 3s));
    }
    console_.progress("");
  }

  Task<> read_answer(std::string question, std::optional<bool>& agrees) const {
    agrees = co_await consent_.ask(std::move(question));
  }

  Task<> ask() {
    const std::vector<Bid> fit = fitting();
    const double price = fit.front().price.value_or(0);
    if (!consent_.ask)
      throw Error(
          "nothing was leased, since there is no terminal to ask on. The cheapest bid is {} an hour; to "
          "agree in "
          "advance, give --max-price or --yes",
          format_dollars(price));
    double most = price;
    for (size_t spare = 1; spare < fit.size() && spare <= kSpareBids; ++spare) {
      if (fit[spare].price <= price * kMostMarkup) most = fit[spare].price.value_or(most);
    }
    const std::string question = fmt::format(
        "If Ray does not start there, another provider is tried, for up to {} an hour.\nLease from {} for {} "
        "an hour, "
        "which is {} if it lasts its {}?",
        format_dollars(most), fit.front().provider.name, format_dollars(price),
        format_dollars(akash::cost_of(price, entry_.hours * 1h)), counted(entry_.hours, "hour"));
    std::optional<bool> agrees;
    co_await os::race(read_answer(question, agrees), os::sleep_for(kTimeToAnswer));
    if (agrees != true) throw Error("nothing was leased{}", agrees ? "" : ", since the bids have expired");
    consent_.max_price = most;
  }

  void write_down(const Bid& bid) {
    entry_.lease = bid.id;
    entry_.provider_name = bid.provider.name;
    entry_.region = bid.provider.region;
    entry_.gpus = bid.gpus();
    entry_.price = bid.price.value_or(0);
    entry_.leased_at = api_.now();
    entry_.ends_at = api_.now() + entry_.hours * 1h;
    account_.ledger.save(entry_);
  }

  /// Returns nothing if there is no lease, so that the next bid can be taken. Otherwise as `hold_auction`.
  Task<std::optional<std::string>> take(Bid bid) {
    write_down(bid);
    console_.note(fmt::format("Leasing from {} for {} an hour, for at most {}", bid.provider.name,
                              format_dollars(entry_.price), counted(entry_.hours, "hour")));
    consent_.failed_providers.insert(bid.id.provider);
    std::string trouble;
    for (int tries = 0; tries < kTriesToLease; ++tries) {
      bool seems_untaken = false;
      try {
        co_await api_.lease(bid.id, offer_.manifest);
        consent_.failed_providers.erase(bid.id.provider);
        co_return "";
      } catch (const Error& error) {
        trouble = error.what();
        const auto* refusal = dynamic_cast<const akash_api::Refusal*>(&error);
        if (refusal != nullptr && refusal->is_about_account()) throw;
        seems_untaken = refusal != nullptr && refusal->means_no_lease;
        // After an unclear reply a lease may still appear, so only a new deployment is safe.
        if (seems_untaken ? tries > 0 : !akash_api::is_passing(error)) break;
      }
      if (seems_untaken) {
        // A provider's refusal of the manifest looks the same. Console would then send that to the next one
        // too.
        const akash_api::Deployment deployment = co_await api_.deployment(entry_.lease.dseq);
        if (deployment.lease) break;
        console_.note("That bid cannot be taken: " + trouble);
        co_return std::nullopt;
      }
      co_await os::sleep_for(doubled(500ms, tries, 3s));
    }
    co_return trouble;
  }

  Account& account_;
  akash_api::Console& api_;
  const os::Console& console_;
  Entry& entry_;
  Offer offer_;
  Consent& consent_;
  std::vector<Bid> bids_;  ///< Cheapest first.
  std::map<std::string, akash::Provider> providers_;
};

}  // namespace

Task<std::string> hold_auction(Account& account, Entry& entry, Offer offer, Consent& consent) {
  Auction auction(account, entry, std::move(offer), consent);
  co_return co_await auction.hold();
}

}  // namespace helio::run::lease
