#pragma once

#include "base/json.h"
#include "net/target.h"

namespace helio::console {

/// What `history::save_ray_state` has kept of a cluster, in the shapes in which Ray's pages ask for it.
struct SavedState {
  JsonArray jobs = {};
  JsonArray nodes = {};
  JsonArray actors = {};
  JsonArray tasks = {};
  int64_t tasks_left_out = 0;

  /// Adds a file of a head's session, by its name.
  void add(std::string_view file, JsonView list);
  /// The reply to one of the dashboard's JSON routes. Nothing if that is not among those that are replayed.
  [[nodiscard]] std::optional<Json> answer(const net::Target& target) const;
};

/// The item of a list whose `key` is `wanted`, or an empty view.
JsonView item_in(const JsonArray& list, std::string_view key, std::string_view wanted);
/// As the dashboard wraps most of its replies.
Json as_dashboard_reply(JsonObject data);

}  // namespace helio::console
