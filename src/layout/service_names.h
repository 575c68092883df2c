#pragma once

/// What the names of a cluster's Services end in. Users' programs and manifests spell them out.
namespace helio::layout {

inline constexpr const char* kHeadServiceSuffix = "-head-svc";
inline constexpr const char* kServeServiceSuffix = "-serve-svc";
inline constexpr const char* kHeadlessServiceSuffix = "-headless";

}  // namespace helio::layout
