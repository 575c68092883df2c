#include "server/openapi.h"

#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "embedded/cluster_proto.h"
#include "embedded/compute_template_proto.h"
#include "embedded/job_proto.h"
#include "embedded/service_proto.h"
#include "embedded/submission_proto.h"
#include "server/convert/messages.h"
#include "server/method.h"

namespace helio::server {
namespace {

using Field = pb::FieldDescriptor;

/// Parses a .proto source for its comments, which the compiled-in descriptors lack.
void parse_into(pb::DescriptorPool& pool, const std::string& name, std::string_view source) {
  pb::io::ArrayInputStream input(source.data(), static_cast<int>(source.size()));
  pb::io::Tokenizer tokenizer(&input, nullptr);
  pb::FileDescriptorProto file;
  file.set_name("proto/" + name + ".proto");
  if (!pb::compiler::Parser().Parse(&tokenizer, &file) || pool.BuildFile(file) == nullptr)
    throw std::logic_error("cannot read " + file.name());
}

template <class Descriptor>
Json comment_on(const Descriptor& descriptor) {
  pb::SourceLocation location;
  descriptor.GetSourceLocation(&location);
  return Json(join(split(location.leading_comments, '\n'), " "));
}

Json typed(const char* type, const char* format) { return JsonObject{{"type", type}, {"format", format}}; }

Json reference_to(const std::string& name) { return JsonObject{{"$ref", "#/components/schemas/" + name}}; }

Json content_of(Json schema) {
  Json content;
  value_at(content, {"application/json", "schema"}) = std::move(schema);
  return content;
}

Json enum_schema(const pb::EnumDescriptor& type) {
  Strings meanings;
  JsonArray numbers;
  for (int i = 0; i < type.value_count(); ++i) {
    numbers.emplace_back(type.value(i)->number());
    meanings.push_back(fmt::format("{} is {}", type.value(i)->number(), type.value(i)->name()));
  }
  return JsonObject{{"type", "integer"},
                    {"enum", numbers},
                    {"title", join(meanings, ", ") + ". A request may give the name."}};
}

class Document {
 public:
  Document() {
    for (const char* name : {"google/protobuf/empty.proto", "google/protobuf/timestamp.proto"}) {
      pb::FileDescriptorProto file;
      pb::DescriptorPool::generated_pool()->FindFileByName(name)->CopyTo(&file);
      pool_.BuildFile(file);
    }
    parse_into(pool_, "cluster", embedded::cluster_proto);
    parse_into(pool_, "compute_template", embedded::compute_template_proto);
    parse_into(pool_, "job", embedded::job_proto);
    parse_into(pool_, "service", embedded::service_proto);
    parse_into(pool_, "submission", embedded::submission_proto);
    for (const Method& method : all_methods())
      value_at(paths_, {method.path(), to_lower(method.verb())}) = operation_of(method);
  }

  [[nodiscard]] Json json() const {
    Json document = parse_json(R"({
      "openapi": "3.0.3",
      "info": {"title": "Heliostat API server", "version": "v1"},
      "security": [{"kubernetesToken": []}],
      "components": {
        "securitySchemes": {"kubernetesToken": {"type": "http", "scheme": "bearer"}},
        "schemas": {"Error": {"type": "object", "properties": {
          "code": {"type": "integer", "description": "gRPC's status code."}, "message": {"type": "string"}}}}}})");
    for (const auto& [name, schema] : schemas_) value_at(document, {"components", "schemas", name}) = schema;
    value_at(document, {"paths"}) = paths_;
    return document;
  }

 private:
  Json operation_of(const Method& method) {
    const pb::MethodDescriptor& descriptor = *pool_.FindMethodByName(method.descriptor().full_name());
    Json operation = JsonObject{{"operationId", descriptor.service()->name() + "_" + descriptor.name()},
                                {"tags", to_json(Strings{descriptor.service()->name()})},
                                {"summary", comment_on(descriptor)}};
    const pb::Descriptor& request = *descriptor.input_type();
    for (int i = 0; i < request.field_count(); ++i) {
      const Field& field = *request.field(i);
      if (field.message_type() != nullptr) {
        value_at(operation, {"requestBody"}) =
            JsonObject{{"required", true}, {"content", content_of(field_schema(field))}};
        continue;
      }
      const bool is_in_path = contains(method.path(), "{" + field.name() + "}");
      Json parameter = JsonObject{{"name", field.name()},
                                  {"in", is_in_path ? "path" : "query"},
                                  {"required", is_in_path},
                                  {"schema", field_schema(field)}};
      set_if_any(parameter, {"description"}, comment_on(field));
      array_at(operation, {"parameters"}).push_back(std::move(parameter));
    }
    value_at(operation, {"responses", "200"}) = JsonObject{
        {"description", "Success."}, {"content", content_of(message_schema(*descriptor.output_type()))}};
    value_at(operation, {"responses", "default"}) =
        JsonObject{{"description", "Failure."}, {"content", content_of(reference_to("Error"))}};
    return operation;
  }

  Json message_schema(const pb::Descriptor& type) {
    if (type.well_known_type() == pb::Descriptor::WELLKNOWNTYPE_TIMESTAMP)
      return typed("string", "date-time");
    if (schemas_.contains(type.name())) return reference_to(type.name());
    Json& schema = schemas_[type.name()] = JsonObject{{"type", "object"}};
    set_if_any(schema, {"description"}, comment_on(type));
    for (int i = 0; i < type.field_count(); ++i) {
      Json property = field_schema(*type.field(i));
      // OpenAPI 3.0 ignores siblings of `$ref`, so wrap it in `allOf`.
      if (JsonView(property)["$ref"].exists()) property = JsonObject{{"allOf", JsonArray(1, property)}};
      set_if_any(property, {"description"}, comment_on(*type.field(i)));
      value_at(schema, {"properties", type.field(i)->json_name()}) = std::move(property);
    }
    return reference_to(type.name());
  }

  Json field_schema(const Field& field) {
    if (field.is_map())
      return JsonObject{{"type", "object"},
                        {"additionalProperties", value_schema(*field.message_type()->map_value())}};
    if (field.is_repeated()) return JsonObject{{"type", "array"}, {"items", value_schema(field)}};
    return value_schema(field);
  }

  Json value_schema(const Field& field) {
    static const std::map<Field::CppType, Json> numbers = {
        {Field::CPPTYPE_INT32, typed("integer", "int32")},
        {Field::CPPTYPE_UINT32, typed("integer", "int64")},
        {Field::CPPTYPE_INT64, typed("string", "int64")},
        {Field::CPPTYPE_UINT64, typed("string", "uint64")},
        {Field::CPPTYPE_FLOAT, typed("number", "float")},
        {Field::CPPTYPE_DOUBLE, typed("number", "double")}};
    if (field.message_type() != nullptr) return message_schema(*field.message_type());
    if (field.enum_type() != nullptr) return enum_schema(*field.enum_type());
    if (numbers.contains(field.cpp_type())) return numbers.at(field.cpp_type());
    return JsonObject{{"type", field.cpp_type() == Field::CPPTYPE_BOOL ? "boolean" : "string"}};
  }

  pb::DescriptorPool pool_;
  std::map<std::string, Json> schemas_;
  Json paths_;
};

}  // namespace

std::string openapi_document() { return to_pretty_json_text(Document().json()); }

}  // namespace helio::server
