#include "server/grpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_posix.h>

#include <list>
#include <mutex>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "os/descriptor.h"
#include "os/event_loop.h"
#include "server/limits.h"

namespace helio::server {
namespace {

constexpr int kMaxIdleMilliseconds = 60'000;
/// The maximum age of a connection, because a reflection stream needs no token, holds a thread and is never
/// idle. After this long the client is asked to reconnect, and after twice this it is disconnected.
constexpr int kMaxAgeMilliseconds = 600'000;
constexpr int kMaxThreads = 32;
constexpr int kMaxCallsPerConnection = 100;
constexpr int kMaxMetadataBytes = 64 << 10;
constexpr size_t kMaxHeldBytes = size_t{64} << 20U;

/// One gRPC call. The destructor finishes it, so that it ends even if its task is cancelled.
class Incoming {
 public:
  Incoming(const Method& method, grpc::CallbackServerContext& context, const grpc::ByteBuffer& request,
           grpc::ByteBuffer& reply)
      : method_(method),
        context_(context),
        reactor_(context.DefaultReactor()),
        request_(request),
        reply_(reply) {}
  Incoming(const Incoming&) = delete;
  Incoming& operator=(const Incoming&) = delete;
  ~Incoming() { reactor_->Finish(status_); }

  [[nodiscard]] grpc::ServerUnaryReactor* reactor() const { return reactor_; }

  static Task<> answer(std::unique_ptr<Incoming> call, Dispatcher& dispatcher) {
    const IncomingCall arrival = call->arrival();
    const Outcome outcome = co_await dispatcher.dispatch(call->method_, arrival);
    call->tell(outcome);
  }

 private:
  [[nodiscard]] std::string metadata(const char* key) const {
    const auto found = context_.client_metadata().find(key);
    return found == context_.client_metadata().end()
               ? ""
               : std::string(found->second.data(), found->second.size());
  }

  IncomingCall arrival() {
    return {metadata("authorization"), metadata("x-ray-authorization"),
            [this](pb::Message& request, Strings&) { return read(request); },
            [this] { return notice_departure(); },
            std::chrono::ceil<Duration>(context_.deadline() - std::chrono::system_clock::now())};
  }

  Task<> read(pb::Message& request) {
    grpc::Slice whole;
    const bool is_whole = request_.DumpToSingleSlice(&whole).ok();
    const std::string bytes(whole.begin(), whole.end());
    limit_fields(bytes, *request.GetDescriptor());
    if (!is_whole || !request.ParseFromString(bytes))
      throw Failure(
          Code::kInvalidArgument,
          fmt::format("the request is not a {}, or has text that is not UTF-8", request.GetTypeName()));
    co_return;
  }

  Task<> notice_departure() {
    while (!context_.IsCancelled()) co_await os::sleep_for(100ms);
    throw Failure(Code::kCanceled, "the client has gone");
  }

  void tell(const Outcome& outcome) {
    for (const std::string& warning : outcome.warnings) context_.AddTrailingMetadata("warning", warning);
    bool owns_buffer = false;
    status_ = outcome.code == Code::kOk
                  ? grpc::SerializationTraits<pb::Message>::Serialize(*outcome.reply, &reply_, &owns_buffer)
                  : grpc::Status(static_cast<grpc::StatusCode>(outcome.code), outcome.message);
  }

  const Method& method_;
  grpc::CallbackServerContext& context_;
  grpc::ServerUnaryReactor* reactor_;
  grpc::ByteBuffer request_;
  grpc::ByteBuffer& reply_;
  grpc::Status status_{grpc::StatusCode::UNAVAILABLE, "the server is stopping"};
};

/// Hands calls from the library's threads to the event loop.
class Inbox {
 public:
  void put(std::unique_ptr<Incoming> call) {
    const std::scoped_lock lock(mutex_);
    if (is_closed_) return;
    calls_.push_back(std::move(call));
    boost::asio::post(loop_, [arrived = arrived_]() mutable { arrived.notify(); });
  }

  std::vector<std::unique_ptr<Incoming>> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(calls_, {});
  }

  Task<> wait() { return arrived_.wait(); }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    calls_.clear();
  }

 private:
  boost::asio::io_context& loop_ = os::event_loop();
  os::Notifier arrived_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Incoming>> calls_;
  bool is_closed_ = false;
};

/// Replaces generated stubs, which would list every method a second time. Reflection still works.
class Service final : public grpc::Service {
 public:
  void add(const Method& method, Inbox& inbox) {
    using Handler = grpc::internal::CallbackUnaryHandler<grpc::ByteBuffer, grpc::ByteBuffer>;
    using Entry = grpc::internal::RpcServiceMethod;
    const pb::MethodDescriptor& descriptor = method.descriptor();
    const std::string& name =
        names_.emplace_back(fmt::format("/{}/{}", descriptor.service()->full_name(), descriptor.name()));
    auto handler = std::make_unique<Handler>([&method, &inbox](grpc::CallbackServerContext* context,
                                                               const grpc::ByteBuffer* request,
                                                               grpc::ByteBuffer* reply) {
      auto call = std::make_unique<Incoming>(method, *context, *request, *reply);
      grpc::ServerUnaryReactor* reactor = call->reactor();
      inbox.put(std::move(call));
      return reactor;
    });
    AddMethod(std::make_unique<Entry>(name.c_str(), Entry::NORMAL_RPC, nullptr).release());
    MarkMethodRawCallback(static_cast<int>(names_.size()) - 1, handler.release());
  }

 private:
  std::list<std::string> names_;  ///< The library keeps pointers to them.
};

void set_limits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(kMaxRequestBytes));
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kMaxHeldBytes).SetMaxThreads(kMaxThreads));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, kMaxAgeMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS, kMaxAgeMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, kMaxIdleMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxCallsPerConnection);
  builder.AddChannelArgument(GRPC_ARG_MAX_METADATA_SIZE, kMaxMetadataBytes);
}

}  // namespace

class GrpcServer::Parts {
 public:
  explicit Parts(Dispatcher& dispatcher) : dispatcher_(dispatcher) {
    // Silence protobuf, which would log a line for each request with invalid UTF-8.
    pb::SetLogHandler(nullptr);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    set_limits(builder);
    for (const Method& method : all_methods())
      services_[method.descriptor().service()->name()].add(method, inbox_);
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    server_ = builder.BuildAndStart();
    if (!server_) throw Error("cannot start gRPC");
  }

  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  ~Parts() {
    inbox_.close();
    close(0s);
    grpc_server_cancel_all_calls(server_->c_server());
  }

  void adopt(int descriptor) {
    if (closer_.joinable()) {
      const os::Descriptor unwanted(descriptor);
    } else {
      grpc::AddInsecureChannelFromFd(server_.get(), descriptor);
    }
  }

  void close(Duration patience) {
    // Use a thread: Shutdown blocks until all calls have ended, and they need the event loop to do so.
    if (!closer_.joinable())
      closer_ =
          std::jthread([this, patience] { server_->Shutdown(std::chrono::system_clock::now() + patience); });
  }

  Task<> start_calls(os::TaskGroup& calls) {
    while (true) {
      for (std::unique_ptr<Incoming>& call : inbox_.take())
        calls.spawn(Incoming::answer(std::move(call), dispatcher_));
      co_await inbox_.wait();
    }
  }

 private:
  Dispatcher& dispatcher_;
  Inbox inbox_;
  std::map<std::string, Service> services_;
  std::unique_ptr<grpc::Server> server_;
  std::jthread closer_;
};

GrpcServer::GrpcServer(Dispatcher& dispatcher) : parts_(std::make_unique<Parts>(dispatcher)) {}

GrpcServer::~GrpcServer() = default;

void GrpcServer::adopt(int descriptor) { parts_->adopt(descriptor); }

void GrpcServer::close(Duration patience) { parts_->close(patience); }

Task<> GrpcServer::run() {
  os::TaskGroup calls;
  co_await calls.run(parts_->start_calls(calls));
}

}  // namespace helio::server
