#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kube/api.h"
#include "net/http.h"

/// Builds the paths of API requests, parses their replies, and decides on retries.
namespace helio::kube {

/// Values of the Accept header. JSON is always allowed too, since a proxy may know nothing else.
inline constexpr std::string_view kAcceptJson = "application/json, */*";
inline constexpr std::string_view kAcceptMetadata =
    "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1, application/json";
std::string_view accept_for(const Selection& selection);

std::string collection_path(std::string_view api_version, std::string_view kind, std::string_view ns);
std::string object_path(const ObjectRef& ref);
/// The collection's path with the selectors and those `parameters` that are not empty.
std::string selection_target(const Selection& selection, StringMap parameters);

/// Parses a reply, in JSON or protobuf, or a watch event in JSON. Values that are nested too deeply become
/// null, so that one such object cannot make a whole list unreadable.
Json parse_reply(std::string_view text);
/// Like `parse_reply` at a third of the cost, for one short-lived object. Omits `managedFields`.
Json skim_reply(std::string_view text);

/// The JSON of a successful reply. Throws ApiError for any other.
Json successful_reply(const net::Response& response);

/// `retry_delay` returns nullopt if a request must not be retried.
inline constexpr int kMaxRetries = 10;

/// A 429 or 5xx is retried only if it has a Retry-After header in whole seconds.
std::optional<Duration> retry_delay(const net::Request& request, const net::Response& response);

/// After a reset only a read is retried, since a write may have been applied.
std::optional<Duration> retry_delay(const net::Request& request, const net::NetworkError& error);

}  // namespace helio::kube
