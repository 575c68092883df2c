#pragma once

#include "history/archive.h"
#include "net/target.h"
#include "recorder/api/gate.h"

namespace helio::recorder {

/// Answers `remote::History`. A caller sees only the namespaces whose Pods' logs they may read.
class Api {
 public:
  Api(history::Archive& archive, kube::Client& client, std::string own_ns)
      : archive_(archive), client_(client), gate_(client, std::move(own_ns)) {}

  Task<net::Response> answer(net::Request request);

 private:
  Task<net::Response> route(const net::Request& request);

  history::Archive& archive_;
  kube::Client& client_;
  Gate gate_;
};

}  // namespace helio::recorder
