#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/json.h"

namespace helio::kube::protobuf {

/// A field of a Kubernetes message, and its name in the JSON form of the same object.
struct Field {
  enum class Type : uint8_t {
    kText,
    kTexts,
    kTextMap,
    kBoolean,
    kInteger,
    kTime,
    kQuantity,
    kQuantityMap,
    kMessage,
    kMessages,
    kInline,  ///< A message whose fields are, in JSON, those of its parent.
  };

  uint32_t number;
  std::string_view name;
  Type type = Type::kText;
  std::span<const Field> fields = {};
};

using Fields = std::span<const Field>;

/// Adds to `object` the `fields` that `message` has, as JSON would show them, and skips all others.
/// Empty texts and false are left out. Throws Error on malformed input.
void decode(std::string_view message, Fields fields, JsonObject& object);

/// The content of a text, bytes or message field. Empty if it is absent. Throws Error on malformed input.
std::string_view bytes_of(std::string_view message, uint32_t number);

}  // namespace helio::kube::protobuf
