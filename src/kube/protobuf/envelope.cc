#include "kube/protobuf/envelope.h"

#include <boost/json/monotonic_resource.hpp>

#include "base/error.h"
#include "base/unicode.h"
#include "kube/protobuf/kinds.h"

namespace helio::kube::protobuf {
namespace {

constexpr std::string_view kMagic("k8s\0", 4);

void decode_object(std::string_view body, JsonObject& object) {
  if (!is_object(body)) throw Error("not valid protobuf: Kubernetes' prefix is missing");
  body.remove_prefix(kMagic.size());
  const std::string_view type = bytes_of(body, 1);
  object["apiVersion"] = replace_invalid_utf8(bytes_of(type, 1));
  object["kind"] = bytes_of(type, 2);
  decode(bytes_of(body, 2), fields_of(bytes_of(type, 2)), object);
}

}  // namespace

bool is_object(std::string_view body) { return body.starts_with(kMagic); }

Json parse_object(std::string_view body) {
  Json object;
  decode_object(body, object.emplace_object());
  return object;
}

Json parse_event(std::string_view frame) {
  constexpr size_t kUsualPodBytes = size_t{16} << 10U;
  Json event(boost::json::make_shared_resource<boost::json::monotonic_resource>(kUsualPodBytes));
  value_at(event, {"type"}) = replace_invalid_utf8(bytes_of(frame, 1));
  decode_object(bytes_of(bytes_of(frame, 2), 1), object_at(event, {"object"}));
  return event;
}

}  // namespace helio::kube::protobuf
