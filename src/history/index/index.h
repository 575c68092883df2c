#pragma once

#include "history/catalog.h"
#include "history/index/sqlite.h"

namespace helio::history {

/// The name of a record that only keeps what a cluster held, after its logs have had to make room.
inline constexpr const char* kOnlyUsage = "(usage)";

/// The summaries of a store's runs, for lists and for retention. It is a cache: a file that is missing,
/// damaged or of another version is made afresh. Calls throw Error.
class Index {
 public:
  explicit Index(os::Path file);

  /// Starts again with an empty file, if a call has found this one damaged.
  void replace_if_damaged();

  void put(const std::vector<Record>& records);
  void erase(const Record& record);

  /// False until the index has been compared with the whole store once.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  void mark_complete();

  [[nodiscard]] std::vector<Record> find(const Query& query, const Strings& scopes) const;
  [[nodiscard]] std::optional<Record> get(const std::string& scope, const std::string& id) const;
  /// The run that has recorded this job of Ray's.
  [[nodiscard]] std::optional<Record> with_job_key(const std::string& scope, const std::string& key) const;
  [[nodiscard]] Strings scopes() const;
  [[nodiscard]] Strings ids_in(const std::string& scope) const;
  [[nodiscard]] std::vector<Record> unended() const;
  [[nodiscard]] std::vector<Record> unended_users_of(const Record& cluster) const;
  [[nodiscard]] bool has_ended(const std::string& id) const;
  /// Whether any run uses this cluster or package, given by its id or hash.
  [[nodiscard]] bool is_used(const std::string& scope, const std::string& target) const;

  [[nodiscard]] int64_t count() const;
  /// The size of each scope's runs and packages.
  [[nodiscard]] std::map<std::string, uint64_t> bytes_by_scope() const;
  /// The runs that ended longest ago and before `limit`, without clusters that other runs need. An empty
  /// `scope` means all.
  [[nodiscard]] std::vector<Record> oldest(const std::string& scope, Time limit) const;

 private:
  void open();
  [[nodiscard]] std::vector<Record> select(const std::string& clauses, const Database::Values& values) const;

  os::Path file_;
  std::unique_ptr<Database> database_;
  bool is_complete_ = false;
};

}  // namespace helio::history
