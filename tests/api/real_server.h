#pragma once

#include <memory>
#include <string>

#include "base/encoding.h"
#include "kube/client.h"
#include "os/system.h"
#include "support/check.h"

namespace helio::testing {

/// The API server in TEST_KUBECONFIG, which must be a test's own, and a fresh namespace on it.
struct RealServer {
  RealServer() {
    os::block_on(client.create(yaml("{apiVersion: v1, kind: Namespace, metadata: {name: " + ns + "}}")));
  }

  static kube::Access access() {
    const StringMap environment = os::environment();
    const std::string file = lookup(environment, "TEST_KUBECONFIG");
    if (file.empty()) throw Error("these tests need an API server of their own; run them with ./dev test");
    return kube::find_access({.kubeconfig = file}, environment);
  }

  [[nodiscard]] Json config_map(const std::string& name) const {
    return yaml(
        fmt::format("{{apiVersion: v1, kind: ConfigMap, metadata: {{namespace: {}, name: {}}}}}", ns, name));
  }

  kube::Client client{std::make_shared<kube::Credentials>(access()), std::nullopt};
  std::string ns = "test-" + to_hex(os::random_bytes(4));
};

}  // namespace helio::testing
