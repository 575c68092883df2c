// The verbs that look at leases.

#include <algorithm>

#include "akash/lease/money.h"
#include "akash_api/provider_logs.h"
#include "base/formats/table.h"
#include "cli/akash/verb.h"
#include "run/lease/attach.h"
#include "run/lease/gateway.h"
#include "run/lease/startup.h"

namespace helio::cli {
namespace {

using run::lease::Entry;
using Standing = run::lease::Account::Standing;

std::string state_of(const Standing& standing) {
  const Entry& entry = standing.entry;
  if (entry.closed_at) return "closed";
  if (!standing.trouble.empty()) return "unknown";
  if (entry.lease.dseq.empty()) return "unconfirmed";
  if (!entry.leased_at) return "bidding";
  if (!standing.is_attended) return "unattended";
  return entry.is_detached ? "detached" : "attached";
}

std::string time_left(const Entry& entry, Time now) {
  return entry.is_paid_for() && entry.ends_at ? format_age(std::max<Duration>(*entry.ends_at - now, 0s))
                                              : "-";
}

Json summary_of(const Standing& standing, Time now) {
  const Json whole = standing.entry.to_json();
  Json summary = JsonObject{{"name", standing.entry.name}, {"state", state_of(standing)}};
  copy_members(whole,
               {"kind", "lease", "providerName", "region", "gpus", "dollarsAnHour", "hours", "createdAt",
                "leasedAt", "endsAt", "closedAt", "jobId"},
               summary);
  value_at(summary, {"dollars"}) = standing.entry.cost_at(now);
  if (!standing.trouble.empty()) value_at(summary, {"trouble"}) = standing.trouble;
  return summary;
}

void advise_on(const Standing& standing, Time now) {
  if (!standing.trouble.empty())
    print_note(fmt::format("Cannot ask after {}: {}", standing.entry.name, standing.trouble));
  if (standing.entry.is_paid_for() && !standing.is_attended)
    print_note(run::lease::describe_open(standing.entry, now));
}

class LeaseList final : public LeaseVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "akash list",
            .summary = "List the open leases that this machine has made, and what they cost",
            .footer =
                "Like each of these commands, it closes those that a killed command has left without a lease "
                "or past\ntheir time limit.",
            .aliases = {"ls"},
            .examples = {"helio akash list", "helio akash list --all"}};
  }

  void declare(Flags& flags) override {
    flags.toggle("-a,--all", shows_closed_, "Also those that were closed in the last 30 days");
    flags.choice("-o,--output", format_, {"table", "json", "yaml"}, "Output format");
  }

 private:
  Task<int> perform(Account& account, std::vector<Standing> all) override {
    std::erase_if(all, [&](const Standing& one) {
      return one.entry.closed_at && !(shows_closed_ && one.entry.leased_at);
    });
    print(all, account.api.now());
    co_return std::ranges::all_of(all, [](const Standing& one) { return one.trouble.empty(); }) ? 0 : 1;
  }

  void print(const std::vector<Standing>& all, Time now) const {
    const auto or_dash = [](const std::string& text) { return text.empty() ? "-" : text; };
    std::vector<Strings> rows = {
        {"NAME", "STATE", "GPUS", "AN HOUR", "COST", "TIME LEFT", "PROVIDER", "DSEQ"}};
    JsonArray summaries;
    for (const Standing& one : all) {
      const Entry& entry = one.entry;
      rows.push_back({entry.name, state_of(one), or_dash(entry.gpus), akash::format_dollars(entry.price),
                      akash::format_dollars(entry.cost_at(now)), time_left(entry, now),
                      or_dash(entry.provider_name), or_dash(entry.lease.dseq)});
      summaries.push_back(summary_of(one, now));
    }
    if (format_ != "table") {
      print_object(summaries, format_);
    } else if (all.empty()) {
      print_note(shows_closed_ ? "This machine has made no lease lately"
                               : "No lease of this machine is open");
    } else {
      print_result(TableWriter().lines(rows));
    }
    for (const Standing& one : all) advise_on(one, now);
  }

  bool shows_closed_ = false;
  std::string format_ = "table";
};

class LeaseStatus final : public LeaseVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "akash status",
            .summary = "Show a lease: its cost, its time limit, its containers, and Ray and the job",
            .examples = {"helio akash status train"}};
  }

  void declare(Flags& flags) override {
    declare_name(flags);
    flags.choice("-o,--output", format_, {"table", "json", "yaml"}, "Output format");
  }

 private:
  void take_provider_report(const akash_api::Deployment& deployment, const Entry& entry) {
    const JsonView status = deployment.status;
    Strings services;
    for (const auto& member : status["services"].members()) {
      const JsonView service = member.value();
      services.push_back(fmt::format("{} {} of {}", std::string_view(member.key()),
                                     service["available"].number().value_or(0),
                                     service["total"].number().value_or(0)));
    }
    std::string containers = status.exists() ? join(services, ", ") : "the provider does not answer";
    if (!deployment.is_lease_open) containers = run::lease::why_closed(deployment);
    live_.emplace_back("Containers", containers);
    if (const std::string host = status["services"][entry.ports.head]["uris"][0].text(); !host.empty())
      live_.emplace_back("Address", "http://" + host);
  }

  Task<> ask_ray(Entry entry, const StringMap& environment) {
    try {
      const run::RemoteCluster cluster = co_await run::lease::survey(entry, environment);
      live_.emplace_back("Ray",
                         fmt::format("{} of {}", cluster.nodes.size(), counted(entry.ports.nodes, "node")));
      if (entry.job_id.empty()) co_return;
      ray::DashboardClient client = run::lease::dashboard_of(entry, environment).client();
      const std::optional<ray::JobInfo> job = co_await client.job(entry.job_id);
      live_.emplace_back("Job", job ? job->status : "not submitted");
    } catch (const Error& error) {
      live_.emplace_back("Ray", fmt::format("does not answer: {}", error.what()));
    }
  }

  Task<int> perform(Account& account, std::vector<Standing> all) override {
    const Standing standing = find(all);
    if (standing.entry.is_paid_for() && standing.trouble.empty()) {
      const akash_api::Deployment deployment = co_await account.api.deployment(standing.entry.lease.dseq);
      take_provider_report(deployment, standing.entry);
      co_await ask_ray(standing.entry, account.context.environment);
    }
    print(standing, account.api.now());
    co_return standing.trouble.empty() ? 0 : 1;
  }

  void print(const Standing& standing, Time now) const {
    const Entry& entry = standing.entry;
    std::vector<Strings> rows = {
        {"Name:", entry.name}, {"State:", state_of(standing)}, {"Deployment:", entry.lease.dseq}};
    if (entry.leased_at) {
      rows.push_back({"Provider:", fmt::format("{} in {}", entry.provider_name, entry.region)});
      rows.push_back({"GPUs:", entry.gpus});
      rows.push_back({"Price:", akash::format_dollars(entry.price) + " an hour"});
      rows.push_back(
          {"Cost:", akash::format_dollars(entry.cost_at(now)) + (entry.closed_at ? "" : " so far")});
    }
    rows.push_back(
        {"Time limit:", counted(entry.hours, "hour") +
                            (entry.is_paid_for() ? ", with " + time_left(entry, now) + " left" : "")});
    Json summary = summary_of(standing, now);
    for (const auto& [what, text] : live_) {
      rows.push_back({what + ":", text});
      value_at(summary, {to_lower(what)}) = text;
    }
    if (format_ == "table") {
      print_result(TableWriter().lines(rows));
    } else {
      print_object(summary, format_);
    }
    advise_on(standing, now);
  }

  std::string format_ = "table";
  std::vector<std::pair<std::string, std::string>> live_;
};

class LeaseLogs final : public LeaseVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "akash logs",
        .summary = "Print what an open lease's containers or its job have printed, or the provider's events",
        .footer = "Once the lease is closed, see helio job logs NAME --on akash.",
        .examples = {"helio akash logs train --job --follow", "helio akash logs train --events"}};
  }

  void declare(Flags& flags) override {
    declare_name(flags);
    flags.toggle("-f,--follow", query_.follows, "Go on printing until Ctrl-C, which leaves the lease open");
    flags.toggle("--job", is_for_job_, "The job's output, from Ray");
    flags.toggle("--events", query_.is_for_events,
                 "The provider's events, such as a failed pull of an image");
    flags.count("--tail", tail_, "Only this many of each container's last lines");
    flags.option("--service", query_.service, "NAME", "Only this service of the SDL, such as ray-head");
  }

 private:
  void check_flags() const override {
    if (is_for_job_ && (query_.is_for_events || tail_ || !query_.service.empty()))
      throw UsageError("--job cannot be combined with --events, --tail or --service");
  }

  Task<int> perform(Account& account, std::vector<Standing> all) override {
    const Entry entry = find_open(all);
    if (is_for_job_) {
      if (entry.job_id.empty()) throw Error("{} is a {}, and has no job of its own", entry.name, entry.kind);
      co_await run::lease::print_job_output(account, entry, query_.follows);
      co_return 0;
    }
    if (!entry.job_id.empty() && !query_.is_for_events)
      print_note(fmt::format("For the job's own output: {} --job", run::lease::command_for("logs", entry)));
    query_.tail = tail_.value_or(-1);
    const std::function<void(const akash_api::LogLine&)> print = [](const akash_api::LogLine& line) {
      print_result_line(fmt::format("[{}] {}", line.source, line.text));
    };
    co_await akash_api::read_provider_logs(account.api, account.context.environment, entry.lease, query_,
                                           print);
    co_return 0;
  }

  akash_api::LogQuery query_;
  std::optional<int64_t> tail_;
  bool is_for_job_ = false;
};

}  // namespace

void add_lease_views(Verbs& verbs) {
  verbs.push_back(std::make_unique<LeaseList>());
  verbs.push_back(std::make_unique<LeaseStatus>());
  verbs.push_back(std::make_unique<LeaseLogs>());
}

}  // namespace helio::cli
