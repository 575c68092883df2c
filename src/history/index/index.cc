#include "history/index/index.h"

#include <array>

#include "base/size.h"
#include "history/index/selector.h"
#include "history/pod_amounts.h"
#include "os/event_loop.h"

namespace helio::history {
namespace {

constexpr int64_t kSchemaVersion = 2;
/// Stands for the end of a run that is still going.
constexpr int64_t kNotEnded = std::numeric_limits<int64_t>::max();

// `labels` has a line "key=value" for each label, and `words` is what a search looks in. The summary is last,
// so that a scan need not read it.
constexpr std::array kSchema = {
    "CREATE TABLE runs (scope, id, kind, name, uid, job_key, attempt, is_part, outcome, has_gpus, created, "
    "ended, bytes, owner, labels, words, summary, UNIQUE (id, scope))",
    "CREATE INDEX by_time ON runs (created)",
    "CREATE INDEX by_scope ON runs (scope, created, bytes)",
    "CREATE INDEX by_name ON runs (name, created)",
    "CREATE INDEX by_job ON runs (job_key)",
    "CREATE INDEX by_end ON runs (ended)",
    "CREATE TABLE uses (scope, target, run, bytes, PRIMARY KEY (scope, target, run)) WITHOUT ROWID",
    "CREATE INDEX by_user ON uses (scope, run)",
    "CREATE TABLE facts (name PRIMARY KEY)"};

int64_t milliseconds_of(Time time) { return time.time_since_epoch().count(); }

/// Builds a WHERE clause. Users' text goes only into its values.
struct Conditions {
  void add(const std::string& sql, const Database::Values& more = {}) {
    parts.push_back(sql);
    values.insert(values.end(), more.begin(), more.end());
  }

  void add_one_of(const std::string& column, const Strings& texts) {
    add(column + " IN (SELECT value FROM json_each(?))", {to_json_text(to_json(texts))});
  }

  void add(const Requirement& requirement) {
    Database::Values lines;
    for (const std::string& value : requirement.values)
      lines.emplace_back(fmt::format("\n{}={}\n", requirement.key, value));
    if (lines.empty()) lines.emplace_back(fmt::format("\n{}=", requirement.key));
    add(fmt::format("{}({})", requirement.is_negated ? "NOT " : "",
                    join(Strings(lines.size(), "instr(labels, ?)"), " OR ")),
        lines);
  }

  Strings parts;
  Database::Values values;
};

void add_filters(const Query& query, Conditions& where) {
  // A cluster that is part of another run is found only when asked for by name.
  if (query.name.empty() && !query.with_parts) where.add("NOT is_part");
  if (query.created_by) where.add("created <= ?", {milliseconds_of(*query.created_by)});
  if (!query.name.empty()) where.add(is_run_id(query.name) ? "id = ?" : "name = ?", {query.name});
  if (!query.kinds.empty()) where.add_one_of("kind", query.kinds);
  if (!query.object_uid.empty()) where.add("uid = ?", {query.object_uid});
  if (query.attempt) where.add("attempt = ?", {*query.attempt});
  if (query.only_failed) where.add("outcome IN ('Failed', 'Lost')");
  if (!query.outcomes.empty()) where.add_one_of("outcome", query.outcomes);
  if (!query.text.empty()) where.add("instr(words, ?)", {to_lower(query.text)});
  if (!query.owner.empty()) where.add("owner = ?", {query.owner});
  if (query.only_with_gpus) where.add("has_gpus");
  for (const Requirement& requirement : parse_selector(query.selector)) where.add(requirement);
}

std::string order_of(const Query& query) {
  const char* way = query.is_ascending ? "ASC" : "DESC";
  if (query.sort == "name") return fmt::format("name {0}, created {0}", way);
  if (query.sort == "duration")
    return fmt::format("min(ended, {}) - created {}", milliseconds_of(os::wall_now()), way);
  return fmt::format("created {0}, attempt {0}", way);
}

}  // namespace

Index::Index(os::Path file) : file_(std::move(file)) {
  try {
    open();
  } catch (const DamagedDatabase&) {
    open();
  }
}

void Index::replace_if_damaged() {
  if (database_->is_damaged()) open();
}

void Index::open() {
  is_complete_ = false;
  database_ = std::make_unique<Database>(file_);
  // Nothing is lost with the index, and the recorder's image has no folder for temporary files.
  for (const char* pragma : {"synchronous = OFF", "temp_store = MEMORY"})
    database_->run(fmt::format("PRAGMA {}", pragma));
  const auto version = [&] { return database_->number("PRAGMA user_version"); };
  const auto create = [&] {
    if (version() != 0) return;
    for (const char* sql : kSchema) database_->run(sql);
    database_->run(fmt::format("PRAGMA user_version = {}", kSchemaVersion));
  };
  if (version() == 0) database_->transact(create);
  if (version() != kSchemaVersion) database_->give_up("it is of another version");
  is_complete_ = database_->number("SELECT count(*) FROM facts WHERE name = 'complete'") > 0;
}

void Index::mark_complete() {
  database_->run("INSERT OR IGNORE INTO facts VALUES ('complete')");
  is_complete_ = true;
}

void Index::put(const std::vector<Record>& records) {
  database_->transact([&] {
    for (const Record& run : records) {
      std::string labels = "\n";
      for (const auto& [key, value] : run.labels) labels += fmt::format("{}={}\n", key, value);
      const bool has_gpus =
          std::ranges::any_of(run.held, [](const Holding& one) { return gpus_in(one.seconds) > 0; });
      database_->run(
          "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          {run.scope, run.id, run.kind, run.name, run.object_uid, run.job_key, run.attempt,
           run.is_part ? 1 : 0, std::string(to_string(run.outcome)), has_gpus ? 1 : 0,
           milliseconds_of(run.created_at), run.ended_at ? milliseconds_of(*run.ended_at) : kNotEnded,
           static_cast<int64_t>(run.bytes), run.whose(), labels,
           to_lower(join({run.name, run.whose(), run.entrypoint, run.id}, "\n")),
           to_json_text(run.to_summary())});
      database_->run("DELETE FROM uses WHERE scope = ? AND run = ?", {run.scope, run.id});
      const auto use = [&](const std::string& target, uint64_t bytes) {
        database_->run("INSERT OR IGNORE INTO uses VALUES (?, ?, ?, ?)",
                       {run.scope, target, run.id, static_cast<int64_t>(bytes)});
      };
      for (const std::string& cluster : run.clusters) use(cluster, 0);
      for (const SharedFile& file : run.shared_files()) use(file.hash, file.bytes);
    }
  });
}

void Index::erase(const Record& record) {
  database_->transact([&] {
    database_->run("DELETE FROM runs WHERE scope = ? AND id = ?", {record.scope, record.id});
    database_->run("DELETE FROM uses WHERE scope = ? AND run = ?", {record.scope, record.id});
  });
}

std::vector<Record> Index::select(const std::string& clauses, const Database::Values& values) const {
  std::vector<Record> records;
  for (const std::string& summary : database_->run("SELECT summary FROM runs " + clauses, values)) {
    if (const Json json = parsed_or_null(parse_json, summary); json.is_object())
      records.push_back(Record::from(json));
  }
  return records;
}

std::vector<Record> Index::find(const Query& query, const Strings& scopes) const {
  Conditions where;
  if (scopes.size() == 1 && query.name.empty() && query.cluster.empty()) {
    where.add("scope = ?", {scopes.front()});
  } else {
    // A plus keeps SQLite from choosing that column's index.
    where.add_one_of("+scope", scopes);
  }
  add_filters(query, where);
  const char* index = query.name.empty() || is_run_id(query.name) ? "" : "INDEXED BY by_name ";
  // Few runs have ended lately, so it is quicker to sort those than to go through all in order.
  const bool is_recent = query.name.empty() && query.cluster.empty() && query.since > os::wall_now() - 48h;
  if (is_recent) index = "INDEXED BY by_end ";
  if (query.since) where.add(is_recent ? "ended >= ?" : "+ended >= ?", {milliseconds_of(*query.since)});
  if (!query.cluster.empty())
    where.add("id IN (SELECT run FROM uses WHERE scope IN (SELECT value FROM json_each(?)) AND target = ?)",
              {to_json_text(to_json(scopes)), query.cluster});
  where.values.emplace_back(query.limit);
  return select(
      fmt::format("{}WHERE {} ORDER BY {} LIMIT ?", index, join(where.parts, " AND "), order_of(query)),
      where.values);
}

std::optional<Record> Index::get(const std::string& scope, const std::string& id) const {
  std::vector<Record> found = select("WHERE scope = ? AND id = ?", {scope, id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::optional<Record> Index::with_job_key(const std::string& scope, const std::string& key) const {
  std::vector<Record> found = select("WHERE job_key = ? AND +scope = ?", {key, scope});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

Strings Index::scopes() const { return database_->run("SELECT DISTINCT scope FROM runs"); }

Strings Index::ids_in(const std::string& scope) const {
  return database_->run("SELECT id FROM runs WHERE scope = ? ORDER BY id", {scope});
}

std::vector<Record> Index::unended() const { return select("WHERE ended = ?", {kNotEnded}); }

std::vector<Record> Index::unended_users_of(const Record& cluster) const {
  return select(
      "WHERE scope = ?1 AND id IN (SELECT run FROM uses WHERE scope = ?1 AND target = ?2) AND +ended = ?3",
      {cluster.scope, cluster.id, kNotEnded});
}

bool Index::has_ended(const std::string& id) const {
  return !database_->run("SELECT 1 FROM runs WHERE id = ? AND +ended < ?", {id, kNotEnded}).empty();
}

bool Index::is_used(const std::string& scope, const std::string& target) const {
  return !database_->run("SELECT 1 FROM uses WHERE scope = ? AND target = ? LIMIT 1", {scope, target})
              .empty();
}

int64_t Index::count() const { return database_->number("SELECT count(*) FROM runs"); }

std::map<std::string, uint64_t> Index::bytes_by_scope() const {
  std::map<std::string, uint64_t> sizes;
  for (const char* sql :
       {"SELECT scope || ' ' || sum(bytes) FROM runs GROUP BY scope",
        "SELECT scope || ' ' || max(bytes) FROM uses WHERE bytes > 0 GROUP BY scope, target"}) {
    for (const std::string& row : database_->run(sql)) {
      const auto [scope, bytes] = cut_at(' ', row);
      sizes[scope] += size_or_zero(parse_integer(bytes));
    }
  }
  return sizes;
}

std::vector<Record> Index::oldest(const std::string& scope, Time limit) const {
  return select(
      "WHERE ended < ?1 AND (?2 = '' OR +scope = ?2) AND NOT (is_part AND EXISTS "
      "(SELECT 1 FROM uses WHERE uses.scope = runs.scope AND target = runs.id)) ORDER BY " +
          std::string(scope.empty() ? "" : fmt::format("name = '{}', ", kOnlyUsage)) + "ended LIMIT 100",
      {milliseconds_of(limit), scope});
}

}  // namespace helio::history
