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

Owned<EVP_PKEY> new_key() {
  Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  require(key != nullptr);
  return key;
}

/// Its issuer is its own subject, until that is set.
Owned<X509> unsigned_certificate(const std::string& common_name, EVP_PKEY* key) {
  constexpr int kSerialBits = 127;
  constexpr int kLifeInDays = 100 * 365;
  Owned<X509> certificate(X509_new(), X509_free);
  const Owned<BIGNUM> serial(BN_new(), BN_free);
  require(certificate && serial &&
          BN_rand(serial.get(), kSerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1);
  X509* made = certificate.get();
  X509_set_version(made, X509_VERSION_3);
  BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(made));
  // Valid from yesterday, to tolerate clocks that are behind.
  X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, nullptr);
  X509_time_adj_ex(X509_getm_notAfter(made), kLifeInDays, 0, nullptr);
  const std::vector<unsigned char> subject(common_name.begin(), common_name.end());
  require(X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC, subject.data(),
                                     static_cast<int>(subject.size()), -1, 0) == 1);
  X509_set_issuer_name(made, X509_get_subject_name(made));
  X509_set_pubkey(made, key);
  return certificate;
}

std::string signed_by(EVP_PKEY* key, X509* certificate) {
  require(X509_sign(certificate, key, EVP_sha256()) > 0);
  return pem_of([&](BIO* out) { return PEM_write_bio_X509(out, certificate); });
}

std::string pem_of_key(EVP_PKEY* key) {
  return pem_of(
      [&](BIO* out) { return PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr); });
}

Owned<BIO> reader_of(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_vfree};
}

}  // namespace

Certificate self_signed_certificate(const Strings& names, CertificateUse use) {
  const Owned<EVP_PKEY> key = new_key();
  const Owned<X509> made = unsigned_certificate("helio", key.get());
  add_extension(made.get(), NID_subject_alt_name, "DNS:" + join(names, ",DNS:"));
  add_extension(made.get(), NID_ext_key_usage, use == CertificateUse::kServer ? "serverAuth" : "clientAuth");
  return {signed_by(key.get(), made.get()), pem_of_key(key.get())};
}

Certificate certificate_authority(const std::string& common_name) {
  constexpr size_t kBits = 4096;
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", kBits), EVP_PKEY_free);
  require(key != nullptr);
  const Owned<X509> made = unsigned_certificate(common_name, key.get());
  add_extension(made.get(), NID_basic_constraints, "critical,CA:TRUE");
  add_extension(made.get(), NID_key_usage, "critical,keyCertSign,cRLSign");
  return {signed_by(key.get(), made.get()), pem_of([&](BIO* out) {
            return PEM_write_bio_PrivateKey_traditional(out, key.get(), nullptr, nullptr, 0, nullptr,
                                                        nullptr);
          })};
}

Certificate certificate_from(const Certificate& authority, const std::string& common_name) {
  // Without a callback, OpenSSL would ask the terminal for the password of an encrypted key.
  pem_password_cb* const no_password = [](char*, int, int, void*) { return -1; };
  const Owned<X509> issuer(PEM_read_bio_X509(reader_of(authority.chain).get(), nullptr, no_password, nullptr),
                           X509_free);
  const Owned<EVP_PKEY> issuers_key(
      PEM_read_bio_PrivateKey(reader_of(authority.key).get(), nullptr, no_password, nullptr), EVP_PKEY_free);
  if (!issuer || !issuers_key) throw Error("the certificate authority or its key cannot be read");
  const Owned<EVP_PKEY> key = new_key();
  const Owned<X509> made = unsigned_certificate(common_name, key.get());
  X509_set_issuer_name(made.get(), X509_get_subject_name(issuer.get()));
  add_extension(made.get(), NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1");
  add_extension(made.get(), NID_ext_key_usage, "serverAuth,clientAuth");
  return {signed_by(issuers_key.get(), made.get()), pem_of_key(key.get())};
}

std::string throwaway_certificate_request() {
  const Owned<EVP_PKEY> key = new_key();
  const Owned<X509_REQ> request(X509_REQ_new(), X509_REQ_free);
  require(request && X509_REQ_set_pubkey(request.get(), key.get()) == 1 &&
          X509_REQ_sign(request.get(), key.get(), EVP_sha256()) > 0);
  return pem_of([&](BIO* out) { return PEM_write_bio_X509_REQ(out, request.get()); });
}

}  // namespace helio::net
