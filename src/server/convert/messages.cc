#include "server/convert/messages.h"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/time_util.h>

#include "server/convert/checks.h"

namespace helio::server {
namespace {

void drop_unknown_keys(Json& value, const pb::Descriptor& type, const FieldPath& path, Strings& warnings);

void drop_unknown_keys(Json& value, const pb::FieldDescriptor& field, const FieldPath& path,
                       Strings& warnings) {
  const pb::Descriptor* type =
      field.is_map() ? field.message_type()->map_value()->message_type() : field.message_type();
  if (type == nullptr) return;
  if (field.is_map() && value.is_object()) {
    for (auto& entry : value.get_object())
      drop_unknown_keys(entry.value(), *type, path / entry.key(), warnings);
  } else if (value.is_array()) {
    for (size_t i = 0; i < value.get_array().size(); ++i)
      drop_unknown_keys(value.get_array()[i], *type, path / i, warnings);
  } else {
    drop_unknown_keys(value, *type, path, warnings);
  }
}

std::string unknown_field_warning(const pb::Descriptor& type, const FieldPath& path, std::string_view key) {
  Strings names;
  for (int i = 0; i < type.field_count(); ++i) names.push_back(type.field(i)->name());
  const std::optional<std::string> guess = closest_word(abbreviate(key, 100), names);
  return fmt::format("{}: there is no such field{}", (path / key).text(),
                     guess ? "; did you mean " + *guess + "?" : "");
}

/// Protobuf can ignore unknown keys itself, but then it also reads a misspelt enum as its first value.
void drop_unknown_keys(Json& value, const pb::Descriptor& type, const FieldPath& path, Strings& warnings) {
  constexpr size_t kMaxWarnings = 10;
  if (!value.is_object()) return;
  JsonObject known;
  for (auto& member : value.get_object()) {
    if (const pb::FieldDescriptor* field = find_field(type, member.key())) {
      drop_unknown_keys(member.value(), *field, path / field->name(), warnings);
      known[field->name()] = std::move(member.value());
    } else if (warnings.size() < kMaxWarnings) {
      warnings.push_back(unknown_field_warning(type, path, member.key()));
    }
  }
  value = std::move(known);
}

/// Throws protobuf's error with its path appended to `path`. It reads "(a.b[0]) c: why", "a.b: why" or "why".
[[noreturn]] void refuse_as_protobuf_says(const FieldPath& path, std::string_view message) {
  const size_t colon = message.find(':');
  const std::string inner =
      colon == std::string_view::npos
          ? ""
          : replace_all(replace_all(replace_all(message.substr(0, colon), ") ", "."), "(", ""), ")", "");
  if (inner.empty() || contains(inner, " ")) refuse(path, trim(message));
  throw Failure(Code::kInvalidArgument, fmt::format("{}.{}{}", path.text(), inner, message.substr(colon)));
}

void check_repeated(const pb::Message& message, const pb::FieldDescriptor& field, const FieldPath& path) {
  const pb::Reflection& reflection = *message.GetReflection();
  for (int i = 0; i < reflection.FieldSize(message, &field); ++i) {
    const pb::Message& item = reflection.GetRepeatedMessage(message, &field, i);
    if (!field.is_map()) {
      check_enums(item, path / static_cast<size_t>(i));
    } else if (const pb::Descriptor& entry = *field.message_type();
               entry.map_value()->message_type() != nullptr) {
      check_enums(item.GetReflection()->GetMessage(item, entry.map_value()),
                  path / item.GetReflection()->GetString(item, entry.map_key()));
    }
  }
}

}  // namespace

const pb::FieldDescriptor* find_field(const pb::Descriptor& type, std::string_view name) {
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->name() == name || type.field(i)->json_name() == name) return type.field(i);
  }
  return nullptr;
}

void read_message(std::string_view json, const FieldPath& path, pb::Message& message, Strings& warnings) {
  Json value;
  try {
    value = parse_json(json);
  } catch (const Error& error) {
    refuse(path, error.what());
  }
  if (!value.is_object()) refuse(path, "the body must be a JSON object");
  drop_unknown_keys(value, *message.GetDescriptor(), path, warnings);
  const auto status = pb::util::JsonStringToMessage(to_json_text(value), &message);
  if (!status.ok()) refuse_as_protobuf_says(path, status.message().as_string());
}

std::string message_json(const pb::Message& message) {
  pb::util::JsonPrintOptions options;
  options.always_print_enums_as_ints = true;
  std::string json;
  const auto status = pb::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw Error("the reply cannot be written as JSON: {}", status.ToString());
  return json;
}

void check_enums(const pb::Message& message, const FieldPath& path) {
  const pb::Reflection& reflection = *message.GetReflection();
  std::vector<const pb::FieldDescriptor*> present;
  reflection.ListFields(message, &present);
  for (const pb::FieldDescriptor* field : present) {
    if (const pb::EnumDescriptor* type = field->enum_type()) {
      if (const int number = reflection.GetEnumValue(message, field);
          type->FindValueByNumber(number) == nullptr)
        refuse(path / field->name(), fmt::format("{} is not a value of {}", number, type->name()));
    } else if (field->message_type() != nullptr && field->is_repeated()) {
      check_repeated(message, *field, path / field->name());
    } else if (field->message_type() != nullptr) {
      check_enums(reflection.GetMessage(message, field), path / field->name());
    }
  }
}

StringMap sorted(const TextMap& map) { return {map.begin(), map.end()}; }

void copy_texts(JsonView object, TextMap& map) {
  for (auto& [key, text] : object.text_map()) map[key] = std::move(text);
}

void set_if_any(Json& root, JsonPath path, Json value) {
  const bool is_empty = value.is_null() || value == Json("") || value == Json(false) ||
                        JsonView(value).number() == 0.0 || value == JsonArray() || value == JsonObject();
  if (!is_empty) value_at(root, path) = std::move(value);
}

int32_t int32_in(JsonView number) { return static_cast<int32_t>(number.integer().value_or(0)); }

std::string quantity_in(JsonView amount) {
  return amount.number() ? to_json_text(amount.json()) : amount.text();
}

pb::Timestamp* new_timestamp(JsonView text) {
  auto time = std::make_unique<pb::Timestamp>();
  return text.exists() && pb::util::TimeUtil::FromString(text.text(), time.get()) ? time.release() : nullptr;
}

}  // namespace helio::server
