#include "net/internal/tls.h"

#include <array>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "os/platform.h"
#include "os/system.h"

namespace helio::net {
namespace {

namespace ssl = asio::ssl;

constexpr Duration kHandshakeTimeout = 10s;
constexpr std::array<unsigned char, 3> kHttp2 = {2, 'h', '2'};

class TlsStream final : public Stream {
 public:
  TlsStream(std::unique_ptr<Stream> inner, ssl::context& context)
      : inner_(std::move(inner)), tls_(*inner_, context) {}

  const std::shared_ptr<asio::ip::tcp::socket>& socket() override { return inner_->socket(); }
  ssl::stream<Stream&>& tls() { return tls_; }

 private:
  void read(asio::mutable_buffer buffer, Handler handler) override {
    tls_.async_read_some(buffer, std::move(handler));
  }
  void write(asio::const_buffer buffer, Handler handler) override {
    tls_.async_write_some(buffer, std::move(handler));
  }

  std::unique_ptr<Stream> inner_;
  ssl::stream<Stream&> tls_;
};

void trust_system_authorities(ssl::context& context) {
  context.set_default_verify_paths();
  // A static build has the CA paths of the distribution that it was built on, which may not exist here.
  std::error_code absent;
  if (os::environment().contains(X509_get_default_cert_file_env()) ||
      std::filesystem::exists(X509_get_default_cert_file(), absent))
    return;
  if (const std::string file = os::system_authorities_file(); !file.empty()) context.load_verify_file(file);
}

void expect_peer(SSL* connection, std::string& name) {
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(connection), name.c_str()) == 1) return;
  SSL_set1_host(connection, name.c_str());
  SSL_ctrl(connection, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
}

int choose_http2(SSL* /*connection*/, const unsigned char** chosen, unsigned char* chosen_size,
                 const unsigned char* offered, unsigned offered_size, void* /*context*/) {
  unsigned char* match = nullptr;
  if (SSL_select_next_proto(&match, chosen_size, kHttp2.data(), kHttp2.size(), offered, offered_size) !=
      OPENSSL_NPN_NEGOTIATED)
    return SSL_TLSEXT_ERR_ALERT_FATAL;
  *chosen = match;
  return SSL_TLSEXT_ERR_OK;
}

}  // namespace

TlsClient::TlsClient(const TlsOptions& options)
    : context_(std::make_shared<ssl::context>(ssl::context::tls_client)), server_name_(options.server_name) {
  ssl::context& context = *context_;
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  // Accept a CA bundle that has an intermediate certificate but not its root.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context.native_handle()), X509_V_FLAG_PARTIAL_CHAIN);
  context.set_verify_mode(options.insecure ? ssl::verify_none : ssl::verify_peer);
  if (options.offers_http2) SSL_CTX_set_alpn_protos(context.native_handle(), kHttp2.data(), kHttp2.size());
  std::string_view reading = "certificate authority";
  try {
    if (!options.authorities.empty()) {
      context.add_certificate_authority(asio::buffer(options.authorities));
    } else if (!options.insecure) {
      trust_system_authorities(context);
    }
    if (options.certificate.empty()) return;
    reading = "client certificate";
    context.use_certificate_chain(asio::buffer(options.certificate));
    reading = "client key";
    context.use_private_key(asio::buffer(options.key), ssl::context::pem);
  } catch (const boost::system::system_error& failure) {
    throw Error("cannot use the {}: {}", reading, failure.code().message());
  }
}

Task<std::unique_ptr<Stream>> TlsClient::handshake(std::unique_ptr<Stream> inner, std::string host,
                                                   Instant deadline) const {
  std::string name = server_name_.empty() ? host : server_name_;
  auto stream = std::make_unique<TlsStream>(std::move(inner), *context_);
  SSL* connection = stream->tls().native_handle();
  expect_peer(connection, name);

  const Deadline limit(*stream, std::min(deadline, os::monotonic_now() + kHandshakeTimeout));
  ErrorCode error;
  co_await stream->tls().async_handshake(ssl::stream_base::client,
                                         asio::redirect_error(asio::use_awaitable, error));
  if (const auto verdict = SSL_get_verify_result(connection); error && verdict != X509_V_OK) {
    throw NetworkError(NetworkError::Kind::kNotSent,
                       fmt::format("the certificate of {} is not trusted: {}", name,
                                   X509_verify_cert_error_string(verdict)));
  }
  limit.check(error, "TLS handshake with " + host, false);
  co_return stream;
}

TlsServer::TlsServer(const Certificate& certificate, Protocol protocol)
    : context_(std::make_shared<ssl::context>(ssl::context::tls_server)) {
  ssl::context& context = *context_;
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  if (protocol == Protocol::kHttp2)
    SSL_CTX_set_alpn_select_cb(context.native_handle(), choose_http2, nullptr);
  std::string_view reading = "certificate";
  try {
    context.use_certificate_chain(asio::buffer(certificate.chain));
    reading = "key";
    context.use_private_key(asio::buffer(certificate.key), ssl::context::pem);
  } catch (const boost::system::system_error& failure) {
    throw Error("cannot use the {}: {}", reading, failure.code().message());
  }
  if (SSL_CTX_check_private_key(context.native_handle()) != 1)
    throw Error("cannot use the key: it is not the certificate's");
}

Task<std::unique_ptr<Stream>> TlsServer::handshake(std::unique_ptr<Stream> inner) const {
  auto stream = std::make_unique<TlsStream>(std::move(inner), *context_);
  const Deadline limit(*stream, os::monotonic_now() + kHandshakeTimeout);
  ErrorCode error;
  co_await stream->tls().async_handshake(ssl::stream_base::server,
                                         asio::redirect_error(asio::use_awaitable, error));
  if (error) co_return nullptr;
  co_return stream;
}

}  // namespace helio::net
