#pragma once

#include <google/protobuf/descriptor.h>

#include <string_view>

#include "base/json.h"

/// A few bytes can stand for a large message, or be copied into every group. These checks come before the
/// memory is spent, and throw Failure.
namespace helio::server {

inline constexpr size_t kMaxRequestBytes = size_t{3} << 20U;

/// For JSON and YAML. It counts the marks that can start a value, in strings too, which may hold more YAML.
void limit_values(std::string_view text);
/// For protobuf's wire format.
void limit_fields(std::string_view bytes, const google::protobuf::Descriptor& type);

class SizeBudget {
 public:
  void spend_on(const Json& part);

 private:
  size_t spent_ = 0;
};

}  // namespace helio::server
