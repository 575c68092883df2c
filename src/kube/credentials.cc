#include "kube/credentials.h"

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
  if (access_.exec && from_files_.token.empty() && from_files_.tls.certificate.empty()) {
    co_await ask_plugin(*access_.exec, wall_now);
  }
  co_return current();
}

void Credentials::reject(const Identity& used) {
  // Another request may have renewed them already.
  if (used != current()) return;
  token_read_at_.reset();
  certificates_read_at_.reset();
  issued_.reset();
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

Task<> Credentials::ask_plugin(const ExecPlugin& plugin, Time wall_now) {
  while (plugin_running_) co_await plugin_ended_.wait();
  if (issued_ && wall_now < issued_->expires.value_or(Time::max())) co_return;
  plugin_running_ = true;
  std::exception_ptr failure;
  try {
    issued_ = co_await run_exec_plugin(plugin);
  } catch (...) {
    failure = std::current_exception();
  }
  plugin_running_ = false;
  plugin_ended_.notify();
  if (failure) std::rethrow_exception(failure);
}

Identity Credentials::current() const {
  Identity identity = from_files_;
  if (issued_) {
    identity.token = issued_->token;
    identity.tls.certificate = issued_->certificate;
    identity.tls.key = issued_->key;
  }
  return identity;
}

}  // namespace helio::kube
