#pragma once

#include <string>

#include "base/text.h"

namespace helio::net {

/// A certificate chain and its private key, both in PEM.
struct Certificate {
  std::string chain;
  std::string key;

  bool operator==(const Certificate&) const = default;
};

enum class CertificateUse : uint8_t { kServer, kClient };

/// Generates a key and a self-signed certificate for these host names, valid for 100 years. Throws Error.
Certificate self_signed_certificate(const Strings& names, CertificateUse use = CertificateUse::kServer);

/// Generates a certificate authority with an RSA key of 4096 bits, valid for 100 years. That takes a second
/// or two. Throws Error.
Certificate certificate_authority(const std::string& common_name);

/// Generates a key and a certificate for localhost, for servers and clients, valid for 100 years. Throws
/// Error.
Certificate certificate_from(const Certificate& authority, const std::string& common_name);

/// A certificate request in PEM, for a key that is thrown away. Throws Error.
std::string throwaway_certificate_request();

}  // namespace helio::net
