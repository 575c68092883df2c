#include "kube/wire.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "base/text.h"
#include "kube/protobuf/envelope.h"

namespace helio::kube {
namespace {

std::string plural(std::string_view kind) {
  const std::string lower = to_lower(kind);
  if (lower.ends_with("cy")) return lower.substr(0, lower.size() - 1) + "ies";
  return lower + (lower.ends_with('s') ? "es" : "s");
}

std::string without_deep_values(std::string_view text) {
  constexpr size_t kDepthKept = kMaxNesting - 10;
  std::string kept;
  JsonNesting nesting;
  for (const char c : text) {
    const size_t before = nesting.depth();
    if (nesting.take(c) <= kDepthKept) {
      kept += c;
    } else if (before == kDepthKept) {
      kept += "null";
    }
  }
  return kept;
}

/// Removes `managedFields`, which are half of a Pod's size. The first match is the real field, because the
/// server writes `metadata` before `spec` and users cannot add lists to `metadata`.
std::string without_managed_fields(std::string_view text) {
  constexpr std::string_view kStart = R"(,"managedFields":[)";
  const size_t start = text.find(kStart);
  // They tell whether Ray's autoscaler or a manifest has last written a cluster's replicas.
  if (start == std::string_view::npos || contains(text, R"("enableInTreeAutoscaling":true)"))
    return std::string(text);
  size_t end = start + kStart.size() - 1;
  JsonNesting nesting;
  do {
    nesting.take(text[end++]);
  } while (nesting.depth() > 0 && end < text.size());
  return std::string(text.substr(0, start)).append(text.substr(end));
}

}  // namespace

std::string_view accept_for(const Selection& selection) {
  return selection.is_outline ? "application/vnd.kubernetes.protobuf, application/json" : kAcceptJson;
}

std::string collection_path(std::string_view api_version, std::string_view kind, std::string_view ns) {
  return fmt::format("/{}/{}{}/{}", contains(api_version, "/") ? "apis" : "api", api_version,
                     ns.empty() ? "" : "/namespaces/" + url_escape(ns), plural(kind));
}

std::string object_path(const ObjectRef& ref) {
  if (ref.name.empty()) throw Error("a {} without a name cannot be addressed", ref.kind);
  return collection_path(ref.api_version, ref.kind, ref.ns) + "/" + url_escape(ref.name);
}

std::string selection_target(const Selection& selection, StringMap parameters) {
  parameters["labelSelector"] = selection.labels;
  parameters["fieldSelector"] = selection.fields;
  Strings query;
  for (const auto& [name, value] : parameters) {
    if (!value.empty()) query.push_back(name + "=" + url_escape(value));
  }
  return collection_path(selection.api_version, selection.kind, selection.ns) + (query.empty() ? "" : "?") +
         join(query, "&");
}

Json parse_reply(std::string_view text) {
  if (protobuf::is_object(text)) return protobuf::parse_object(text);
  try {
    return parse_json(text);
  } catch (const Error&) {
    return parse_json(without_deep_values(text));
  }
}

Json skim_reply(std::string_view text) {
  if (protobuf::is_object(text)) return protobuf::parse_object(text);
  try {
    return parse_transient_json(without_managed_fields(text));
  } catch (const Error&) {
    return parse_reply(text);
  }
}

Json successful_reply(const net::Response& response) {
  if (response.ok()) return parse_reply(response.body);
  constexpr size_t kMaxQuotedBytes = 200;
  if (!protobuf::is_object(response.body) && !contains(response.body, "\"Status\"")) {
    throw ApiError(response.status, fmt::format("the API server answered {}: {}", response.status,
                                                abbreviate(trim(response.body), kMaxQuotedBytes)));
  }
  const Json status = parse_reply(response.body);
  throw ApiError::from(status, response.status);
}

std::optional<Duration> retry_delay(const net::Request& request, const net::Response& response) {
  constexpr int64_t kLongestWaitSeconds = 60;
  const bool turned_away = response.status == 429 || response.status == 503;
  // Another 5xx may follow a successful create, and retrying with generateName would make a second object.
  if (!turned_away && (response.status < 500 || request.method == "POST")) return std::nullopt;
  const auto seconds = parse_integer(net::header_value(response.headers, "Retry-After"));
  if (!seconds || *seconds < 0) return std::nullopt;
  return std::chrono::seconds(std::min(*seconds, kLongestWaitSeconds));
}

std::optional<Duration> retry_delay(const net::Request& request, const net::NetworkError& error) {
  if (request.method != "GET" || error.kind() != net::NetworkError::Kind::kBroken) return std::nullopt;
  return 1s;
}

}  // namespace helio::kube
