#pragma once

#include "history/record.h"
#include "store/store.h"

namespace helio::history {

/// Which runs to list. Empty members match every run.
struct Query {
  std::string ns = {};    ///< On Kubernetes. Empty for all that the caller may read.
  std::string name = {};  ///< A name or an id.
  Strings kinds = {};
  std::string object_uid = {};
  std::optional<int64_t> attempt = {};
  std::optional<Time> since = {};  ///< Runs that were still going at this time or later.
  bool only_failed = false;
  std::string selector = {};  ///< On labels, as kubectl takes it.
  int64_t limit = 1;
  bool with_parts = false;  ///< Also the clusters of jobs, services and pools.
  std::optional<Time> created_by =
      {};                 ///< Runs that began at this time or earlier, for the next page of a list.
  std::string text = {};  ///< A part of the name, owner, command or id, in any case.
  std::string owner = {};
  Strings outcomes = {};
  std::string cluster = {};     ///< The id of a cluster that the run has used.
  bool only_with_gpus = false;  ///< Clusters that have held any.
  std::string sort = {};        ///< "name" or "duration". By default, the time of creation.
  bool is_ascending = false;

  [[nodiscard]] Json to_json() const;
  static Query from(JsonView json);
};

/// A history as its readers see it: the store's files, and a list of its runs. Calls throw Error.
class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual store::Source& files() = 0;
  /// The summaries of the matching runs, newest first unless the query has another order.
  virtual Task<std::vector<Record>> find(Query query) = 0;
  /// Refuses a run that is still going.
  virtual Task<> remove(Record run) = 0;
  /// Whether `find` may have missed runs, since the index is being rebuilt.
  [[nodiscard]] virtual bool is_partial() const = 0;

  /// A JSON file of the run with this id and scope, or null if it has none.
  Task<Json> read_json(std::string scope, std::string id, std::string name);
  /// The whole record, if the store has one.
  Task<std::optional<Record>> load(std::string scope, std::string id);
  /// Copies a stored file of any size to a descriptor. Throws Error unless it has `bytes` bytes.
  Task<> download(std::string key, uint64_t bytes, int output);
};

}  // namespace helio::history
