#pragma once

#include <string>
#include <string_view>

#include "kube/api.h"
#include "net/http.h"

/// Builds the paths of API requests, and parses their replies.
namespace helio::kube {

std::string collection_path(std::string_view api_version, std::string_view kind, std::string_view ns);
std::string object_path(const ObjectRef& ref);
/// The collection's path with the selectors and those `parameters` that are not empty.
std::string selection_target(const Selection& selection, StringMap parameters);

/// Parses a reply or a watch event. Values that are nested too deeply become null, so that one such object
/// cannot make a whole list unreadable.
Json parse_reply(std::string_view text);
/// Like `parse_reply` at a third of the cost, for one short-lived object. Omits `managedFields`.
Json skim_reply(std::string_view text);

/// The JSON of a successful reply. Throws ApiError for any other.
Json successful_reply(const net::Response& response);

}  // namespace helio::kube
