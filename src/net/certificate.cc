#include "net/certificate.h"

#include <memory>

#include <openssl/bn.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/error.h"

namespace helio::net {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void require(bool succeeded) {
  if (!succeeded) throw Error("cannot make a certificate");
}

void add_extension(X509* certificate, int which, const std::string& value) {
  const Owned<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, nullptr, which, value.c_str()),
                                        X509_EXTENSION_free);
  require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

template <class Write>
std::string pem_of(const Write& write) {
  const Owned<BIO> memory(BIO_new(BIO_s_mem()), BIO_vfree);
  require(memory && write(memory.get()) == 1);
  std::string text(BIO_ctrl_pending(memory.get()), '\0');
  require(BIO_read(memory.get(), text.data(), static_cast<int>(text.size())) > 0);
  return text;
}

}  // namespace

Certificate self_signed_certificate(const Strings& names, CertificateUse use) {
  constexpr int kSerialBits = 127;
  constexpr int kLifeInDays = 100 * 365;
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const Owned<X509> certificate(X509_new(), X509_free);
  const Owned<BIGNUM> serial(BN_new(), BN_free);
  require(key && certificate && serial &&
          BN_rand(serial.get(), kSerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1);
  X509* made = certificate.get();
  X509_set_version(made, X509_VERSION_3);
  BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(made));
  // Valid from yesterday, to tolerate clocks that are behind.
  X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, nullptr);
  X509_time_adj_ex(X509_getm_notAfter(made), kLifeInDays, 0, nullptr);
  const std::basic_string<unsigned char> subject = {'h', 'e', 'l', 'i', 'o'};
  X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC, subject.c_str(), -1, -1, 0);
  X509_set_issuer_name(made, X509_get_subject_name(made));
  X509_set_pubkey(made, key.get());
  add_extension(made, NID_subject_alt_name, "DNS:" + join(names, ",DNS:"));
  add_extension(made, NID_ext_key_usage, use == CertificateUse::kServer ? "serverAuth" : "clientAuth");
  require(X509_sign(made, key.get(), EVP_sha256()) > 0);
  return {pem_of([&](BIO* out) { return PEM_write_bio_X509(out, made); }), pem_of([&](BIO* out) {
            return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
          })};
}

std::string throwaway_certificate_request() {
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const Owned<X509_REQ> request(X509_REQ_new(), X509_REQ_free);
  require(key && request && X509_REQ_set_pubkey(request.get(), key.get()) == 1 &&
          X509_REQ_sign(request.get(), key.get(), EVP_sha256()) > 0);
  return pem_of([&](BIO* out) { return PEM_write_bio_X509_REQ(out, request.get()); });
}

}  // namespace helio::net
