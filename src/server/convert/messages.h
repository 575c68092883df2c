#pragma once

#include <google/protobuf/map.h>
#include <google/protobuf/message.h>
#include <google/protobuf/timestamp.pb.h>

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/problem.h"

/// Converts between protobuf messages and JSON.
namespace helio::server {

namespace pb = google::protobuf;

using TextMap = pb::Map<std::string, std::string>;

/// Finds a field by its name or its JSON name. Returns null if there is none.
const pb::FieldDescriptor* find_field(const pb::Descriptor& type, std::string_view name);

/// Parses `json` into `message` by protobuf's JSON mapping. Unknown keys add a warning. Throws Failure.
void read_message(std::string_view json, const FieldPath& path, pb::Message& message, Strings& warnings);
std::string message_json(const pb::Message& message);

/// Throws Failure for undefined enum values, which protobuf's wire format accepts.
void check_enums(const pb::Message& message, const FieldPath& path);

/// Copies a protobuf map into one that is sorted by key.
StringMap sorted(const TextMap& map);
void copy_texts(JsonView object, TextMap& map);

/// Sets the value at `path` unless it is empty, zero or false, which Kubernetes also omits.
void set_if_any(Json& root, JsonPath path, Json value);

int32_t int32_in(JsonView number);
/// Returns a quantity as a string. Kubernetes also allows a JSON number.
std::string quantity_in(JsonView amount);
/// Returns a new Timestamp for a `set_allocated_*` method to own, or null unless `text` is a time.
pb::Timestamp* new_timestamp(JsonView text);

}  // namespace helio::server
