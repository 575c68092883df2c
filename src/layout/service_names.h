#pragma once

/// The suffixes of a cluster's Service names. Users' programs and manifests hard-code these names.
namespace helio::layout {

inline constexpr const char* kHeadServiceSuffix = "-head-svc";
inline constexpr const char* kServeServiceSuffix = "-serve-svc";
inline constexpr const char* kHeadlessServiceSuffix = "-headless";

}  // namespace helio::layout
