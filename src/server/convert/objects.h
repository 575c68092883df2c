#pragma once

#include <functional>
#include <string>

#include "model/kinds.h"
#include "proto/cluster.pb.h"
#include "server/convert/checks.h"
#include "server/convert/labels.h"
#include "server/convert/messages.h"
#include "server/method.h"

/// Code shared by the v1 API's clusters, jobs and services. That API sees only the objects that it created.
namespace helio::server {

/// A reference to the Ray object with this name. Throws Failure if the name or namespace is invalid.
ObjectRef named_by(std::string_view kind, const std::string& ns, const std::string& name);

/// An object with only its name and labels. `path` is the source message's, for errors. Throws Failure.
Json new_object(const ObjectRef& ref, const std::string& user, const FieldPath& path);

template <class Message>
Json new_object(std::string_view kind, const std::string& ns, const Message& message, const FieldPath& path) {
  check_same_namespace(ns, message.namespace_(), path);
  return new_object({std::string(model::kRayApiVersion), std::string(kind), ns, message.name()},
                    message.user(), path);
}

/// Fills in the metadata fields that the cluster, job and service messages share.
template <class Message>
void read_metadata(JsonView object, Message& message) {
  const JsonView metadata = object["metadata"];
  message.set_name(metadata["name"].text());
  message.set_namespace_(metadata["namespace"].text());
  message.set_user(metadata["labels"][kUserLabel].text());
  message.set_allocated_created_at(new_timestamp(metadata["creationTimestamp"]));
}

/// The current time, in the format of the creation and update annotations.
std::string time_stamp();

/// Applies each group's compute template to `spec`, which was converted from `message` at `path`.
Task<> apply_templates(Call& call, std::string ns, const proto::ClusterSpec& message, FieldPath path,
                       Json& spec);

/// Throws Failure if the operator would reject `object`. Lesser problems are added to the call's warnings.
void validate(Call& call, JsonView object);

/// Creates an object of any kind. Throws Failure if its name is taken.
Task<Json> create_object(Call& call, Json object);
Task<Json> fetch_object(Call& call, ObjectRef ref);

/// The method that deletes an object of this kind.
template <const std::string_view& Kind, class Request>
Task<pb::Empty> remove_object(Call& call, const Request& request) {
  const Json object = co_await fetch_object(call, named_by(Kind, request.namespace_(), request.name()));
  co_await call.client.remove(ObjectRef::of(object), "");
  co_return pb::Empty();
}

/// Reads, edits and writes an object. `edit` is called again after a conflict.
Task<Json> update_object(Call& call, ObjectRef ref, const std::function<void(Json&)>& edit);

/// The parameters of a list request.
struct Page {
  std::string_view kind;
  std::optional<std::string> ns;  ///< Unset for all namespaces.
  std::string token;
  int64_t size = 0;  ///< 0 for no limit.
  const char* token_field = "continue";
  const char* size_field = "limit";

  /// Throws Failure if the namespace or the size is invalid.
  void check() const;
};

/// Passes one page of objects to `receiver`, and sets `next` to the token of the next page.
Task<> list_objects(Call& call, const Page& page, const kube::ListReceiver& receiver, std::string& next);

/// Converts each listed object into one of `messages`. `refs`, if given, gets the objects in the same order.
template <class Message>
kube::ListReceiver receiver_into(pb::RepeatedPtrField<Message>& messages, Message (*message_of)(JsonView),
                                 std::vector<ObjectRef>* refs = nullptr) {
  const auto begin = [&messages, refs] {
    messages.Clear();
    if (refs != nullptr) refs->clear();
  };
  const auto add = [&messages, message_of, refs](const Json& object) {
    *messages.Add() = message_of(object);
    if (refs != nullptr) refs->push_back(ObjectRef::of(object));
  };
  return {begin, add};
}

}  // namespace helio::server
