#include "net/http2_front.h"

#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "net/internal/listener.h"

namespace helio::net {

struct Http2Front::State {
  State(std::string_view address, Adopt adopter)
      : adopt(std::move(adopter)),
        listener(address, TlsServer::Protocol::kHttp2, [this](Stream& stream) { return join(stream); }) {}

  [[nodiscard]] Task<> join(Stream& outer) const {
    asio::local::stream_protocol::socket ours(os::event_loop());
    asio::local::stream_protocol::socket theirs(os::event_loop());
    ErrorCode error;
    error = asio::local::connect_pair(ours, theirs, error);
    if (error) co_return;
    theirs.native_non_blocking(true);
    adopt(theirs.release());
    // Wrap the Unix socket as a TCP socket: reading and writing work the same for both.
    const std::unique_ptr<Stream> inner =
        tcp_stream(asio::ip::tcp::socket(os::event_loop(), asio::ip::tcp::v4(), ours.release()));
    co_await os::race(copy_bytes(outer, *inner), copy_bytes(*inner, outer));
  }

  Adopt adopt;
  Listener listener;
};

Http2Front::Http2Front(std::string_view address, Adopt adopt)
    : state_(std::make_unique<State>(address, std::move(adopt))) {}

Http2Front::~Http2Front() = default;

uint16_t Http2Front::port() const { return state_->listener.port(); }

size_t Http2Front::connections() const { return state_->listener.connections(); }

void Http2Front::use_certificate(const Certificate& certificate) {
  state_->listener.use_certificate(certificate);
}

void Http2Front::close() { state_->listener.close(); }

Task<> Http2Front::run() { return state_->listener.run(); }

}  // namespace helio::net
