#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>

#include "net/internal/stream.h"
#include "net/websocket.h"

namespace helio::net {
namespace {

constexpr size_t kMaxWriteBytes = size_t{32} << 10U;

ErrorCode code_of(const std::exception_ptr& thrown) try {
  if (thrown) std::rethrow_exception(thrown);
  return {};
} catch (const boost::system::system_error& error) {
  return error.code();
} catch (const Error&) {
  return asio::error::connection_reset;
}

class PipeStream final : public Stream {
 public:
  explicit PipeStream(std::unique_ptr<Pipe> pipe) : pipe_(std::move(pipe)) {}

  const std::shared_ptr<asio::ip::tcp::socket>& socket() override {
    return pipe_->carrier().stream().socket();
  }

 private:
  void read(asio::mutable_buffer buffer, Handler handler) override {
    start(read_into(buffer), std::move(handler));
  }
  void write(asio::const_buffer buffer, Handler handler) override {
    start(write_from(buffer), std::move(handler));
  }

  static void start(Task<size_t> task, Handler handler) {
    const asio::cancellation_slot slot = asio::get_associated_cancellation_slot(handler);
    auto on_end = [done = std::move(handler)](const std::exception_ptr& thrown, size_t size) mutable {
      std::move(done)(code_of(thrown), size);
    };
    asio::co_spawn(os::event_loop(), std::move(task), asio::bind_cancellation_slot(slot, std::move(on_end)));
  }

  Task<size_t> read_into(asio::mutable_buffer buffer) {
    if (buffer.size() == 0) co_return 0;
    if (unread_.empty()) unread_ = co_await pipe_->read();
    if (unread_.empty()) throw boost::system::system_error(asio::error::eof);
    const size_t size = asio::buffer_copy(buffer, asio::buffer(unread_));
    unread_.erase(0, size);
    co_return size;
  }

  Task<size_t> write_from(asio::const_buffer buffer) {
    const std::string_view bytes(static_cast<const char*>(buffer.data()),
                                 std::min(buffer.size(), kMaxWriteBytes));
    co_await pipe_->write(bytes);
    co_return bytes.size();
  }

  std::unique_ptr<Pipe> pipe_;
  std::string unread_;
};

}  // namespace

std::unique_ptr<Stream> pipe_stream(std::unique_ptr<Pipe> pipe) {
  return std::make_unique<PipeStream>(std::move(pipe));
}

}  // namespace helio::net
