#pragma once

#include "history/archive.h"
#include "kube/client.h"
#include "remote/history/protocol.h"

namespace helio::recorder {

/// The archive as one user may see it: only the namespaces whose Pods' logs they may read. A refusal is
/// thrown as remote::NoHistory. It remembers which namespaces exist, so keep it for a minute at most.
class ReadableHistory final : public history::Catalog, public store::Source {
 public:
  /// Whether the user has the right in `ns` or, if that is empty, in all namespaces.
  using May = std::function<Task<bool>(remote::Right, std::string ns)>;

  ReadableHistory(history::Archive& archive, kube::Client& client, May may)
      : archive_(archive), client_(client), may_(std::move(may)) {}

  store::Source& files() override { return *this; }
  Task<std::vector<history::Record>> find(history::Query query) override;
  /// Goes only by the run's namespace and id.
  Task<> remove(history::Record run) override;
  [[nodiscard]] bool is_partial() const override { return archive_.is_partial(); }
  Task<std::optional<std::string>> get(std::string key, uint64_t offset, size_t most) override;
  Task<std::vector<store::Entry>> list(std::string folder) override;

 private:
  Task<> require(remote::Right right, std::string ns);
  /// The scope of the namespace as it is now. Empty if there is no such namespace.
  Task<std::string> present_scope(std::string ns);
  Task<std::string> scope_for(std::string ns);
  Task<> add_if_readable(std::string scope, Strings& scopes);
  Task<> check_key(std::string key);

  history::Archive& archive_;
  kube::Client& client_;
  May may_;
  StringMap present_;  ///< Scopes, by namespace.
};

}  // namespace helio::recorder
