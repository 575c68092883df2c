#pragma once

#include <string>

#include "kube/client.h"
#include "kube/watch/progress.h"
#include "kube/watch/store.h"

namespace helio::kube {

struct WatchOptions {
  bool try_streamed_list = true;
  /// Each watch sets `timeoutSeconds` to between this and twice this. Only the server enforces it.
  Duration shortest_watch = 300s;
  /// How long after that timeout a silent connection is treated as half-open and closed.
  Duration grace = 5s;
  /// A watch that is silent for this long is resumed on a new connection. Servers send a bookmark every
  /// minute, so it is probably stuck in a proxy, which TCP keep-alive cannot detect.
  Duration longest_silence = 70s;
  /// How long a streamed list may stall before a plain one is tried.
  Duration streamed_list_patience = 10s;
  /// If set, it is not an error for this kind to be missing or forbidden. The watcher keeps retrying anyway.
  bool is_optional = false;
};

/// Lists and watches a selection of objects, and keeps a cache in sync with them.
class Watcher {
 public:
  Watcher(Client& client, Selection selection, Cache& cache, WatchOptions options = {});

  /// Runs until cancelled, and retries after every failure.
  Task<> run();
  /// The last error, or "" if a request has succeeded since.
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
