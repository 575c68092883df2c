#pragma once

#include <functional>
#include <string>

#include "model/kinds.h"
#include "proto/cluster.pb.h"
#include "server/convert/checks.h"
#include "server/convert/labels.h"
#include "server/convert/messages.h"
#include "server/method.h"

/// What v1 does alike for clusters, jobs and services. It sees only those that it made.
namespace helio::server {

/// Throws Failure.
ObjectRef named_by(std::string_view kind, const std::string& ns, const std::string& name);

/// With its name and labels. `path` is that of the message that they are from. Throws Failure.
Json new_object(const ObjectRef& ref, const std::string& user, const FieldPath& path);

template <class Message>
Json new_object(std::string_view kind, const std::string& ns, const Message& message, const FieldPath& path) {
  check_same_namespace(ns, message.namespace_(), path);
  return new_object({std::string(model::kRayApiVersion), std::string(kind), ns, message.name()},
                    message.user(), path);
}

/// The fields that the three messages share.
template <class Message>
void read_metadata(JsonView object, Message& message) {
  const JsonView metadata = object["metadata"];
  message.set_name(metadata["name"].text());
  message.set_namespace_(metadata["namespace"].text());
  message.set_user(metadata["labels"][kUserLabel].text());
  message.set_allocated_created_at(new_timestamp(metadata["creationTimestamp"]));
}

/// Now, as the annotations of times have it.
std::string time_stamp();

/// Gives each group of `spec`, which was made from `message` at `path`, what its compute template says.
Task<> apply_templates(Call& call, std::string ns, const proto::ClusterSpec& message, FieldPath path,
                       Json& spec);

/// Throws Failure for what the operator would refuse, and adds to the call's warnings.
void validate(Call& call, JsonView object);

/// Any object. Throws Failure if its name is taken.
Task<Json> create_object(Call& call, Json object);
Task<Json> fetch_object(Call& call, ObjectRef ref);
Task<> remove_object(Call& call, ObjectRef ref);
/// `edit` is called again if someone else wrote in between.
Task<Json> update_object(Call& call, ObjectRef ref, const std::function<void(Json&)>& edit);

/// A request for a list.
struct Page {
  std::string_view kind;
  std::optional<std::string> ns;  ///< Or all.
  std::string token;
  int64_t size = 0;  ///< Or all.
  const char* token_field = "continue";
  const char* size_field = "limit";

  /// Throws Failure.
  void check() const;
};

/// Leaves the token of the next page in `next`.
Task<> list_objects(Call& call, const Page& page, const kube::ListReceiver& receiver, std::string& next);

}  // namespace helio::server
