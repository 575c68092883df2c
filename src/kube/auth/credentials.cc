#include "kube/auth/credentials.h"

namespace helio::kube {
namespace {

constexpr Duration kTokenLifetime = 50s;
constexpr Duration kCertificateLifetime = 5min;

std::string load(const Pem& pem) {
  return pem.text.empty() && !pem.file.empty() ? os::read_file(pem.file) : pem.text;
}

}  // namespace

Task<Identity> Credentials::get(Instant now, Time wall_now) {
  if (!token_read_at_ || now - *token_read_at_ >= kTokenLifetime) reread_token(now);
  if (!certificates_read_at_ || now - *certificates_read_at_ >= kCertificateLifetime)
    reread_certificates(now);
  if (from_files_.token.empty() && (access_.oidc || (access_.exec && from_files_.tls.certificate.empty())))
    co_await have_one_issued(wall_now);
  co_return current();
}

void Credentials::reject(const Identity& used) {
  // Ignore stale reports: another request may have renewed the credentials already.
  if (used != current()) return;
  token_read_at_.reset();
  certificates_read_at_.reset();
  issued_.reset();
  refused_token_ = used.token;
}

void Credentials::reread_token(Instant now) {
  if (from_files_.token.empty()) from_files_.token = access_.token;
  try {
    if (!access_.token_file.empty()) {
      const std::string token(trim(os::read_file(access_.token_file)));
      if (token.empty()) throw Error("the token file {} is empty", access_.token_file.string());
      from_files_.token = token;
    }
    token_read_at_ = now;
  } catch (const Error&) {
    if (from_files_.token.empty()) throw;
  }
}

void Credentials::reread_certificates(Instant now) {
  try {
    std::string authorities = load(access_.authorities);
    std::string certificate = load(access_.certificate);
    std::string key = load(access_.key);
    from_files_.tls = {std::move(authorities), std::move(certificate), std::move(key), access_.server_name,
                       access_.insecure};
    certificates_read_at_ = now;
    has_read_certificates_ = true;
  } catch (const Error&) {
    if (!has_read_certificates_) throw;
  }
}

Task<> Credentials::have_one_issued(Time wall_now) {
  while (is_issuing_) co_await issuing_ended_.wait();
  if (issued_ && wall_now < issued_->expires.value_or(Time::max())) co_return;
  is_issuing_ = true;
  std::exception_ptr failure;
  try {
    if (access_.oidc) {
      issued_ = co_await current_id_token(*access_.oidc, refused_token_, wall_now);
    } else if (access_.exec) {
      issued_ = co_await run_exec_plugin(*access_.exec);
    }
  } catch (...) {
    failure = std::current_exception();
  }
  is_issuing_ = false;
  issuing_ended_.notify();
  if (failure) std::rethrow_exception(failure);
}

Identity Credentials::current() const {
  Identity identity = from_files_;
  if (issued_) identity.token = issued_->token;
  if (issued_ && !issued_->certificate.empty()) {
    identity.tls.certificate = issued_->certificate;
    identity.tls.key = issued_->key;
  }
  return identity;
}

}  // namespace helio::kube
