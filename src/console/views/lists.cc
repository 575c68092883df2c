// The lists and the overview, in which live objects and recorded runs stand together.

#include <algorithm>

#include "console/views/views.h"
#include "model/kinds.h"
#include "render/labels.h"

namespace helio::console {
namespace {

constexpr size_t kPageRows = 50;
/// The most that a history gives at once.
constexpr int64_t kMostRecordedRows = 10'000;

struct Filter {
  std::string kind;
  std::optional<State> state = {};
  std::string text = {};
  std::string owner = {};
  std::optional<Time> since = {};
  std::pair<std::string, std::string> parent = {};  ///< A kind and a name.
  std::string sort = {};
  bool is_ascending = false;
  Time now = os::wall_now();

  [[nodiscard]] bool takes(const Row& row) const {
    const bool is_child = (row.parent.kind == parent.first && row.parent.name == parent.second) ||
                          (parent.first == model::kRayCluster && row.cluster == parent.second);
    return state.value_or(row.state) == row.state && (owner.empty() || row.owner == owner) &&
           (parent.first.empty() || is_child) && row.ended_at.value_or(now) >= since.value_or(Time()) &&
           (text.empty() ||
            contains(to_lower(join({row.name, row.owner, row.entrypoint}, "\n")), to_lower(text)));
  }

  /// The same order as the history's index has.
  [[nodiscard]] bool is_before(const Row& one, const Row& other) const {
    const auto place = [&](const Row& row) {
      return std::tuple(sort == "name" ? std::string_view(row.name) : "",
                        sort == "duration" ? row.ended_at.value_or(now) - row.created_at : Duration(),
                        row.created_at);
    };
    return is_ascending ? place(one) < place(other) : place(other) < place(one);
  }

  void put_in_order(Rows& rows) const {
    std::ranges::stable_sort(rows,
                             [this](const auto& one, const auto& other) { return is_before(*one, *other); });
  }
};

/// What to ask the history for. Nothing if it has no such rows.
std::optional<history::Query> history_query(const Filter& filter, bool is_local) {
  using history::Outcome;
  const bool is_jobs = filter.kind == model::kRayJob;
  if (!is_jobs && !is_one_of(filter.kind, {model::kRayCluster, model::kRayService})) return std::nullopt;
  if (!is_jobs && ((!is_local && filter.state != State::kEnded) || !filter.parent.first.empty()))
    return std::nullopt;
  history::Query query{.kinds = Strings(1, filter.kind),
                       .since = filter.since,
                       .text = filter.text,
                       .owner = filter.owner,
                       .sort = filter.sort,
                       .is_ascending = filter.is_ascending};
  if (is_jobs) query.kinds.emplace_back(history::kPlainJob);
  if (filter.parent.first == model::kRayCronJob)
    query.selector = fmt::format("{}={}", render::label::kCronJob, filter.parent.second);
  // On Kubernetes a RayJob that is still going is live.
  if (is_jobs && !is_local && filter.state == State::kRunning) query.kinds.erase(query.kinds.begin());
  if (!is_jobs && !filter.state) query.since = filter.now;
  if (!filter.state) return query;
  for (const Outcome outcome : {Outcome::kRunning, Outcome::kSucceeded, Outcome::kFailed, Outcome::kStopped,
                                Outcome::kEnded, Outcome::kLost}) {
    if (state_of(outcome) == filter.state) query.outcomes.emplace_back(to_string(outcome));
  }
  if (filter.state == State::kRunning) query.since = filter.now;
  return query.outcomes.empty() ? std::nullopt : std::optional(query);
}

/// Leaves at least the first `count` rows that match in `visible`, in order. It starts with all live ones.
/// Returns false if the history may have more.
Task<bool> select_rows(Call& call, const Filter& filter, size_t count, Visible& visible) {
  std::set<std::string> live_uids;
  for (const auto& row : visible.rows) live_uids.insert(row->run_uid);
  std::erase_if(visible.rows, [&](const auto& row) { return !filter.takes(*row); });
  filter.put_in_order(visible.rows);
  const std::optional<history::Query> wanted = history_query(filter, !call.site.setup.access);
  if (!wanted) co_return true;
  history::Query query = *wanted;
  query.ns = call.chosen_namespace();
  if (filter.parent.first == model::kRayCluster) {
    const history::Query of_cluster{
        .ns = query.ns, .name = filter.parent.second, .kinds = Strings(1, filter.parent.first)};
    const std::vector<history::Record> clusters = co_await find_runs(call, of_cluster, visible.notes);
    if (clusters.empty()) co_return true;
    query.cluster = clusters.front().id;
  }
  const Rows live = visible.rows;
  // A live job's own runs are left out, so more may have to be fetched.
  for (query.limit = static_cast<int64_t>(count);;
       query.limit = std::min(query.limit * 4, kMostRecordedRows)) {
    const std::vector<history::Record> runs = co_await find_runs(call, query, visible.notes);
    visible.rows = live;
    for (const history::Record& run : runs) {
      if (run.kind == history::kPlainJob || !live_uids.contains(run.object_uid))
        visible.rows.push_back(std::make_shared<const Row>(Row::of(run)));
    }
    filter.put_in_order(visible.rows);
    if (std::ssize(runs) < query.limit) co_return true;
    if (query.limit >= kMostRecordedRows) co_return false;
    if (visible.rows.size() >= count && !filter.is_before(Row::of(runs.back()), *visible.rows[count - 1]))
      co_return false;
  }
}

JsonArray rows_json(const Rows& rows, size_t from, size_t count) {
  JsonArray items;
  for (size_t i = from; i < std::min(rows.size(), from + count); ++i) items.push_back(rows[i]->to_json());
  return items;
}

}  // namespace

Task<Json> show_list(Call& call) {
  constexpr int64_t kLastPage = (kMostRecordedRows / kPageRows) - 1;
  const Filter filter{.kind = call.target.segments.at(2),
                      .state = call.parameter("state").empty()
                                   ? std::nullopt
                                   : std::optional(state_named(call.parameter("state"))),
                      .text = std::string(trim(call.parameter("search"))),
                      .owner = call.parameter("owner"),
                      .since = call.since(),
                      .parent = cut_at('/', call.parameter("parent")),
                      .sort = call.parameter("sort"),
                      .is_ascending = call.parameter("order") == "ascending"};
  const int64_t page = call.number("page", 1, kLastPage);
  const size_t end = static_cast<size_t>(page) * kPageRows;
  Visible visible = co_await visible_rows(call, filter.kind);
  co_await select_rows(call, filter, end + 1, visible);
  if (page == kLastPage)
    visible.notes.insert("This is the last page; to reach further rows, search or filter");
  co_return JsonObject{{"items", rows_json(visible.rows, end - kPageRows, kPageRows)},
                       {"hasMore", visible.rows.size() > end && page < kLastPage},
                       {"notes", texts_json(visible.notes)}};
}

Task<Json> show_overview(Call& call) {
  constexpr size_t kMostCounted = 100;
  constexpr size_t kRowsAtAGlance = 6;
  std::map<std::string, Visible> live;
  for (const model::Kind* kind : model::all_kinds())
    live[kind->name] = co_await visible_rows(call, kind->name);
  std::set<std::string> notes;
  Json overview;
  for (const char* name : {"running", "waiting", "stuck", "failed"}) {
    Filter filter{.kind = "", .state = state_named(name)};
    if (filter.state == State::kFailed) filter.since = filter.now - 24h;
    Rows rows;
    bool is_cut = false;
    for (const auto& [kind, all] : live) {
      // A schedule or a pool is no work in itself.
      if (filter.state == State::kRunning && is_one_of(kind, {model::kRayCronJob, model::kRayClusterPool}))
        continue;
      Visible visible = all;
      filter.kind = kind;
      const bool is_all = co_await select_rows(call, filter, kMostCounted, visible);
      is_cut = is_cut || !is_all;
      // A cluster that is part of something else is counted as that.
      std::ranges::copy_if(visible.rows, std::back_inserter(rows), [](const auto& row) {
        return row->kind != model::kRayCluster || row->parent.name.empty();
      });
      notes.merge(visible.notes);
    }
    filter.put_in_order(rows);
    const size_t shown = call.parameter("show") == name ? kMostCounted : kRowsAtAGlance;
    value_at(overview, {"sections", name}) =
        JsonObject{{"count", rows.size()}, {"isCut", is_cut}, {"items", rows_json(rows, 0, shown)}};
  }
  value_at(overview, {"notes"}) = texts_json(notes);
  co_return overview;
}

}  // namespace helio::console
