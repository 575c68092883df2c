#pragma once

#include "console/setup.h"
#include "kube/api.h"
#include "kube/watch/store.h"

namespace helio::console {

class Console {
 public:
  /// Listens at once. Throws Error.
  explicit Console(Setup setup);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  [[nodiscard]] uint16_t port() const;
  /// Unless it is shared: an address that admits a browser, any number of times or only once.
  std::string address_with_key(bool works_once);
  /// For a caller that watches these objects anyway, and will pass on what it sees. Call it before `run`.
  kube::Cache& cache_fed_by_caller(const kube::Selection& selection);

  /// Serves until cancelled.
  Task<> run();

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace helio::console
