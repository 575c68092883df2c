#include "server/convert/objects.h"

#include "kube/wire.h"
#include "model/validate.h"
#include "os/event_loop.h"
#include "remote/objects.h"
#include "remote/pod_security.h"
#include "remote/provenance.h"
#include "remote/templates.h"
#include "server/limits.h"

namespace helio::server {
namespace {

void expect_ours(JsonView object) {
  const ObjectRef ref = ObjectRef::of(object);
  if (object["metadata"]["labels"][kManagedByLabel].text() != kManager) {
    throw Failure(Code::kNotFound,
                  fmt::format("{} {} in namespace {} was not made through this API: it lacks the label {}={}",
                              ref.kind, ref.name, ref.ns, kManagedByLabel, kManager));
  }
}

Task<> apply_template(remote::TemplateCache& templates, std::string name, FieldPath group_path, Json& group) {
  model::ComputeTemplate found;
  try {
    found = co_await templates.get(std::move(name));
  } catch (const remote::NotFound& error) {
    refuse(group_path / "compute_template", error.what());
  }
  // In Kubernetes an empty effect means every effect, but in the v1 API it has always meant the mildest.
  for (model::Toleration& toleration : found.tolerations) {
    if (toleration.effect.empty()) toleration.effect = "PreferNoSchedule";
  }
  found.apply_to(value_at(group, {"template"}));
}

}  // namespace

ObjectRef named_by(std::string_view kind, const std::string& ns, const std::string& name) {
  check_namespace(ns);
  check_name(name, FieldPath() / "name");
  return remote::ray_ref(kind, ns, name);
}

Json new_object(const ObjectRef& ref, const std::string& user, const FieldPath& path) {
  check_name(ref.name, path / "name");
  require(user, path / "user");
  check_label_value(user, path / "user");
  const JsonObject labels{{kApplicationLabel, kApplication}, {kManagedByLabel, kManager}, {kUserLabel, user}};
  return JsonObject{{"apiVersion", ref.api_version},
                    {"kind", ref.kind},
                    {"metadata", JsonObject{{"name", ref.name}, {"namespace", ref.ns}, {"labels", labels}}}};
}

std::string time_stamp() {
  // Go's default time format, for clients that parse the annotations of KubeRay's API server.
  return replace_all(replace_all(format_time(os::wall_now()), "T", " "), "Z", " +0000 UTC");
}

Task<> apply_templates(Call& call, std::string ns, const proto::ClusterSpec& message, FieldPath path,
                       Json& spec) {
  remote::TemplateCache templates(call.client, ns);
  Json& head = value_at(spec, {"headGroupSpec"});
  co_await apply_template(templates, message.head_group_spec().compute_template(), path / "head_group_spec",
                          head);
  SizeBudget budget;
  size_t index = 0;
  for (const proto::WorkerGroupSpec& group : message.worker_group_spec()) {
    Json& workers = array_at(spec, {"workerGroupSpecs"}).at(index);
    co_await apply_template(templates, group.compute_template(), path / "worker_group_spec" / index, workers);
    budget.spend_on(workers);
    ++index;
  }
  co_await remote::fit_to_pod_security(call.client, ns, spec);
}

void validate(Call& call, JsonView object) {
  const Problems problems = model::validate(object, Severity::kWarning);
  if (problems.has_errors())
    throw Failure(Code::kInvalidArgument,
                  fmt::format("the {} would be invalid: {}", object["kind"].text(), problems.summary()));
  for (const Problem& problem : problems.all()) call.warnings.push_back(problem.text());
}

Task<Json> create_object(Call& call, Json object) {
  const StringMap no_environment;
  if (JsonView(object)["kind"].text() != "ConfigMap")
    co_await remote::record_owner(call.client, object, no_environment);
  try {
    co_return co_await call.client.create(std::move(object));
  } catch (const kube::ApiError& error) {
    if (error.is_conflict()) throw Failure(Code::kAlreadyExists, error.what());
    throw;
  }
}

Task<Json> fetch_object(Call& call, ObjectRef ref) {
  Json object = co_await remote::fetch(call.client, std::move(ref));
  expect_ours(object);
  co_return object;
}

Task<Json> update_object(Call& call, ObjectRef ref, const std::function<void(Json&)>& edit) {
  Json written;
  const std::function<bool(Json&)> checked_edit = [&](Json& object) {
    expect_ours(object);
    edit(object);
    written = object;
    return true;
  };
  co_await remote::update(call.client, std::move(ref), checked_edit);
  co_return written;
}

void Page::check() const {
  if (ns) check_namespace(*ns);
  if (size < 0) refuse(FieldPath() / size_field, "it is negative");
}

Task<> list_objects(Call& call, const Page& page, const kube::ListReceiver& receiver, std::string& next) {
  page.check();
  const kube::Selection selection{std::string(model::kRayApiVersion), std::string(page.kind),
                                  page.ns.value_or(""), fmt::format("{}={}", kManagedByLabel, kManager)};
  if (page.size == 0 && page.token.empty()) {
    co_await call.client.list_into(selection, "", receiver);
    co_return;
  }
  const StringMap parameters = {{"continue", page.token}, {"limit", std::to_string(page.size)}};
  const net::Request request{.target = kube::selection_target(selection, parameters)};
  const net::Response response = co_await call.client.send(request);
  Json list;
  try {
    list = kube::successful_reply(response);
  } catch (const kube::ApiError& error) {
    if (error.code() == 400 || error.code() == 410) refuse(FieldPath() / page.token_field, error.what());
    throw;
  }
  for (Json& item : array_at(list, {"items"})) receiver.add(std::move(item));
  next = JsonView(list)["metadata"]["continue"].text();
}

}  // namespace helio::server
