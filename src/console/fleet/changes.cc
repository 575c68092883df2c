#include "console/fleet/changes.h"

namespace helio::console {
namespace {

constexpr Duration kHeartbeat = 10s;
constexpr Duration kShortestPause = 200ms;
constexpr size_t kMostNamedChanges = 200;

/// Null if they are too many to name.
Task<Json> visible_changes(Call& call, uint64_t since) {
  const std::optional<std::set<Fleet::Key>> changed = call.site.fleet.changed_since(since);
  if (!changed) co_return nullptr;
  JsonArray names;
  for (const Fleet::Key& key : *changed) {
    const Right right = Right::to("list", key.kind);
    const bool may_list = co_await call.viewer->may(right, key.ns);
    if (may_list) names.emplace_back(fmt::format("{}/{}/{}", key.ns, key.kind, key.name));
    if (names.size() > kMostNamedChanges) co_return nullptr;
  }
  co_return names;
}

Task<> send_changes(Call& call, net::WebSocket& socket) {
  Fleet& fleet = call.site.fleet;
  // The page may have missed a change between its first request and this one.
  std::optional<uint64_t> seen;
  std::string last_trouble;
  for (Instant beat_due;;) {
    const uint64_t version = fleet.version();
    std::string trouble = fleet.trouble();
    Json objects;
    try {
      const bool is_in = co_await call.viewer->is_still_in();
      if (!is_in) co_return;
      if (seen) objects = co_await visible_changes(call, *seen);
      seen = version;
    } catch (const Error& error) {
      trouble = error.what();
      objects = JsonArray();
    }
    if (objects != Json(JsonArray()) || trouble != last_trouble || os::monotonic_now() >= beat_due) {
      JsonObject message{{"trouble", printable(last_trouble = trouble)}};
      if (!objects.is_null()) message["objects"] = std::move(objects);
      co_await socket.write(to_json_text(message));
      beat_due = os::monotonic_now() + kHeartbeat;
    }
    co_await os::sleep_for(kShortestPause);
    if (fleet.version() == version) co_await fleet.await_change(os::monotonic_now() + 1s);
  }
}

/// Reading is what answers pings, and notices that the page has gone.
Task<> until_closed(net::WebSocket& socket) {
  for (std::optional<std::string> message = ""; message;) message = co_await socket.read();
}

}  // namespace

Task<Json> push_changes(Call& call) {
  net::WebSocket socket = co_await call.incoming.accept_websocket();
  co_await os::race(send_changes(call, socket), until_closed(socket));
  co_return nullptr;
}

}  // namespace helio::console
