#pragma once

#include <string_view>

#include "base/text.h"

namespace helio {

/// Why the API server refused a write. It answers 403 for all of these, and only its message tells them
/// apart.
enum class RefusalCause : uint8_t {
  kOther,
  kQuotaExceeded,
  kQuotaNeedsAmounts,  ///< The quota admits no Pod that lacks certain requests or limits.
  kQuotaOther,
  kNamespaceTerminating,
  kNoServiceAccount,
};

inline RefusalCause refusal_cause(std::string_view api_message) {
  if (contains(api_message, "because it is being terminated")) return RefusalCause::kNamespaceTerminating;
  if (contains(api_message, ": must specify ")) return RefusalCause::kQuotaNeedsAmounts;
  if (contains(api_message, "exceeded quota")) return RefusalCause::kQuotaExceeded;
  if (contains(api_message, " quota: ")) return RefusalCause::kQuotaOther;
  return contains(api_message, "serviceaccount \"") ? RefusalCause::kNoServiceAccount : RefusalCause::kOther;
}

}  // namespace helio
