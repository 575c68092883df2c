#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "kube/api.h"
#include "kube/auth/credentials.h"
#include "kube/token_bucket.h"
#include "net/http_client.h"

namespace helio::kube {

/// Receives a list item by item.
struct ListReceiver {
  std::function<void()> begin;  ///< Called again if the list has to start over.
  std::function<void(Json)> add;
};

/// One attempt at a request, for metrics.
struct RequestRecord {
  std::string_view method;
  int status = 0;  ///< 0 if there was no reply.
  bool is_retry = false;
  Duration throttled{};
  std::chrono::duration<double> elapsed{};
  size_t bytes_sent = 0;
  size_t bytes_received = 0;
};

/// Requests to one API server: authenticated, rate-limited, and retried where that is safe.
class Client final : public Api {
 public:
  using Observer = std::function<void(const RequestRecord&)>;

  Client(
      std::shared_ptr<Credentials> credentials, std::optional<TokenBucket> rate_limit,
      Observer observer = [](const RequestRecord&) {});

  /// Returns a client that shares these connections but authenticates with `token`. The credentials must not
  /// hold another identity, such as a client certificate, or the server would use that one instead.
  [[nodiscard]] Client with_token(std::string token) const;

  /// Sets a check that runs just before each write. If it returns false, the write fails without being sent.
  void fence_writes(std::function<bool()> may_write) { may_write_ = std::move(may_write); }

  /// Whether the server has this API, such as "route.openshift.io/v1".
  Task<bool> serves(std::string api_version);

  /// Sends a request, with retries, and returns the final response whatever its status.
  Task<net::Response> send(net::Request request);
  /// Like `send`, for JSON. Throws ApiError unless the answer is a success.
  Task<Json> call(std::string method, std::string target, std::string body);
  /// For a watch: exempt from the rate limit. Throws ApiError unless the answer is a success.
  Task<net::ResponseStream> stream(net::Request request);

  /// For proxying: sends the request once, without retries, and returns the response whatever its status.
  Task<net::ResponseStream> pass_on(net::Request request, const net::Upload* upload);

  /// For exec and port-forward. Throws ApiError if it is refused.
  Task<net::WebSocket> upgrade(std::string target, std::string protocols = "v4.channel.k8s.io");

  /// Lists page by page, at `resource_version` or later, or as of now if that is empty.
  /// Returns the list's own resource version.
  Task<std::string> list_into(Selection selection, std::string resource_version,
                              const ListReceiver& receiver);
  /// Updates the object. Fails with a conflict unless its `resourceVersion` is still current.
  Task<Json> replace(const Json& object);
  /// Creates or updates the object by server-side apply. Fields that others have set are taken over.
  Task<Json> apply(Json object);

  Task<std::vector<Json>> list(Selection selection);

  Task<std::optional<Json>> get(ObjectRef ref) override;
  Task<VersionedList> list_with_version(Selection selection) override;
  Task<Json> create(Json object) override;
  Task<Json> create_for_metadata(const Json& object) override;
  Task<Json> try_create(Json object) override;
  Task<Json> patch(ObjectRef ref, Json changes) override;
  Task<Json> replace_status(ObjectRef ref, std::string resource_version, Json status) override;
  Task<std::optional<Json>> remove(ObjectRef ref, std::string resource_version) override;

  /// The token that requests carry at present.
  Task<std::string> token();

 private:
  Task<Identity> identity();
  Task<Json> call_accepting(std::string_view accept, std::string method, std::string target,
                            std::string body);
  net::HttpClient& prepare(const Identity& identity, net::Request& request);
  Task<net::ResponseStream> open_as(const Identity& identity, net::Request request);
  Task<net::WebSocket> upgrade_as(const Identity& identity, net::Request request);
  /// Calls `attempt`, and retries once after a 401 if newer credentials are available.
  template <class Reply>
  Task<Reply> authenticated(Task<Reply> (Client::*attempt)(const Identity&, net::Request),
                            const net::Request& request);

  std::shared_ptr<Credentials> credentials_;
  std::optional<TokenBucket> rate_limit_;
  Observer observer_;
  std::function<bool()> may_write_;
  std::string given_token_;
  /// Created by the first request, once the credentials are loaded. Shared by copies of this Client.
  std::shared_ptr<std::optional<net::HttpClient>> http_ = std::make_shared<std::optional<net::HttpClient>>();
};

}  // namespace helio::kube
