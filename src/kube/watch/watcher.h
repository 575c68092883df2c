#pragma once

#include <string>

#include "kube/client.h"
#include "kube/watch/progress.h"
#include "kube/watch/store.h"

namespace helio::kube {

struct WatchOptions {
  bool try_streamed_list = true;
  /// Each watch asks for between this and twice this. Only the server enforces it.
  Duration shortest_watch = 300s;
  /// How long past that a silent connection is given before it counts as half-open.
  Duration grace = 5s;
  /// Servers send a bookmark each minute. A watch that says nothing for longer may be frozen in a proxy,
  /// where no keep-alive can tell, so it is resumed on another connection.
  Duration longest_silence = 70s;
  /// How long a streamed list may stall before a plain one is tried.
  Duration streamed_list_patience = 10s;
  /// It is no fault if the server lacks the kind. It is looked for again all the same.
  bool is_optional = false;
};

/// Keeps a cache equal to a selection of the API server's objects.
class Watcher {
 public:
  Watcher(Client& client, Selection selection, Cache& cache, WatchOptions options = {});

  /// Recovers from every failure, until cancelled.
  Task<> run();
  /// What last went wrong, or nothing since the last success.
  [[nodiscard]] const std::string& last_error() const { return last_error_; }
  /// Whether the server has said that it has no such kind.
  [[nodiscard]] bool kind_is_missing() const { return last_refusal_ == 404; }
  [[nodiscard]] bool is_forbidden() const { return last_refusal_ == 403; }
  [[nodiscard]] size_t watches_opened() const { return watches_opened_; }

 private:
  Task<WatchProgress::Ending> attempt();
  void forget_error();
  Task<> list();
  Task<> watch();
  Task<> until_silent();

  Client& client_;
  Selection selection_;
  Cache& cache_;
  WatchOptions options_;
  WatchProgress progress_;
  std::string last_error_;
  int last_refusal_ = 0;
  size_t watches_opened_ = 0;
  Instant heard_at_;
};

}  // namespace helio::kube
