#include "cli/flags/lease_flags.h"

#include <unistd.h>

#include <algorithm>

#include "akash/sdl/amounts.h"
#include "cli/terminal.h"
#include "os/terminal/terminal.h"

namespace helio::cli {

void LeaseFlags::declare(Flags& flags) {
  flags.heading(kHeading);
  flags.option("--max-price", max_price_, "DOLLARS",
               "The most to pay for an hour of the whole cluster; leases without asking");
  flags.toggle("-y,--yes", agrees_, "Take the cheapest bid without asking");
  flags.count(
      "--max-hours", max_hours_,
      fmt::format("End the lease after this many hours; by default the job's activeDeadlineSeconds, or {}",
                  run::lease::kDefaultHours));
  hardware.declare(flags);
  flags.option("--start-timeout", start_timeout_, "DURATION",
               "Try another provider if Ray is not up by then");
  flags.toggle("--public", is_public, "Let anyone on the internet call Serve's HTTP port");
  flags.toggle("--dry-run", is_dry_run, "Only print the SDL, and the most that it could cost");
}

void LeaseFlags::check() {
  constexpr double kLowestPrice = 0.001;
  constexpr double kHighestPrice = 5000;
  hardware.check();
  if (!max_price_.empty()) {
    const std::string number = max_price_.substr(max_price_.starts_with('$') ? 1 : 0);
    max_price = parse_real(number);
    // A shell turns $2.50 into .50, which must not pass for fifty cents.
    if (!akash::is_decimal(number) || number.starts_with('.') || max_price < kLowestPrice ||
        max_price > kHighestPrice)
      throw UsageError("--max-price: {:?} is not a number of dollars from {} to {}, such as 2.50", max_price_,
                       kLowestPrice, kHighestPrice);
  }
  if (max_hours_ == 0 || max_hours_ > akash_api::kMostHoursAtOnce)
    throw UsageError("--max-hours must be from 1 to {}; helio akash extend adds more later",
                     akash_api::kMostHoursAtOnce);
  if (parse_duration(start_timeout_) < 1s || parse_real(start_timeout_))
    throw UsageError("--start-timeout: {:?} is not a duration such as 30m", start_timeout_);
}

run::lease::LeaseChoices LeaseFlags::choices(std::optional<Duration> deadline, double ceiling) const {
  run::lease::LeaseChoices choices;
  if (deadline) *deadline += run::lease::kTimeToSaveFiles;
  if (deadline)
    choices.hours = std::clamp<int64_t>(std::chrono::ceil<std::chrono::hours>(*deadline).count(), 1,
                                        akash_api::kMostHoursAtOnce);
  choices.hours = max_hours_.value_or(choices.hours);
  if (deadline > choices.hours * 1h)
    print_note(fmt::format(
        "The lease ends after {}, before the job's activeDeadlineSeconds; helio akash extend adds more",
        counted(choices.hours, "hour")));
  choices.start_timeout = parse_duration(start_timeout_).value_or(choices.start_timeout);
  choices.is_public = is_public;
  if (max_price || agrees_) choices.consent.max_price = ceiling;
  if (::isatty(STDIN_FILENO) != 0) choices.consent.ask = os::ask_on_terminal;
  return choices;
}

}  // namespace helio::cli
