#pragma once

#include <string>

#include "base/json.h"

/// Code that is kept in Kubernetes, so that the operator can upload it to any new head. A runtime environment
/// names it as it would any uploaded package, by a gcs:// URI. Each package has a small index Secret, which
/// owns the Secrets that hold the package's parts.
namespace helio::model::stored_code {

/// The limit on all packages of one object together, zipped. Kubernetes keeps them in etcd.
inline constexpr size_t kMaxBytes = size_t{10} << 20U;
/// A Secret holds at most 1 MiB.
inline constexpr size_t kPartBytes = size_t{768} << 10U;

/// The operator uploads no Secret of another type.
inline constexpr const char* kSecretType = "heliostat.dev/code";
/// The keys of an index, and the key of a part.
inline constexpr const char* kPackageKey = "package";
inline constexpr const char* kCountKey = "parts";
inline constexpr const char* kHashKey = "sha1";
inline constexpr const char* kBytesKey = "bytes";

std::string index_name(const std::string& prefix, const std::string& package);
std::string part_name(const std::string& index, size_t number);

/// The names of the uploaded packages that a job's request or a Serve configuration needs.
Strings packages_in(JsonView request_or_config);

}  // namespace helio::model::stored_code
