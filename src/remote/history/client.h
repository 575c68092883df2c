#pragma once

#include "history/catalog.h"
#include "kube/client.h"
#include "os/semaphore.h"

namespace helio::remote {

/// No recorder can be asked. The message says what is missing.
class NoHistory : public Error {
 public:
  using Error::Error;
};

/// A recorder's history, reached through the API server's proxy.
class History final : public history::Catalog, public store::Source {
 public:
  /// Finds the recorder that records namespace `ns`. Throws NoHistory.
  static Task<std::unique_ptr<History>> of_namespace(kube::Client& client, std::string ns);
  /// Finds every recorder that the user can know of. `ns` is the user's own namespace. `note` is told if
  /// there may be more.
  static Task<std::vector<std::unique_ptr<History>>> all(kube::Client& client, std::string ns,
                                                         std::function<void(std::string_view)> note);

  /// `role_ns` is set for a recorder that has rights only in some namespaces, and names the one to ask about.
  History(kube::Client& client, std::string recorder_ns, std::string role_ns)
      : client_(client), recorder_ns_(std::move(recorder_ns)), role_ns_(std::move(role_ns)) {}

  store::Source& files() override { return *this; }
  Task<std::vector<history::Record>> find(history::Query query) override;
  Task<> remove(history::Record run) override;
  [[nodiscard]] bool is_partial() const override { return is_partial_; }
  Task<std::optional<std::string>> get(std::string key, uint64_t offset, size_t most) override;
  Task<std::vector<store::Entry>> list(std::string folder) override;

 private:
  Task<std::string> make_ticket();
  Task<net::Response> send(std::string method, std::string target, std::string ticket);
  Task<net::Response> call(std::string method, std::string target);
  Task<std::string> explain_silence(std::string error);

  kube::Client& client_;
  std::string recorder_ns_;
  std::string role_ns_;
  std::string ticket_;
  os::Semaphore logging_in_{1};
  bool deletes_ = false;
  bool is_partial_ = false;
};

}  // namespace helio::remote
