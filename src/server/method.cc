#include "server/method.h"

namespace helio::server {
namespace {

const pb::MethodDescriptor* method_taking(const pb::Descriptor& request) {
  const pb::ServiceDescriptor& service = *request.file()->service(0);
  for (int i = 0; i < service.method_count(); ++i) {
    if (service.method(i)->input_type() == &request) return service.method(i);
  }
  throw std::logic_error("no method takes " + request.name());
}

}  // namespace

Method::Method(std::string verb, std::string path, const pb::Message& prototype, Run run)
    : verb_(std::move(verb)),
      path_(std::move(path)),
      prototype_(&prototype),
      descriptor_(method_taking(*prototype.GetDescriptor())),
      run_(std::move(run)) {}

const pb::FieldDescriptor* Method::body_field() const {
  const pb::Descriptor& request = *descriptor_->input_type();
  for (int i = 0; i < request.field_count(); ++i) {
    if (request.field(i)->message_type() != nullptr) return request.field(i);
  }
  return nullptr;
}

std::vector<const pb::FieldDescriptor*> Method::query_fields() const {
  const pb::Descriptor& request = *descriptor_->input_type();
  std::vector<const pb::FieldDescriptor*> fields;
  for (int i = 0; i < request.field_count(); ++i) {
    const pb::FieldDescriptor* field = request.field(i);
    if (field != body_field() && !contains(path_, "{" + field->name() + "}")) fields.push_back(field);
  }
  return fields;
}

std::unique_ptr<pb::Message> Method::new_request() const {
  return std::unique_ptr<pb::Message>(prototype_->New());
}

const Methods& all_methods() {
  static const Methods kMethods = [] {
    Methods methods;
    add_template_methods(methods);
    add_cluster_methods(methods);
    add_job_methods(methods);
    add_service_methods(methods);
    add_submission_methods(methods);
    return methods;
  }();
  return kMethods;
}

}  // namespace helio::server
