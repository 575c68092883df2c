// What a viewer may see of the fleet and of the history.

#include <algorithm>
#include <span>

#include "console/views/views.h"
#include "model/kinds.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

Right right_to_list(const std::string& feed) {
  if (model::find_kind(feed) != nullptr) return Right::to("list", feed);
  return {"list", "", feed == Watches::kWarnings ? "events" : "pods"};
}

Task<> follow_where_allowed(Site& site, Viewer& viewer, std::string feed, std::string ns) {
  const Right right = right_to_list(feed);
  const bool may_everywhere = co_await viewer.may(right, "");
  if (may_everywhere) co_return site.fleet.follow(feed, "");
  Strings wanted(1, ns);
  if (ns.empty()) wanted = co_await known_namespaces(site);
  // Pods and events are of no use where the user can see none of Ray's objects.
  const Right basic = Right::to("list", model::kRayCluster);
  const std::set<std::string> with_ray = co_await viewer.where_may(basic, wanted);
  if (model::find_kind(feed) == nullptr) wanted.assign(with_ray.begin(), with_ray.end());
  const std::set<std::string> allowed = co_await viewer.where_may(right, wanted);
  for (const std::string& one : allowed) {
    site.fleet.follow(feed, one);
    site.visited.insert(one);
  }
}

}  // namespace

Json texts_json(const std::set<std::string>& texts) { return to_json(Strings(texts.begin(), texts.end())); }

Task<Strings> known_namespaces(Site& site) {
  if (site.own_client == nullptr || !site.setup.access || !site.setup.namespaces.empty())
    co_return site.setup.namespaces;
  const std::string usual = site.setup.access->ns;
  std::optional<Strings> listed = site.namespaces.get("");
  if (!listed) {
    Strings names;
    const kube::Selection all{"v1", "Namespace"};
    const kube::ListReceiver receiver{
        .begin = [&] { names.clear(); },
        .add = [&](const Json& ns) { names.push_back(ObjectRef::of(ns).name); }};
    try {
      co_await site.own_client->list_into(all, "", receiver);
    } catch (const kube::ApiError& error) {
      if (error.code() != 403) throw;
    }
    listed = site.namespaces.put("", std::move(names), 10s);
  }
  std::set<std::string> known(listed->begin(), listed->end());
  if (known.empty()) (known = site.visited).insert(usual);
  co_return Strings(known.begin(), known.end());
}

Task<> follow_for(Site& site, Viewer& viewer, std::string ns) {
  if (site.setup.is_shared || site.own_client == nullptr) co_return;
  std::vector<Task<>> feeds;
  for (const std::string& feed : Watches::feeds())
    feeds.push_back(follow_where_allowed(site, viewer, feed, ns));
  co_await os::all(std::move(feeds));
}

Task<Visible> visible_rows(Call& call, std::string kind) {
  Visible visible;
  if (call.site.own_client == nullptr) co_return visible;
  const std::string ns = call.chosen_namespace();
  co_await follow_for(call.site, *call.viewer, ns);
  const bool is_complete = co_await call.site.fleet.until_complete();
  if (!is_complete) visible.notes.insert("Kubernetes has not listed everything yet");
  const Rows rows = call.site.fleet.rows(kind, ns);
  Strings namespaces(ns.empty() ? 0 : 1, ns);
  for (const auto& row : rows) {
    if (namespaces.empty() || namespaces.back() != row->ns) namespaces.push_back(row->ns);
  }
  const std::array rights = {Right::to("list", kind), right_to_list(Watches::kRayPods),
                             right_to_list(Watches::kWarnings), Right::to("list", model::kRayCluster)};
  const std::set<std::string> listable = co_await call.viewer->where_may(rights[0], namespaces);
  if (!ns.empty() && listable.empty())
    visible.notes.insert(fmt::format("you may not list {}s in {}", kind, ns));
  // A row draws on Pods, events and a cluster, which the server has read with its own account.
  std::set<std::string> with_causes = listable;
  for (const Right& right : std::span(rights).subspan(1)) {
    namespaces.assign(with_causes.begin(), with_causes.end());
    with_causes = co_await call.viewer->where_may(right, namespaces);
  }
  for (const auto& row : rows) {
    if (with_causes.contains(row->ns)) {
      visible.rows.push_back(row);
    } else if (listable.contains(row->ns)) {
      Row bare = *row;
      bare.cause.clear();
      for (const char* key : {"reason", "pods"}) bare.details.erase(key);
      bare.gpus = bare.waiting_gpus = 0;
      if (bare.state == State::kStuck) bare.state = State::kWaiting;
      visible.rows.push_back(std::make_shared<const Row>(std::move(bare)));
    }
  }
  co_return visible;
}

Task<std::vector<history::Record>> find_runs(Call& call, history::Query query, std::set<std::string>& notes) {
  const Histories histories = co_await call.viewer->histories(query.ns);
  const auto note = [&](const std::string& trouble) { notes.insert("Past runs are missing: " + trouble); };
  if (!histories.trouble.empty()) note(histories.trouble);
  std::vector<history::Record> runs;
  for (const std::shared_ptr<history::Catalog>& catalog : histories.catalogs) {
    try {
      std::vector<history::Record> found = co_await catalog->find(query);
      std::ranges::move(found, std::back_inserter(runs));
      if (catalog->is_partial()) note("the history's index is being rebuilt");
    } catch (const Error& error) {
      note(error.what());
    }
  }
  co_return runs;
}

Task<FoundRun> find_run(Viewer& viewer, history::Query query) {
  const Histories histories = co_await viewer.histories(checked_namespace(query.ns));
  if (!histories.trouble.empty()) throw remote::NotFound(histories.trouble);
  for (const std::shared_ptr<history::Catalog>& catalog : histories.catalogs) {
    const std::vector<history::Record> found = co_await catalog->find(query);
    if (found.empty()) continue;
    std::optional<history::Record> whole = co_await catalog->load(found.front().scope, found.front().id);
    if (whole) co_return FoundRun{catalog, std::move(*whole)};
  }
  throw remote::NotFound("the history has no run of {}", abbreviate(query.name, 100));
}

Task<std::optional<history::Record>> last_cluster_of(const FoundRun& run) {
  if (run.record.clusters.empty()) co_return run.record;
  co_return co_await run.catalog->load(run.record.scope, run.record.clusters.back());
}

Task<FoundRun> find_run(Call& call) {
  history::Query query{.ns = call.target.segments.at(2),
                       .name = call.target.segments.at(3),
                       .object_uid = call.parameter("uid")};
  if (query.name.empty()) throw Error("the run's name is empty");
  if (const std::string kind = call.parameter("kind"); !kind.empty() && !history::is_run_id(query.name))
    query.kinds.push_back(kind);
  return find_run(*call.viewer, std::move(query));
}

}  // namespace helio::console
