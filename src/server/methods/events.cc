#include "server/methods/events.h"

#include "server/convert/messages.h"

namespace helio::server {
namespace {

JsonView first_of(std::initializer_list<JsonView> candidates) {
  for (const JsonView candidate : candidates) {
    if (candidate.exists()) return candidate;
  }
  return {};
}

}  // namespace

Task<> Events::load(Call& call, ObjectRef about) {
  // Both APIs serve the same events, and a role may grant access to only one.
  bool is_allowed = co_await load_if_allowed(call, about, "v1", "involvedObject");
  if (!is_allowed) is_allowed = co_await load_if_allowed(call, about, "events.k8s.io/v1", "regarding");
  if (!is_allowed)
    call.warnings.push_back(
        fmt::format("the events of {}s are left out, as you may not list events", about.kind));
}

Task<bool> Events::load_if_allowed(Call& call, const ObjectRef& about, const char* api_version,
                                   const char* subject) {
  kube::Selection selection{api_version, "Event", about.ns, "",
                            fmt::format("{}.kind={}", subject, about.kind)};
  if (!about.name.empty()) selection.fields += fmt::format(",{}.name={}", subject, about.name);
  const kube::ListReceiver receiver{.begin = [this] { entries_.clear(); },
                                    .add = [this](const Json& event) { add(event); }};
  try {
    co_await call.client.list_into(selection, "", receiver);
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
    co_return false;
  }
  co_return true;
}

void Events::add(JsonView event) {
  const JsonView subject = first_of({event["involvedObject"], event["regarding"]});
  const JsonView metadata = event["metadata"];
  const JsonView first =
      first_of({event["eventTime"], event["firstTimestamp"], event["deprecatedFirstTimestamp"]});
  Entry& entry = entries_[{metadata["namespace"].text(), subject["name"].text()}].emplace_back();
  entry.uid = subject["uid"].text();
  proto::ClusterEvent& message = entry.event;
  message.set_id(metadata["name"].text());
  message.set_name(subject["name"].text() + "-" + message.id());
  message.set_allocated_created_at(new_timestamp(metadata["creationTimestamp"]));
  message.set_allocated_first_timestamp(new_timestamp(first));
  message.set_allocated_last_timestamp(
      new_timestamp(first_of({event["series"]["lastObservedTime"], event["lastTimestamp"],
                              event["deprecatedLastTimestamp"], first})));
  message.set_reason(event["reason"].text());
  message.set_message(first_of({event["message"], event["note"]}).text());
  message.set_type(event["type"].text());
  message.set_count(
      std::max(1, int32_in(first_of({event["series"]["count"], event["count"], event["deprecatedCount"]}))));
}

std::vector<proto::ClusterEvent> Events::take(const ObjectRef& ref) {
  std::vector<proto::ClusterEvent> events;
  auto found = entries_.extract({ref.ns, ref.name});
  if (found.empty()) return events;
  for (Entry& entry : found.mapped()) {
    if (ref.uid.empty() || entry.uid.empty() || entry.uid == ref.uid)
      events.push_back(std::move(entry.event));
  }
  return events;
}

}  // namespace helio::server
