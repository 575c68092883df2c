#pragma once

#include <string>

#include "base/text.h"

namespace helio::net {

/// Both in PEM.
struct Certificate {
  std::string chain;
  std::string key;

  bool operator==(const Certificate&) const = default;
};

/// A new key, with a certificate for these host names that is its own authority and outlasts any
/// installation. Throws Error.
Certificate self_signed_certificate(const Strings& names);

}  // namespace helio::net
