#pragma once

#include "akash_api/console.h"

namespace helio::akash_api {

struct LogQuery {
  bool is_for_events = false;  ///< Kubernetes' events about the lease, in place of the containers' output.
  bool follows = false;
  int64_t tail = -1;  ///< Lines for each Pod, or -1 for all.
  std::string service = {};
};

struct LogLine {
  std::string source;  ///< A Pod, or an event's object.
  std::string text;
  std::string warning = {};  ///< For an event of type Warning: its reason.
};

/// Reads from the provider, with a token that Console signs. The API key never goes there. A provider whose
/// certificate no authority has signed is read through Console's proxy, which checks that against the chain.
/// Throws Error.
Task<> read_provider_logs(Console& console, const StringMap& environment, akash::LeaseId lease,
                          LogQuery query, std::function<void(const LogLine&)> visit);

}  // namespace helio::akash_api
