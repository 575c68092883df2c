#pragma once

#include <google/protobuf/descriptor.h>

#include <string_view>

#include "base/json.h"

/// Limits on requests. A few bytes can expand to a large message, or be copied into every group, so these
/// checks run before the memory is allocated. They throw Failure.
namespace helio::server {

inline constexpr size_t kMaxRequestBytes = size_t{3} << 20U;

/// Limits the values in JSON or YAML by counting punctuation, even in strings, which may hold more YAML.
void limit_values(std::string_view text);
/// Limits the number of fields in a message in protobuf's wire format.
void limit_fields(std::string_view bytes, const google::protobuf::Descriptor& type);

class SizeBudget {
 public:
  void spend_on(const Json& part);

 private:
  size_t spent_ = 0;
};

}  // namespace helio::server
