#include "kube/protobuf/message.h"

#include <algorithm>
#include <protozero/pbf_reader.hpp>

#include "base/error.h"
#include "base/time.h"
#include "base/unicode.h"

namespace helio::kube::protobuf {
namespace {

using Type = Field::Type;
using protozero::pbf_reader;
using protozero::pbf_wire_type;

std::string_view next_bytes(pbf_reader& reader) {
  if (reader.wire_type() != pbf_wire_type::length_delimited)
    throw protozero::unknown_pbf_wire_type_exception();
  const protozero::data_view bytes = reader.get_view();
  return {bytes.data(), bytes.size()};
}

int64_t next_integer(pbf_reader& reader) {
  if (reader.wire_type() != pbf_wire_type::varint) throw protozero::unknown_pbf_wire_type_exception();
  return reader.get_int64();
}

bool is_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

/// A container's last words may be any bytes. The API server mends them only when it writes JSON.
void assign_text(std::string_view bytes, Json& value) {
  if (is_ascii(bytes)) {
    value = bytes;
  } else {
    value = replace_invalid_utf8(bytes);
  }
}

void add_entry(std::string_view key, std::string_view text, Json& map) {
  JsonObject& entries = object_at(map, {});
  assign_text(text, is_ascii(key) ? entries[key] : entries[replace_invalid_utf8(key)]);
}

void add_time(std::string_view name, std::string_view message, JsonObject& object) {
  constexpr int64_t kEndOfYear9999 = 253'402'300'799;
  pbf_reader reader(message.data(), message.size());
  if (!reader.next(1)) return;
  object[name] =
      format_time(Time(std::chrono::seconds(std::clamp<int64_t>(next_integer(reader), 0, kEndOfYear9999))));
}

void add_field(const Field& field, pbf_reader& reader, JsonObject& object) {
  if (field.type == Type::kInteger || field.type == Type::kBoolean) {
    const int64_t number = next_integer(reader);
    if (field.type == Type::kInteger) object[field.name] = number;
    if (field.type == Type::kBoolean && number != 0) object[field.name] = true;
    return;
  }
  const std::string_view bytes = next_bytes(reader);
  switch (field.type) {
    case Type::kText:
      if (!bytes.empty()) assign_text(bytes, object[field.name]);
      break;
    case Type::kTexts:
      assign_text(bytes, array_at(object[field.name], {}).emplace_back(nullptr));
      break;
    case Type::kTextMap:
      add_entry(bytes_of(bytes, 1), bytes_of(bytes, 2), object[field.name]);
      break;
    case Type::kTime:
      add_time(field.name, bytes, object);
      break;
    case Type::kQuantity:
      assign_text(bytes_of(bytes, 1), object[field.name]);
      break;
    case Type::kQuantityMap:
      add_entry(bytes_of(bytes, 1), bytes_of(bytes_of(bytes, 2), 1), object[field.name]);
      break;
    case Type::kMessage:
      decode(bytes, field.fields, object_at(object[field.name], {}));
      break;
    case Type::kMessages:
      decode(bytes, field.fields, array_at(object[field.name], {}).emplace_back(nullptr).emplace_object());
      break;
    default:
      decode(bytes, field.fields, object);
      break;
  }
}

Error malformed(const protozero::exception& error) { return {"not valid protobuf: {}", error.what()}; }

}  // namespace

void decode(std::string_view message, Fields fields, JsonObject& object) try {
  if (!message.empty()) object.reserve(fields.size());
  for (pbf_reader reader(message.data(), message.size()); reader.next();) {
    const auto field = std::ranges::find(fields, reader.tag(), &Field::number);
    if (field == fields.end()) {
      reader.skip();
    } else {
      add_field(*field, reader, object);
    }
  }
} catch (const protozero::exception& error) {
  throw malformed(error);
}

std::string_view bytes_of(std::string_view message, uint32_t number) try {
  pbf_reader reader(message.data(), message.size());
  return reader.next(number) ? next_bytes(reader) : std::string_view();
} catch (const protozero::exception& error) {
  throw malformed(error);
}

}  // namespace helio::kube::protobuf
