// Who holds the GPUs, now and over time.

#include <algorithm>
#include <numeric>
#include <ranges>

#include "console/views/views.h"
#include "history/pod_amounts.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "remote/reports/load.h"

namespace helio::console {
namespace {

/// The recorder samples every ten seconds, and stores that every thirty.
constexpr Duration kRecordingLag = 45s;
constexpr size_t kMostClustersAsked = 64;
constexpr size_t kChartSteps = 96;
constexpr size_t kMostSeries = 6;

struct Idleness {
  double gpus = 0;
  std::optional<Time> since = {};  ///< Set if all its GPUs are idle.
};

using IdleByUid = std::map<std::string, Idleness>;

double seconds_in(Duration duration) { return std::chrono::duration<double>(duration).count(); }

double idle_seconds_of(const history::Holding& holding) {
  return holding.seconds.contains(history::kIdleGpu) ? holding.seconds.at(history::kIdleGpu) : 0;
}

/// Calls `visit` once with each cluster that has held GPUs since then.
Task<> visit_gpu_clusters(Call& call, Time since, std::function<void(const history::Record&)> visit,
                          std::set<std::string>& notes) {
  constexpr int64_t kPage = 1000;
  history::Query query{.ns = call.chosen_namespace(),
                       .since = since,
                       .limit = kPage,
                       .with_parts = true,
                       .only_with_gpus = true};
  for (std::set<std::string> seen;;) {
    std::vector<history::Record> page = co_await find_runs(call, query, notes);
    std::ranges::stable_sort(page, std::greater(), &history::Record::created_at);
    const size_t before = seen.size();
    for (const history::Record& run : page) {
      if (seen.insert(run.id).second) visit(run);
    }
    if (std::ssize(page) < kPage || seen.size() == before) co_return;
    query.created_by = page[kPage - 1].created_at;
    co_await os::sleep_for(1ms);
  }
}

void add_recorded_idleness(const history::Record& run, IdleByUid& idle) {
  if (run.ended_at || run.held.empty() || run.held.back().to + (3 * kRecordingLag) < os::wall_now()) return;
  const history::Holding& last = run.held.back();
  Idleness& known = idle[run.object_uid];
  known.gpus = idle_seconds_of(last) / std::max(1.0, seconds_in(last.to - last.from));
  for (const history::Holding& one : std::views::reverse(run.held)) {
    if (idle_seconds_of(one) <= 0.99 * history::gpus_in(one.seconds)) break;
    known.since = one.from;
  }
}

Task<> ask_for_idleness(Call& call, std::shared_ptr<const Row> cluster, IdleByUid& idle) {
  ObjectRef ref = remote::ray_ref(model::kRayCluster, cluster->ns, cluster->name);
  ref.uid = cluster->uid;
  const remote::Load load =
      co_await remote::measure_load(call.viewer->client(), ref, call.site.setup.environment);
  if (!load.used) co_return;
  Idleness& known = idle[cluster->uid] = {std::max(0.0, load.asked.gpus - load.used->gpus)};
  if (load.idle_for > 0s) known.since = os::wall_now() - load.idle_for.value_or(0s);
}

/// From the history or, in a cluster that has no recorder, from the heads themselves.
Task<IdleByUid> measure_idleness(Call& call, const Rows& clusters, std::set<std::string>& notes) {
  IdleByUid idle;
  const Histories histories = co_await call.viewer->histories(call.chosen_namespace());
  if (!histories.catalogs.empty() || call.site.setup.is_shared) {
    const std::function<void(const history::Record&)> add = [&](const history::Record& run) {
      add_recorded_idleness(run, idle);
    };
    co_await visit_gpu_clusters(call, os::wall_now(), add, notes);
    co_return idle;
  }
  std::vector<Task<>> questions;
  for (const auto& cluster : clusters) {
    if (cluster->gpus > 0 && questions.size() < kMostClustersAsked)
      questions.push_back(ask_for_idleness(call, cluster, idle));
  }
  co_await os::all(std::move(questions));
  co_return idle;
}

Task<Json> known_idleness(Call& call, const Rows& clusters) {
  const std::string key = "idle " + call.chosen_namespace();
  if (const std::optional<Json> known = call.viewer->slow_answers.get(key)) co_return *known;
  std::set<std::string> unshown;
  const IdleByUid idle = co_await measure_idleness(call, clusters, unshown);
  Json json = JsonObject();
  for (const auto& [uid, one] : idle) {
    value_at(json, {uid, "idleGpus"}) = one.gpus;
    if (one.since) value_at(json, {uid, "idleSince"}) = format_time(*one.since);
  }
  co_return call.viewer->slow_answers.put(key, std::move(json), 9s);
}

JsonArray shares_of(const Rows& clusters, JsonView idle, std::string Row::* group) {
  struct Share {
    double held = 0;
    double waiting = 0;
    std::optional<double> used;
  };
  std::map<std::string, Share> shares;
  for (const auto& row : clusters) {
    if (row->gpus + row->waiting_gpus == 0) continue;
    Share& share = shares[*row.*group];
    share.held += row->gpus;
    share.waiting += row->waiting_gpus;
    const std::optional<double> unused = idle[row->uid]["idleGpus"].number();
    if (unused) share.used = share.used.value_or(0) + std::max(0.0, row->gpus - *unused);
  }
  JsonArray items;
  for (const auto& [name, share] : shares)
    items.emplace_back(JsonObject{{"name", name},
                                  {"held", share.held},
                                  {"waiting", share.waiting},
                                  {"used", share.used ? Json(*share.used) : Json()}});
  std::ranges::stable_sort(items, std::greater(), [](JsonView item) { return item["held"].number(); });
  return items;
}

/// The average number of GPUs in each step of a chart.
struct Series {
  std::vector<double> held = std::vector<double>(kChartSteps);
  std::vector<double> used = std::vector<double>(kChartSteps);

  void add(const history::Holding& holding, Time start, Duration step) {
    const double length = seconds_in(holding.to - holding.from);
    const double gpu_seconds = history::gpus_in(holding.seconds);
    for (size_t i = 0; i < kChartSteps && length > 0; ++i) {
      const Time from = start + (step * static_cast<int64_t>(i));
      const double overlap = seconds_in(std::min(from + step, holding.to) - std::max(from, holding.from));
      if (overlap <= 0) continue;
      held[i] += gpu_seconds * overlap / length / seconds_in(step);
      used[i] += std::max(0.0, gpu_seconds - idle_seconds_of(holding)) * overlap / length / seconds_in(step);
    }
  }

  [[nodiscard]] double total() const { return std::reduce(held.begin(), held.end()); }
};

JsonArray largest_series(const std::map<std::string, Series>& by_name) {
  std::vector<std::pair<std::string, Series>> all(by_name.begin(), by_name.end());
  std::erase_if(all, [](const auto& one) { return one.second.total() <= 0; });
  std::ranges::stable_sort(all, std::greater(), [](const auto& one) { return one.second.total(); });
  for (; all.size() > kMostSeries; all.pop_back()) {
    auto& [name, others] = all[kMostSeries - 1];
    name = "All others";
    std::ranges::transform(others.held, all.back().second.held, others.held.begin(), std::plus());
    std::ranges::transform(others.used, all.back().second.used, others.used.begin(), std::plus());
  }
  JsonArray items;
  for (const auto& [name, one] : all)
    items.emplace_back(JsonObject{{"name", name},
                                  {"held", JsonArray(one.held.begin(), one.held.end())},
                                  {"used", JsonArray(one.used.begin(), one.used.end())}});
  return items;
}

}  // namespace

Task<Json> show_gpus_now(Call& call) {
  constexpr size_t kMostIdleRows = 100;
  const Visible clusters = co_await visible_rows(call, std::string(model::kRayCluster));
  const Json known = co_await known_idleness(call, clusters.rows);
  std::set<std::string> notes;
  JsonArray idle;
  int64_t unknown = 0;
  for (const auto& row : clusters.rows) {
    const JsonView measured = JsonView(known)[row->uid];
    unknown += row->gpus > 0 && !measured.exists() ? 1 : 0;
    const double gpus =
        std::min(row->gpus, measured["idleGpus"].number().value_or(row->idle_since ? row->gpus : 0));
    if (gpus < 0.5 && !row->idle_since) continue;
    Json& item = idle.emplace_back(row->to_json());
    copy_members(measured, {"idleSince"}, item);
    value_at(item, {"idleGpus"}) = gpus;
    if (row->idle_since) value_at(item, {"idleSince"}) = format_time(*row->idle_since);
  }
  std::ranges::stable_sort(idle, std::greater(), [](JsonView item) { return item["idleGpus"].number(); });
  idle.resize(std::min(idle.size(), kMostIdleRows));
  if (unknown > 0) notes.insert(fmt::format("The use of {} is not known yet", counted(unknown, "cluster")));
  co_return JsonObject{{"namespace", shares_of(clusters.rows, known, &Row::ns)},
                       {"owner", shares_of(clusters.rows, known, &Row::owner)},
                       {"idle", std::move(idle)},
                       {"notes", texts_json(notes)}};
}

Task<Json> show_gpus_over_time(Call& call) {
  const bool is_by_owner = call.parameter("by") == "owner";
  const std::string key =
      fmt::format("past {} {} {}", call.chosen_namespace(), is_by_owner, call.parameter("since"));
  if (const std::optional<Json> known = call.viewer->slow_answers.get(key)) co_return *known;
  const Time end = os::wall_now() - kRecordingLag;
  const Time start = std::min(call.since().value_or(end - 24h), end - 5min);
  const Duration step = (end - start) / static_cast<int64_t>(kChartSteps);
  std::map<std::string, Series> series;
  const std::function<void(const history::Record&)> add = [&](const history::Record& run) {
    for (const history::Holding& holding : run.held)
      series[is_by_owner ? holding.owner : run.ns()].add(holding, start, step);
  };
  std::set<std::string> notes;
  co_await visit_gpu_clusters(call, start, add, notes);
  JsonArray times;
  for (int64_t i = 1; std::cmp_less_equal(i, kChartSteps); ++i)
    times.emplace_back((start + (step * i)).time_since_epoch() / 1s);
  Json answer = JsonObject{
      {"times", std::move(times)}, {"series", largest_series(series)}, {"notes", texts_json(notes)}};
  co_return call.viewer->slow_answers.put(key, std::move(answer), std::clamp<Duration>(step / 4, 20s, 10min));
}

}  // namespace helio::console
