#include "history/archive.h"

#include <algorithm>

#include "base/kubernetes/quantity.h"
#include "os/event_loop.h"

namespace helio::history {
namespace {

/// A deleted run leaves a small file, since its RayJob may outlive it and would be recorded again.
std::string tombstones_folder(const std::string& scope) { return kVersionFolder + scope + "/deleted/"; }

uint64_t parse_size(const std::string& text, const char* name) {
  constexpr int64_t kSmallest = int64_t{1} << 20U;
  const std::optional<Quantity> size = Quantity::parse(trim(text));
  if (!size || size->rounded_up() < kSmallest)
    throw Error("{}: {:?} is not a size from 1Mi, such as 50Gi", name, text);
  return static_cast<uint64_t>(size->rounded_up());
}

Task<> load_into(Catalog& catalog, std::string scope, std::string id, std::vector<Record>& records) {
  std::optional<Record> record = co_await catalog.load(std::move(scope), std::move(id));
  if (record) records.push_back(std::move(*record));
}

Task<> remove_all_but_usage(Archive& archive, const Index& index, const Record& run) {
  constexpr uint64_t kBytesOfFolderAndFile = 8192;
  std::vector<Record> clusters(1, run);
  for (const std::string& id : run.clusters) clusters.push_back(index.get(run.scope, id).value_or(Record()));
  co_await archive.remove(run);
  for (const Record& cluster : clusters) {
    if (cluster.held.empty() || cluster.name == kOnlyUsage || index.get(run.scope, cluster.id)) continue;
    Record rest{.id = run_id({cluster.id, kOnlyUsage}),
                .scope = cluster.scope,
                .kind = cluster.kind,
                .name = kOnlyUsage,
                .is_part = true,
                .created_at = cluster.created_at,
                .ended_at = cluster.ended_at,
                .outcome = cluster.outcome,
                .held = cluster.held};
    rest.bytes = kBytesOfFolderAndFile + to_json_text(rest.to_json()).size();
    co_await archive.save(std::move(rest));
  }
}

}  // namespace

std::optional<Duration> parse_age(std::string_view text) {
  constexpr double kMostDays = 36'500;
  constexpr size_t kMostBytes = 100;  // Each unit is a level of recursion.
  text = trim(text);
  if (text.size() > kMostBytes || parse_real(text)) return std::nullopt;
  const size_t unit = text.find_first_of("dw");
  if (unit == std::string_view::npos) return parse_duration(text);
  const double days = parse_real(text.substr(0, unit)).value_or(-1) * (text[unit] == 'w' ? 7 : 1);
  const std::optional<Duration> rest = unit + 1 == text.size() ? 0s : parse_age(text.substr(unit + 1));
  return days >= 0 && days <= kMostDays && rest ? std::optional(scale(24h, days) + *rest) : std::nullopt;
}

Limits Limits::parse(const std::array<std::string, 3>& texts, const std::array<const char*, 3>& names) {
  Limits limits;
  if (!texts[0].empty()) limits.max_age = parse_age(texts[0]).value_or(0s);
  if (limits.max_age <= 0s) throw Error("{}: {:?} is not a time such as 30d or 12h", names[0], texts[0]);
  if (!texts[1].empty()) limits.max_bytes = parse_size(texts[1], names[1]);
  if (!texts[2].empty()) limits.max_run_bytes = parse_size(texts[2], names[2]);
  return limits;
}

uint64_t Archive::run_cap(const std::string& scope) const {
  const uint64_t cap = limits_.max_run_bytes.value_or(limits_.max_bytes / 10);
  return cap_halvings_.contains(scope) ? cap >> cap_halvings_.at(scope) : cap;
}

Task<std::vector<Record>> Archive::find(Query query) { co_return index_.find(query, index_.scopes()); }

void Archive::try_to_index(const Record& record) try {
  index_.put(std::vector(1, record));
  unindexed_.erase(record.folder());
} catch (const Error&) {
  // The index may share a full volume with the store, whose writes can wait elsewhere.
  unindexed_[record.folder()] = record;
}

Task<> Archive::save(Record record) {
  // Indexed first, so that a crash leaves no files that retention does not know of.
  if (!record.ended_at) try_to_index(record);
  co_await store_.put(record.folder() + kRecordFile, to_pretty_json_text(record.to_json()));
  if (record.ended_at) try_to_index(record);
}

Task<> Archive::mend_index() {
  index_.replace_if_damaged();
  for (const auto& refused : std::map(unindexed_)) try_to_index(refused.second);
  if (!index_.is_complete()) co_await sync_index();
}

Task<bool> Archive::is_unwanted(std::string scope, std::string id, Time ended_at) {
  // Nothing can be deleted before it is recorded, so a run that has just ended needs no look at the store.
  constexpr Duration kJustEnded = 3s;
  if (ended_at + limits_.max_age < os::wall_now()) co_return true;
  if (ended_at + kJustEnded > os::wall_now()) co_return false;
  const std::optional<std::string> tombstone = co_await store_.read(tombstones_folder(scope) + id);
  co_return tombstone.has_value();
}

Task<> Archive::forget(const Record& run) {
  co_await store_.remove(run.folder());
  unindexed_.erase(run.folder());
  index_.erase(run);
  for (const SharedFile& file : run.shared_files()) {
    if (!index_.is_used(run.scope, file.hash)) co_await store_.remove(file.key);
  }
}

Task<> Archive::remove(Record run) {
  if (!run.ended_at) throw Error("{} {} is still going, so its run {} stays", run.kind, run.name, run.id);
  // Without the whole index, other runs' use of its code and clusters is unknown.
  if (!index_.is_complete()) throw Error("the history's index is being rebuilt; try again in a moment");
  co_await forget(run);
  const Strings ids = {run.id, run.job_key};
  for (const std::string& id : ids) {
    if (!id.empty() && *run.ended_at + limits_.max_age >= os::wall_now())
      co_await store_.put(tombstones_folder(run.scope) + id, format_time(*run.ended_at));
  }
  for (const std::string& id : run.clusters) {
    const std::optional<Record> cluster = index_.get(run.scope, id);
    if (!cluster || !cluster->is_part || !cluster->ended_at || index_.is_used(run.scope, id)) continue;
    // A cluster that outlived its job has hours to report until it expires itself.
    const Time limit = os::wall_now() - limits_.max_age;
    if (*run.ended_at >= limit || *cluster->ended_at < limit) co_await forget(*cluster);
  }
}

Task<> Archive::index_runs(std::string scope, Strings ids) {
  constexpr size_t kAtOnce = 16;
  constexpr size_t kInOneTransaction = 1000;
  std::vector<Record> records;
  while (!ids.empty()) {
    std::vector<Task<>> loads;
    for (; loads.size() < kAtOnce && !ids.empty(); ids.pop_back())
      loads.push_back(load_into(*this, scope, ids.back(), records));
    co_await os::all(std::move(loads));
    if (records.size() < kInOneTransaction && !ids.empty()) continue;
    // What this process has saved meanwhile is newer.
    std::erase_if(records, [&](const Record& run) { return !run.ended_at && index_.get(scope, run.id); });
    index_.put(std::exchange(records, {}));
  }
}

Task<> Archive::sync_scope(std::string scope) {
  const Strings indexed = index_.ids_in(scope);
  Strings stored = co_await store_.subfolders(runs_folder(scope));
  std::erase_if(stored, std::not_fn(is_run_id));
  std::ranges::sort(stored);
  Strings missing;
  std::ranges::set_difference(stored, indexed, std::back_inserter(missing));
  co_await index_runs(scope, std::move(missing));
  Strings gone;
  std::ranges::set_difference(indexed, stored, std::back_inserter(gone));
  for (const std::string& id : gone) {
    if (const std::optional<Record> run = index_.get(scope, id); run && run->ended_at) index_.erase(*run);
  }
}

Task<> Archive::sync_index() {
  Strings scopes = co_await store_.subfolders(kVersionFolder);
  for (const std::string& scope : index_.scopes()) {
    if (std::ranges::count(scopes, scope) == 0) scopes.push_back(scope);
  }
  for (const std::string& scope : scopes) {
    if (is_alphanumeric_or(".-", scope) && !scope.starts_with('.')) co_await sync_scope(scope);
  }
  index_.mark_complete();
}

Task<> Archive::remove_old_tombstones() {
  if (os::monotonic_now() < tombstones_due_) co_return;
  const Strings scopes = co_await store_.subfolders(kVersionFolder);
  for (const std::string& scope : scopes) {
    const std::vector<store::Entry> tombstones = co_await store_.list(tombstones_folder(scope));
    for (const store::Entry& tombstone : tombstones) {
      const std::string key = tombstones_folder(scope) + tombstone.key;
      const std::optional<std::string> ended_at = co_await store_.read(key);
      if (parse_time(ended_at.value_or("")).value_or(Time()) + limits_.max_age < os::wall_now())
        co_await store_.remove(key);
    }
  }
  tombstones_due_ = os::monotonic_now() + 24h;
}

Task<> Archive::enforce_limits() {
  constexpr unsigned kMostHalvings = 6;
  if (!index_.is_complete()) co_return;
  for (bool more = true; more;) {
    const std::vector<Record> expired = index_.oldest("", os::wall_now() - limits_.max_age);
    for (const Record& run : expired) co_await remove(run);
    more = !expired.empty();
  }
  while (true) {
    const std::map<std::string, uint64_t> sizes = index_.bytes_by_scope();
    uint64_t total = 0;
    for (const auto& size : sizes) total += size.second;
    if (total <= limits_.max_bytes) {
      for (auto& scope : cap_halvings_) --scope.second;
      std::erase_if(cap_halvings_, [](const auto& scope) { return scope.second == 0; });
      break;
    }
    // The namespace that takes the most pays. If that is all in running runs, its cap shrinks instead.
    const auto largest = std::ranges::max_element(sizes, {}, [](const auto& size) { return size.second; });
    const std::vector<Record> oldest = index_.oldest(largest->first, Time::max());
    if (oldest.empty()) {
      unsigned& halvings = cap_halvings_[largest->first];
      halvings = std::min(halvings + 1, kMostHalvings);
      break;
    }
    for (auto run = oldest.begin(); run != oldest.end() && total > limits_.max_bytes; ++run) {
      total -= std::min(total, size_with_parts(*run));
      co_await remove_all_but_usage(*this, index_, *run);
    }
  }
  co_await remove_old_tombstones();
}

uint64_t Archive::size_with_parts(const Record& run) const {
  uint64_t bytes = run.bytes;
  for (const StoredPackage& package : run.code) bytes += package.bytes;
  for (const std::string& id : run.clusters) bytes += index_.get(run.scope, id).value_or(Record()).bytes;
  return bytes;
}

}  // namespace helio::history
