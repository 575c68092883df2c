#include "cli/job/verb.h"

#include <csignal>

#include "cli/job/request.h"
#include "cli/terminal.h"
#include "model/kinds.h"
#include "os/process.h"
#include "os/signals.h"
#include "remote/objects.h"
#include "remote/run/job_lifetime.h"
#include "remote/run/ray_job.h"

namespace helio::cli {
namespace {

Task<> store_result(Task<int> work, std::optional<int>& result) { result = co_await std::move(work); }

}  // namespace

void JobVerb::declare_dashboard(Flags& flags) {
  flags.heading("A cluster that is running");
  flags.option("--cluster-name", cluster_name_, "NAME", "A RayCluster");
  flags.option("--address", address_, "URL",
               "Any Ray dashboard; RAY_AUTH_TOKEN or ~/.ray/auth_token has its token");
  flags.option("--headers", headers_, "JSON", "For each request to it; else RAY_JOB_HEADERS");
  flags.option("--verify", verify_, "true|false|PATH", "Whether to check its certificate, or against what");
}

net::Headers JobVerb::extra_headers() const {
  const std::string text = headers_.empty() ? lookup(environment(), "RAY_JOB_HEADERS") : headers_;
  const char* source = headers_.empty() ? "RAY_JOB_HEADERS" : "--headers";
  const Json fields = json_object_in(text.empty() ? "{}" : text, source);
  net::Headers headers;
  for (const auto& field : fields.get_object()) {
    const std::string line = std::string(field.key()) + JsonView(field.value()).text();
    if (!field.value().is_string() || field.key().empty() || line != printable(line))
      throw UsageError("{}: {:?} must be one line of text", source, std::string_view(field.key()));
    headers.emplace_back(field.key(), field.value().get_string());
  }
  return headers;
}

void JobVerb::check_dashboard_flags() const {
  static_cast<void>(extra_headers());
  if (!address_.empty()) static_cast<void>(ray::Dashboard::at(address_, verify_, environment()));
}

Task<ray::Dashboard> JobVerb::dashboard(std::optional<ObjectRef> ray_job) {
  if (ray_job || !cluster_name_.empty())
    head_.emplace(client(), ray_job ? *ray_job : remote::ray_ref(model::kRayCluster, ns(), cluster_name_));
  ray::Dashboard way;
  if (head_ && address_.empty()) {
    way = co_await head_->dashboard(environment());
  } else {
    way = ray::Dashboard::at(address_, verify_, environment());
    // A token file is likelier to be left from a local cluster than to be meant for this one.
    const bool is_given =
        environment().contains("RAY_AUTH_TOKEN") || environment().contains("RAY_AUTH_TOKEN_PATH");
    if (!head_ || is_given) *way.token = ray::users_token(environment());
    if (head_ && way.token->empty()) *way.token = co_await head_->token(environment());
  }
  std::ranges::move(extra_headers(), std::back_inserter(way.headers));
  co_return way;
}

work::Follower::OutcomeLookup JobVerb::outcome_lookup(const std::optional<ObjectRef>& ray_job) {
  return ray_job ? remote::outcome_lookup_for(client(), *ray_job) : nullptr;
}

std::string JobVerb::handle(const std::optional<ObjectRef>& ray_job, const std::string& id) {
  if (ray_job) return ray_job->name + place(ray_job->ns);
  std::string words = shell_word(id);
  if (!cluster_name_.empty()) words += " --cluster-name " + cluster_name_ + place(ns());
  if (!address_.empty()) words += " --address " + shell_word(address_);
  if (verify_ != "true") words += " --verify " + shell_word(verify_);
  // They may hold a secret.
  return headers_.empty() ? words : words + " --headers HEADERS";
}

Task<int> JobVerb::until_detached(Task<int> work, std::function<void()> on_detach) {
  os::Signals signals{SIGINT, SIGTERM};
  std::optional<int> exit_code;
  co_await os::race(store_result(std::move(work), exit_code), signals.wait());
  if (!exit_code) on_detach();
  co_return exit_code.value_or(os::kKilledBySignal + signals.last());
}

void JobVerb::say_how_to_come_back(const std::string& handle) {
  print_note(
      fmt::format("The job goes on. To come back to it:\n  helio job logs -f {0}\n  helio job status {0}\n  "
                  "helio job outputs {0}\n  helio job stop {0}\n  helio job list{1}",
                  handle, handle.substr(handle.find(" -"))));
}

int JobVerb::report_end(const std::string& id, const ray::JobInfo& end) {
  if (end.status == "SUCCEEDED") return 0;
  // With an exit code, the rest of Ray's message is the log that has just been shown.
  const std::string cause = end.exit_code
                                ? fmt::format("its entrypoint exited with code {}", ray::exit_code_of(end))
                                : std::string(trim(end.message));
  print_error(end.status == "STOPPED" ? fmt::format("job {} was stopped", id)
                                      : fmt::format("job {} failed: {}", id, cause));
  return 1;
}

Task<> JobVerb::require_answer(const ray::Dashboard& way) {
  constexpr Duration kTimeToAnswer = 10s;
  if (address_.empty()) co_return;
  try {
    ray::DashboardClient api = way.client(kTimeToAnswer);
    co_await api.get("/api/version");
  } catch (const net::NetworkError& error) {
    throw Error("no Ray dashboard answers at {}, so nothing was submitted: {}", address_, error.what());
  } catch (const Error&) {
    // An ingress may answer before Ray does.
    co_return;
  }
}

Task<> JobVerb::bring_outputs(std::optional<ObjectRef> ray_job, ray::Dashboard way, std::string id,
                              work::OutputFolder& folder, work::Retrieval& result) {
  const work::Console console = terminal_console();
  if (ray_job) {
    co_await remote::bring_outputs(client(), *ray_job, std::move(way), folder, console, result);
  } else {
    result = co_await work::fetch_outputs(std::move(way), std::move(id), folder, console);
  }
}

}  // namespace helio::cli
