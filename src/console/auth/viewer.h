#pragma once

#include <set>

#include "console/expiring.h"
#include "console/setup.h"
#include "kube/client.h"
#include "os/semaphore.h"

namespace helio::console {

/// Something that Kubernetes allows a user or not.
struct Right {
  std::string verb;
  std::string group;
  std::string resource;
  std::string subresource = {};

  /// On one of Ray's kinds.
  static Right to(std::string verb, std::string_view kind);
  auto operator<=>(const Right&) const = default;
};

using Rights = std::vector<Right>;

/// To reach a head's dashboard.
Rights rights_to_forward();
/// To submit a job with its code, which waits in Secrets until the cluster has started.
Rights rights_to_submit_code();

/// What the history has for a viewer. `trouble` says why that is less than it should be.
struct Histories {
  Catalogs catalogs;
  std::string trouble = {};
};

/// Somebody who is logged in. Kubernetes decides what they may see and do. Calls throw Error.
class Viewer {
 public:
  /// `client` has the viewer's own credentials. It is unset on this machine.
  Viewer(const Setup& setup, std::optional<kube::Client> client)
      : setup_(setup), client_(std::move(client)) {}
  virtual ~Viewer() = default;

  /// Returns false once the login has ended. It may renew the credentials.
  virtual Task<bool> is_still_in() { co_return true; }
  /// Empty unless the viewer has logged in with one.
  [[nodiscard]] virtual std::string token() const { return ""; }

  Task<std::string> name();
  /// Throws Error on this machine.
  kube::Client& client();
  /// Whether the viewer has the right in `ns` or, if that is empty, in all namespaces.
  Task<bool> may(Right right, std::string ns);
  Task<bool> may_all(Rights rights, std::string ns);
  /// Those of `namespaces` in which the viewer has the right.
  Task<std::set<std::string>> where_may(Right right, Strings namespaces);
  /// An empty `ns` means all.
  Task<Histories> histories(std::string ns);

  /// Answers that take long to work out, by request.
  Expiring<std::string, Json> slow_answers;

 protected:
  /// Keeps the address of the client, to which other objects refer.
  void use_client(kube::Client client) { client_ = std::move(client); }

 private:
  Task<bool> ask(Right right, std::string ns);
  Task<> add_if_may(Right right, std::string ns, std::set<std::string>& allowed);

  const Setup& setup_;
  std::optional<kube::Client> client_;
  std::string name_;
  Expiring<std::pair<Right, std::string>, bool> rights_;
  Expiring<std::string, Histories> histories_;
  os::Semaphore reviews_{16};
};

/// A right that is taken away, or a token that is revoked, counts for at most this long.
inline constexpr Duration kRightsLife = 30s;

}  // namespace helio::console
