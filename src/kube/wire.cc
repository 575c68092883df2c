#include "kube/wire.h"

#include "base/encoding.h"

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
  size_t depth = 0;
  bool in_string = false;
  bool escaped = false;
  for (const char c : text) {
    if (!in_string && (c == '{' || c == '[') && ++depth == kDepthKept + 1) kept += "null";
    if (depth <= kDepthKept) kept += c;
    if (!in_string && (c == '}' || c == ']')) --depth;
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = c == '\\' && !escaped;
  }
  return kept;
}

}  // namespace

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
  try {
    return parse_json(text);
  } catch (const Error&) {
    return parse_json(without_deep_values(text));
  }
}

Json successful_reply(const net::Response& response) {
  if (response.ok()) return parse_reply(response.body);
  constexpr size_t kMaxQuotedBytes = 200;
  if (!contains(response.body, "\"Status\"")) {
    throw ApiError(response.status, fmt::format("the API server answered {}: {}", response.status,
                                                abbreviate(trim(response.body), kMaxQuotedBytes)));
  }
  const Json status = parse_reply(response.body);
  throw ApiError::from(status, response.status);
}

}  // namespace helio::kube
