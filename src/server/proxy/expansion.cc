#include "base/document.h"
#include "net/server_request.h"
#include "remote/objects.h"
#include "remote/templates.h"
#include "server/limits.h"
#include "server/proxy/proxy.h"

namespace helio::server {
namespace {

constexpr const char* kKey = "computeTemplate";

struct Group {
  Json* value;
  FieldPath path;
};

Json* member_of(Json* value, std::string_view key) {
  return value != nullptr && value->is_object() ? value->get_object().if_contains(key) : nullptr;
}

/// A RayCluster has its groups in `spec`. The other kinds have them one or two levels deeper.
void find_groups(Json* spec, const FieldPath& path, std::vector<Group>& groups) {
  if (spec == nullptr) return;
  const auto add = [&](Json* group, const FieldPath& place) {
    if (member_of(group, kKey) != nullptr) groups.push_back({group, place / kKey});
  };
  add(member_of(spec, "headGroupSpec"), path / "headGroupSpec");
  if (Json* workers = member_of(spec, "workerGroupSpecs"); workers != nullptr && workers->is_array()) {
    for (size_t i = 0; i < workers->get_array().size(); ++i)
      add(&workers->get_array()[i], path / "workerGroupSpecs" / i);
  }
  for (const char* key : {"rayClusterSpec", "rayClusterConfig", "jobTemplate", "spec"})
    find_groups(member_of(spec, key), path / key, groups);
}

Json parse_body(const net::Request& request) {
  const std::string header = net::header_value(request.headers, "Content-Type");
  const std::string type = to_lower(trim(std::string_view(header).substr(0, header.find(';'))));
  if (type != "application/json" && type != "application/yaml")
    throw net::Unacceptable(400,
                            fmt::format("Content-Type must be application/json or application/yaml, not {:?}",
                                        abbreviate(header, 100)));
  try {
    return type == "application/json" ? parse_json(request.body) : parse_document(request.body);
  } catch (const Error& error) {
    throw net::Unacceptable(400, fmt::format("the body cannot be read: {}", error.what()));
  }
}

[[noreturn]] void refuse(const Group& group, std::string_view cause) {
  throw net::Unacceptable(422, fmt::format("{}: {}", group.path.text(), cause));
}

Task<> expand(const Group& group, remote::TemplateCache& templates) {
  const Json name = group.value->at(kKey);
  group.value->get_object().erase(kKey);
  if (name.is_null() || name == Json("")) co_return;
  if (!name.is_string()) refuse(group, "it must be the name of a compute template");
  if (JsonView(*group.value)["template"]["spec"]["containers"].items().empty())
    refuse(group, "the group's template has no containers to apply it to");
  try {
    const model::ComputeTemplate found = co_await templates.get(JsonView(name).text());
    found.apply_to(value_at(*group.value, {"template"}));
  } catch (const remote::NotFound& error) {
    refuse(group, error.what());
  } catch (const model::UnreadableTemplate& error) {
    refuse(group, error.what());
  }
}

}  // namespace

Task<> expand_templates(kube::Client& client, std::string ns, net::Request& request) {
  limit_values(request.body);
  Json object = parse_body(request);
  std::vector<Group> groups;
  find_groups(member_of(&object, "spec"), FieldPath() / "spec", groups);
  if (groups.empty()) co_return;
  remote::TemplateCache templates(client, std::move(ns));
  SizeBudget budget;
  for (const Group& group : groups) {
    co_await expand(group, templates);
    budget.spend_on(*group.value);
  }
  request.body = to_json_text(object);
  std::erase_if(request.headers, [](const auto& header) { return to_lower(header.first) == "content-type"; });
  request.headers.emplace_back("Content-Type", "application/json");
}

}  // namespace helio::server
