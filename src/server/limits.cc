#include "server/limits.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>

#include "server/failure.h"

namespace helio::server {
namespace {

namespace pb = google::protobuf;
using Wire = pb::internal::WireFormatLite;

constexpr size_t kMaxRequestValues = 100'000;

void limit(size_t count) {
  if (count > kMaxRequestValues)
    throw Failure(Code::kInvalidArgument, fmt::format("the request has over {} values", kMaxRequestValues));
}

/// Counts fields recursively. Stops at malformed input, as protobuf's parser will.
void count_fields(pb::io::CodedInputStream& input, const pb::Descriptor& type, size_t& count) {
  while (const uint32_t tag = input.ReadTag()) {
    limit(++count);
    const pb::FieldDescriptor* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    const pb::Descriptor* inner = field == nullptr ? nullptr : field->message_type();
    if (inner != nullptr && Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED) {
      const auto outer = input.ReadLengthAndPushLimit();
      count_fields(input, *inner, count);
      input.PopLimit(outer);
    } else if (!Wire::SkipField(&input, tag)) {
      return;
    }
  }
}

}  // namespace

void limit_values(std::string_view text) {
  const auto starts_value = [](char c) {
    return std::string_view(",[{:-?").find(c) != std::string_view::npos;
  };
  limit(static_cast<size_t>(std::ranges::count_if(text, starts_value)));
}

void limit_fields(std::string_view bytes, const pb::Descriptor& type) {
  limit_values(bytes);
  pb::io::ArrayInputStream stream(bytes.data(), static_cast<int>(bytes.size()));
  pb::io::CodedInputStream input(&stream);
  size_t count = 0;
  count_fields(input, type, count);
}

void SizeBudget::spend_on(const Json& part) {
  spent_ += to_json_text(part).size();
  if (spent_ > kMaxRequestBytes)
    throw Failure(Code::kInvalidArgument,
                  fmt::format("the groups together would be over {} MiB, which Kubernetes cannot store",
                              kMaxRequestBytes >> 20U));
}

}  // namespace helio::server
