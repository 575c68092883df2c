#pragma once

#include <string_view>

#include "base/json.h"

/// Kubernetes' framing around protobuf messages. The functions throw Error on malformed input.
namespace helio::kube::protobuf {

inline constexpr std::string_view kMediaType = "application/vnd.kubernetes.protobuf";

bool is_object(std::string_view body);
/// Gives the JSON form of an object or a list, with only the fields that `fields_of` names.
Json parse_object(std::string_view body);
/// The same for one event of a watch, without its length. Like `parse_transient_json`, it uses an arena.
Json parse_event(std::string_view frame);

}  // namespace helio::kube::protobuf
