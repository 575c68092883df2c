#pragma once

#include <google/protobuf/map.h>
#include <google/protobuf/message.h>
#include <google/protobuf/timestamp.pb.h>

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/problem.h"

/// Between protobuf's messages and JSON.
namespace helio::server {

namespace pb = google::protobuf;

using TextMap = pb::Map<std::string, std::string>;

/// By its name or its JSON name; null if there is none.
const pb::FieldDescriptor* find_field(const pb::Descriptor& type, std::string_view name);

/// By protobuf's JSON mapping. An unknown key draws a warning. Throws Failure.
void read_message(std::string_view json, const FieldPath& path, pb::Message& message, Strings& warnings);
std::string message_json(const pb::Message& message);

/// The wire takes any number for an enum. Throws Failure.
void check_enums(const pb::Message& message, const FieldPath& path);

/// In the order of their keys.
StringMap sorted(const TextMap& map);
void copy_texts(JsonView object, TextMap& map);

/// Kubernetes leaves out what is empty, zero or false, and so does this.
void set_if_any(Json& root, JsonPath path, Json value);

int32_t int32_in(JsonView number);
/// Kubernetes takes a number for a quantity too.
std::string quantity_in(JsonView amount);
/// Null unless `text` is a time. For the `set_allocated_` members.
pb::Timestamp* new_timestamp(JsonView text);

}  // namespace helio::server
