#include "kube/client.h"

#include <algorithm>

#include "kube/wire.h"

namespace helio::kube {
namespace {

/// Below the usual 500, because a page is parsed whole and 500 Pods take 20 MiB.
constexpr int kPageSize = 100;
constexpr const char* kFieldManager = "?fieldManager=heliostat";

}  // namespace

Client::Client(std::shared_ptr<Credentials> credentials, std::optional<TokenBucket> rate_limit,
               Observer observer)
    : credentials_(std::move(credentials)), rate_limit_(rate_limit), observer_(std::move(observer)) {}

Client Client::with_token(std::string token) const {
  Client copy = *this;
  copy.given_token_ = std::move(token);
  return copy;
}

Task<bool> Client::serves(std::string api_version) {
  try {
    co_await call("GET", "/apis/" + api_version, "");
  } catch (const ApiError& error) {
    if (!error.is_not_found()) throw;
    co_return false;
  }
  co_return true;
}

Task<Identity> Client::identity() { return credentials_->get(os::monotonic_now(), os::wall_now()); }

Task<std::string> Client::token() {
  const Identity current = co_await identity();
  co_return current.token;
}

net::HttpClient& Client::prepare(const Identity& identity, net::Request& request) {
  const Access& access = credentials_->access();
  std::optional<net::HttpClient>& http = *http_;
  if (!http) http.emplace(net::Endpoint{.url = access.server, .tls = identity.tls, .proxy = access.proxy});
  http->set_tls(identity.tls);
  request.headers.insert(request.headers.end(), access.headers.begin(), access.headers.end());
  if (net::header_value(request.headers, "Accept").empty())
    request.headers.emplace_back("Accept", kAcceptJson);
  const std::string& token = given_token_.empty() ? identity.token : given_token_;
  if (!token.empty()) request.headers.emplace_back("Authorization", "Bearer " + token);
  return *http;
}

Task<net::ResponseStream> Client::pass_on(net::Request request, const net::Upload* upload) {
  const Identity current = co_await identity();
  net::HttpClient& http = prepare(current, request);
  net::ResponseStream reply = co_await http.open(std::move(request), upload);
  if (reply.head().status == 401 && given_token_.empty()) credentials_->reject(current);
  co_return reply;
}

Task<net::ResponseStream> Client::open_as(const Identity& identity, net::Request request) {
  net::HttpClient& http = prepare(identity, request);
  return http.open(std::move(request));
}

Task<net::WebSocket> Client::upgrade_as(const Identity& identity, net::Request request) {
  net::HttpClient& http = prepare(identity, request);
  return http.upgrade(std::move(request), net::WebSocket::Pongs::kExpected);
}

template <class Reply>
Task<Reply> Client::authenticated(Task<Reply> (Client::*attempt)(const Identity&, net::Request),
                                  const net::Request& request) {
  const Identity first = co_await identity();
  Reply reply = co_await (this->*attempt)(first, request);
  if (reply.head().status != 401 || !given_token_.empty()) co_return reply;
  credentials_->reject(first);
  const Identity renewed = co_await identity();
  if (renewed != first) reply = co_await (this->*attempt)(renewed, request);
  co_return reply;
}

Task<net::WebSocket> Client::upgrade(std::string target, std::string protocols) {
  const net::Request request{.target = std::move(target),
                             .headers = {{"Sec-WebSocket-Protocol", std::move(protocols)}},
                             .timeout = credentials_->access().request_timeout};
  net::WebSocket socket = co_await authenticated(&Client::upgrade_as, request);
  if (socket.head().status != 101) successful_reply(socket.head());
  co_return socket;
}

Task<net::Response> Client::send(net::Request request) {
  for (int retries = 0;; ++retries) {
    const Duration turn = rate_limit_ ? rate_limit_->reserve(os::monotonic_now()) : 0ms;
    if (turn > 0ms) co_await os::sleep_for(turn);
    if (request.method != "GET" && may_write_ && !may_write_())
      throw net::NetworkError(net::NetworkError::Kind::kNotSent, "another may be the leader by now");
    const auto record = [&, start = std::chrono::steady_clock::now()](int status, size_t received) {
      observer_({request.method, status, retries > 0, turn, std::chrono::steady_clock::now() - start,
                 request.body.size(), received});
    };
    std::optional<Duration> delay;
    try {
      net::ResponseStream reply = co_await authenticated(&Client::open_as, request);
      net::Response response = co_await reply.read_all();
      record(response.status, response.body.size());
      delay = retry_delay(request, response);
      if (!delay || retries == kMaxRetries) co_return response;
    } catch (const net::NetworkError& error) {
      record(0, 0);
      delay = retry_delay(request, error);
      if (!delay || retries == kMaxRetries) throw;
    }
    co_await os::sleep_for(delay.value_or(0ms));
  }
}

Task<net::ResponseStream> Client::stream(net::Request request) {
  net::ResponseStream reply = co_await authenticated(&Client::open_as, request);
  if (!reply.head().ok()) {
    const net::Response refusal = co_await reply.read_all();
    successful_reply(refusal);
  }
  co_return reply;
}

Task<Json> Client::call(std::string method, std::string target, std::string body) {
  return call_accepting(kAcceptJson, std::move(method), std::move(target), std::move(body));
}

Task<Json> Client::call_accepting(std::string_view accept, std::string method, std::string target,
                                  std::string body) {
  net::Request request{.method = std::move(method),
                       .target = std::move(target),
                       .body = std::move(body),
                       .timeout = credentials_->access().request_timeout};
  request.headers.emplace_back("Accept", accept);
  if (!request.body.empty()) {
    const char* patch =
        request.body.starts_with('[') ? "application/json-patch+json" : "application/merge-patch+json";
    request.headers.emplace_back("Content-Type", request.method == "PATCH" ? patch : "application/json");
  }
  const bool is_write = request.method != "GET";
  const net::Response response = co_await send(std::move(request));
  if (is_write && response.ok()) co_return skim_reply(response.body);
  co_return successful_reply(response);
}

Task<std::string> Client::list_into(Selection selection, std::string resource_version,
                                    const ListReceiver& receiver) {
  const StringMap whole = {{"resourceVersion", resource_version},
                           {"resourceVersionMatch", resource_version.empty() ? "" : "NotOlderThan"}};
  StringMap parameters = whole;
  int page_size = kPageSize;
  parameters["limit"] = std::to_string(page_size);
  receiver.begin();
  while (true) {
    Json page;
    try {
      page =
          co_await call_accepting(accept_for(selection), "GET", selection_target(selection, parameters), "");
    } catch (const ApiError& error) {
      if (!error.is_version_unavailable() || !parameters.contains("continue")) throw;
      // The continue token has expired. Start over without paging, so that this cannot happen again.
      parameters = whole;
      receiver.begin();
      continue;
    } catch (const net::NetworkError& error) {
      if (error.kind() != net::NetworkError::Kind::kTooLarge || page_size == 1) throw;
      if (parameters.contains("limit")) page_size = std::max(1, page_size / 5);
      parameters["limit"] = std::to_string(page_size);
      continue;
    }
    for (Json& item : array_at(page, {"items"})) {
      value_at(item, {"apiVersion"}) = selection.api_version;
      value_at(item, {"kind"}) = selection.kind;
      receiver.add(std::move(item));
    }
    const JsonView metadata = JsonView(page)["metadata"];
    if (metadata["continue"].text().empty()) co_return metadata["resourceVersion"].text();
    parameters = {{"limit", std::to_string(page_size)}, {"continue", metadata["continue"].text()}};
  }
}

Task<VersionedList> Client::list_with_version(Selection selection) {
  VersionedList taken;
  const ListReceiver receiver{.begin = [&] { taken.objects.clear(); },
                              .add = [&](Json item) { taken.objects.push_back(std::move(item)); }};
  taken.resource_version = co_await list_into(std::move(selection), "", receiver);
  co_return taken;
}

Task<std::vector<Json>> Client::list(Selection selection) {
  VersionedList taken = co_await list_with_version(std::move(selection));
  co_return std::move(taken.objects);
}

Task<std::optional<Json>> Client::get(ObjectRef ref) {
  try {
    co_return co_await call("GET", object_path(ref), "");
  } catch (const ApiError& error) {
    if (!error.is_not_found()) throw;
  }
  co_return std::nullopt;
}

Task<Json> Client::create(Json object) {
  const ObjectRef ref = ObjectRef::of(object);
  return call("POST", collection_path(ref.api_version, ref.kind, ref.ns) + kFieldManager,
              to_json_text(object));
}

Task<Json> Client::create_for_metadata(const Json& object) {
  const ObjectRef ref = ObjectRef::of(object);
  Json reply = co_await call_accepting(kAcceptMetadata, "POST",
                                       collection_path(ref.api_version, ref.kind, ref.ns) + kFieldManager,
                                       to_json_text(object));
  co_return std::move(value_at(reply, {"metadata"}));
}

Task<Json> Client::try_create(Json object) {
  const ObjectRef ref = ObjectRef::of(object);
  return call("POST", collection_path(ref.api_version, ref.kind, ref.ns) + "?dryRun=All",
              to_json_text(object));
}

Task<Json> Client::replace(const Json& object) {
  return call("PUT", object_path(ObjectRef::of(object)) + kFieldManager, to_json_text(object));
}

Task<Json> Client::patch(ObjectRef ref, Json changes) {
  if (!ref.uid.empty()) value_at(changes, {"metadata", "uid"}) = ref.uid;
  return call("PATCH", object_path(ref) + kFieldManager, to_json_text(changes));
}

Task<Json> Client::apply(Json object) {
  const net::Request request{.method = "PATCH",
                             .target = object_path(ObjectRef::of(object)) + "?fieldManager=helio&force=true",
                             .headers = {{"Content-Type", "application/apply-patch+yaml"}},
                             .body = to_json_text(object),
                             .timeout = credentials_->access().request_timeout};
  const net::Response response = co_await send(request);
  co_return successful_reply(response);
}

Task<Json> Client::replace_status(ObjectRef ref, std::string resource_version, Json status) {
  constexpr int kUnprocessable = 422;
  constexpr int kConflict = 409;
  // A PUT would have to repeat all labels and annotations, or the server would forget who has applied them.
  const JsonArray steps = {
      JsonObject{{"op", "test"}, {"path", "/metadata/uid"}, {"value", ref.uid}},
      JsonObject{{"op", "replace"}, {"path", "/metadata/resourceVersion"}, {"value", resource_version}},
      JsonObject{{"op", "add"}, {"path", "/status"}, {"value", std::move(status)}}};
  std::exception_ptr refusal;
  try {
    co_return co_await call("PATCH", object_path(ref) + "/status" + kFieldManager, to_json_text(steps));
  } catch (const ApiError& error) {
    if (error.code() != kUnprocessable) throw;
    refusal = std::current_exception();
  }
  // The server has one code for an invalid status and for another UID.
  const Json stored = co_await call("GET", object_path(ref), "");
  if (ObjectRef::of(stored).uid == ref.uid) std::rethrow_exception(refusal);
  throw ApiError(kConflict, fmt::format("{} {} has been made again", ref.kind, ref.name));
}

Task<std::optional<Json>> Client::remove(ObjectRef ref, std::string resource_version) {
  if (ref.uid.empty()) throw Error("will not delete {} {} by name alone", ref.kind, ref.name);
  // Set the policy explicitly, because by default a Job's Pods would be orphaned.
  Json options = JsonObject{{"propagationPolicy", "Background"}};
  value_at(options, {"preconditions", "uid"}) = ref.uid;
  if (!resource_version.empty()) value_at(options, {"preconditions", "resourceVersion"}) = resource_version;
  try {
    Json reply = co_await call("DELETE", object_path(ref), to_json_text(options));
    if (lingers(reply)) co_return reply;
  } catch (const ApiError& error) {
    if (!error.is_not_found()) throw;
  }
  co_return std::nullopt;
}

}  // namespace helio::kube
