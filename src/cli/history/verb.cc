#include "cli/history/verb.h"

#include "cli/terminal.h"
#include "model/kinds.h"
#include "remote/history/client.h"
#include "remote/objects.h"

namespace helio::cli {

void HistoryVerb::declare_target(Flags& flags) {
  flags.choice("--on", target_name, {"kubernetes", "local", "akash"},
               "Where it ran; local and akash both mean this machine's history");
}

Task<history::Catalog*> HistoryVerb::catalog() {
  if (is_local() && !local_) local_ = co_await history::LocalHistory::open(environment());
  if (is_local()) co_return &local_->archive();
  if (!remote_) remote_ = co_await remote::History::of_namespace(client(), ns());
  co_return remote_.get();
}

Task<> HistoryVerb::visit_histories(bool is_everywhere, std::function<Task<>(history::Catalog&)> visit) {
  if (is_local() || !is_everywhere) {
    history::Catalog* runs = co_await catalog();
    co_await visit(*runs);
    co_return;
  }
  const std::vector<std::unique_ptr<remote::History>> recorders =
      co_await remote::History::all(client(), ns(), print_note);
  for (const std::unique_ptr<remote::History>& recorder : recorders) {
    try {
      co_await visit(*recorder);
    } catch (const remote::NoHistory& error) {
      if (recorders.size() == 1) throw;
      print_note(fmt::format("Some runs are missing: {}", error.what()));
    }
  }
}

Task<std::optional<history::Record>> HistoryVerb::look_up_run(history::Query query) {
  if (!is_local()) query.ns = ns();
  const std::optional<int64_t> attempt = std::exchange(query.attempt, std::nullopt);
  try {
    history::Catalog* runs = co_await catalog();
    std::vector<history::Record> found = co_await runs->find(query);
    // An attempt is one of the newest job of that name, and not of an earlier job that had more attempts.
    if (attempt && !found.empty() && found.front().attempt != attempt) {
      query = {.ns = query.ns,
               .name = found.front().name,
               .kinds = query.kinds,
               .object_uid = found.front().object_uid,
               .attempt = attempt};
      found = co_await runs->find(query);
    }
    if (runs->is_partial()) trouble_ = "its index is being rebuilt; try again in a moment";
    if (!found.empty()) co_return co_await runs->load(found.front().scope, found.front().id);
  } catch (const Error& error) {
    trouble_ = error.what();
  }
  co_return std::nullopt;
}

Task<> HistoryVerb::look_up_into(std::optional<history::Record>& run, history::Query query) {
  run = co_await look_up_run(std::move(query));
}

Task<std::optional<history::Record>> HistoryVerb::glance_at_run(history::Query query) {
  constexpr Duration kTimeForHistory = 8s;
  std::optional<history::Record> run;
  co_await os::race(look_up_into(run, std::move(query)), os::sleep_for(kTimeForHistory));
  co_return run;
}

Task<HistoryVerb::Found> HistoryVerb::find_live_or_recorded(history::Query query,
                                                            std::function<Task<Json>()> fetch) {
  Found found;
  if (is_local() || query.attempt || history::is_run_id(query.name)) {
    found.run = co_await require_run(query);
    co_return found;
  }
  access();
  std::exception_ptr failure;
  std::string absence;
  try {
    found.object = co_await fetch();
    co_return found;
  } catch (const remote::NotFound& error) {
    absence = error.what();
  } catch (const net::NetworkError&) {
    throw;
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
    failure = std::current_exception();
  } catch (const Error&) {
    // A submission id need not be a name that an object could have.
    failure = std::current_exception();
  }
  found.run = co_await look_up_run(query);
  if (found.run) co_return found;
  if (failure) std::rethrow_exception(failure);
  throw remote::NotFound("{}. {}", absence,
                         trouble_.empty()
                             ? "The history has no such run; for one on this machine, add --on local"
                             : "The history cannot help: " + trouble_);
}

Task<history::Record> HistoryVerb::require_run(history::Query query) {
  std::optional<history::Record> run = co_await look_up_run(query);
  if (run) co_return std::move(*run);
  if (!trouble_.empty()) throw Error("cannot look up {} in the history: {}", query.name, trouble_);
  throw Error(
      "the history {} has no {}; see helio history{}",
      is_local() ? "of this machine" : "of namespace " + ns(),
      query.attempt ? fmt::format("attempt {} of {}", *query.attempt, query.name) : "run " + query.name,
      is_local() ? " --on local" : place(ns()));
}

history::Query query_for(const std::string& reference, Strings kinds) {
  if (trim(reference).empty()) throw UsageError("the name is empty");
  if (history::is_run_id(reference)) return {.name = reference, .kinds = std::move(kinds)};
  const auto [word, name] = cut_at('/', reference);
  if (to_lower(word) == "job" && !name.empty()) return {.name = name, .kinds = job_kinds()};
  try {
    if (!name.empty())
      return {.name = name,
              .kinds = Strings(1, remote::parse_reference(word + "/x", "", model::kRayJob).kind)};
  } catch (const Error&) {
    // A submission id may have a slash in it.
    return {.name = reference, .kinds = std::move(kinds)};
  }
  return {.name = reference, .kinds = std::move(kinds)};
}

Time parse_since(const std::string& text) {
  if (const std::optional<Duration> age = history::parse_age(text)) return os::wall_now() - *age;
  if (const std::optional<Time> date = parse_time(contains(text, "T") ? text : text + "T00:00:00Z"))
    return *date;
  throw UsageError("--since: {:?} is not a time such as 7d or 12h, or a date such as 2026-05-01", text);
}

Strings job_kinds() { return {std::string(model::kRayJob), history::kPlainJob}; }

}  // namespace helio::cli
