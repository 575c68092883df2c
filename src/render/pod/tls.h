#pragma once

#include <vector>

#include "model/cluster/cluster.h"
#include "render/settings.h"

/// Mutual TLS between Ray's nodes. The operator makes an authority and two keys for each cluster. Each Pod
/// signs a certificate for its own address before Ray starts, so no Secret changes when a Pod is added.
namespace helio::render {

/// Where a running Pod got its certificate under `tlsOptions`.
enum class TlsSource : uint8_t { kNone, kOwnCertificate, kCertManager };
TlsSource tls_source_of(JsonView pod_spec);

/// Whether new Pods use TLS. They follow the running head, if there is one; see `Auth` for `head_auth`.
bool uses_tls(const model::RayCluster& cluster, JsonView head_auth);

std::string authority_secret_name(const model::RayCluster& cluster);
std::string authority_common_name(const model::RayCluster& cluster);
/// The Secrets without their data: first the authority's, then those of the head and of the workers.
std::vector<Json> tls_secrets(const model::RayCluster& cluster);

/// Makes an init container, which runs a script in bash, write the Pod's certificate first.
void add_certification(const model::RayCluster& cluster, const model::GroupSpec& group,
                       const Settings& settings, Json& container, Json& pod_spec);
/// Gives that certificate to a container that runs Ray.
void add_tls_settings(Json& container);

}  // namespace helio::render
