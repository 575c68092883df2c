#include "remote/templates.h"

#include "proto/compute_template.pb.h"
#include "server/convert/objects.h"

namespace helio::server {
namespace {

proto::ComputeTemplate message_of(const model::ComputeTemplate& stored) {
  proto::ComputeTemplate message;
  message.set_name(stored.name);
  message.set_namespace_(stored.ns);
  message.set_cpu(stored.cpu);
  message.set_memory(stored.memory);
  message.set_memory_unit(stored.memory_unit);
  message.set_gpu(stored.gpu);
  message.set_gpu_accelerator(stored.gpu_accelerator);
  for (const auto& [resource, count] : stored.extended_resources)
    (*message.mutable_extended_resources())[resource] = count;
  for (const model::Toleration& toleration : stored.tolerations) {
    proto::PodToleration& added = *message.add_tolerations();
    added.set_key(toleration.key);
    added.set_operator_(toleration.op);
    added.set_value(toleration.value);
    added.set_effect(toleration.effect);
  }
  return message;
}

proto::ComputeTemplate stored_message(JsonView config_map) {
  return message_of(model::ComputeTemplate::from(config_map));
}

model::ComputeTemplate template_in(const proto::ComputeTemplate& message) {
  model::ComputeTemplate read{.name = message.name(),
                              .ns = message.namespace_(),
                              .cpu = message.cpu(),
                              .memory = message.memory(),
                              .gpu = message.gpu(),
                              .gpu_accelerator = message.gpu_accelerator()};
  if (!message.memory_unit().empty()) read.memory_unit = message.memory_unit();
  read.extended_resources.insert(message.extended_resources().begin(), message.extended_resources().end());
  for (const proto::PodToleration& toleration : message.tolerations())
    read.tolerations.push_back(
        {toleration.key(), toleration.operator_(), toleration.value(), toleration.effect()});
  return read;
}

template <class Request>
ObjectRef template_named_by(const Request& request) {
  check_namespace(request.namespace_());
  check_name(request.name(), FieldPath() / "name");
  return remote::template_ref(request.namespace_(), request.name());
}

Task<proto::ComputeTemplate> create(Call& call, const proto::CreateComputeTemplateRequest& request) {
  const FieldPath path = FieldPath() / "compute_template";
  require(request.has_compute_template(), path);
  const model::ComputeTemplate wanted = template_in(request.compute_template());
  check_same_namespace(request.namespace_(), wanted.ns, path);
  if (const Problems problems = wanted.check(); problems.has_errors())
    throw Failure(Code::kInvalidArgument, fmt::format("{}.{}", path.text(), problems.summary()));
  co_await create_object(call, wanted.config_map());
  co_return message_of(wanted);
}

Task<proto::ComputeTemplate> get(Call& call, const proto::GetComputeTemplateRequest& request) {
  const model::ComputeTemplate stored =
      co_await remote::fetch_template(call.client, template_named_by(request));
  co_return message_of(stored);
}

template <class Reply>
Task<Reply> list_in(Call& call, std::string ns) {
  Reply reply;
  const kube::ListReceiver receiver = receiver_into(*reply.mutable_compute_templates(), stored_message);
  co_await call.client.list_into(remote::all_templates(std::move(ns)), "", receiver);
  co_return reply;
}

Task<proto::ListComputeTemplatesResponse> list(Call& call,
                                               const proto::ListComputeTemplatesRequest& request) {
  check_namespace(request.namespace_());
  return list_in<proto::ListComputeTemplatesResponse>(call, request.namespace_());
}

Task<proto::ListAllComputeTemplatesResponse> list_all(
    Call& call, const proto::ListAllComputeTemplatesRequest& /*request*/) {
  return list_in<proto::ListAllComputeTemplatesResponse>(call, "");
}

Task<pb::Empty> remove(Call& call, const proto::DeleteComputeTemplateRequest& request) {
  co_await remote::remove_template(call.client, template_named_by(request));
  co_return pb::Empty();
}

}  // namespace

void add_template_methods(Methods& methods) {
  const std::string collection = "/apis/v1/namespaces/{namespace}/compute_templates";
  methods.emplace_back("POST", collection, create);
  methods.emplace_back("GET", collection + "/{name}", get);
  methods.emplace_back("GET", collection, list);
  methods.emplace_back("GET", "/apis/v1/compute_templates", list_all);
  methods.emplace_back("DELETE", collection + "/{name}", remove);
}

}  // namespace helio::server
