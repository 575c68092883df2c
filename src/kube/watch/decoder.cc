#include "kube/watch/decoder.h"

#include <cstring>
#include <utility>

#include <boost/endian/conversion.hpp>

#include "kube/protobuf/envelope.h"
#include "kube/wire.h"

namespace helio::kube {
namespace {

/// Several times etcd's size limit for one object.
constexpr size_t kMaxEventBytes = size_t{32} << 20U;

std::string version_of(JsonView object) { return object["metadata"]["resourceVersion"].text(); }

void check_event_size(size_t bytes) {
  if (bytes > kMaxEventBytes) throw Error("a watch event is larger than {} MiB", kMaxEventBytes >> 20U);
}

}  // namespace

WatchDecoder::WatchDecoder(Cache& cache, WatchProgress& progress, std::string_view content_type)
    : cache_(cache), progress_(progress), is_protobuf_(content_type.starts_with(protobuf::kMediaType)) {}

void WatchDecoder::take(std::string_view bytes) {
  if (is_protobuf_) {
    take_frames(bytes);
  } else {
    take_lines(bytes);
  }
}

/// Each event follows its length.
void WatchDecoder::take_frames(std::string_view bytes) {
  unfinished_ += bytes;
  std::string_view rest = unfinished_;
  for (uint32_t size = 0; rest.size() >= sizeof size; rest.remove_prefix(sizeof size + size)) {
    std::memcpy(&size, rest.data(), sizeof size);
    boost::endian::big_to_native_inplace(size);
    check_event_size(size);
    if (rest.size() - sizeof size < size) break;
    apply(protobuf::parse_event(rest.substr(sizeof size, size)));
  }
  unfinished_.erase(0, unfinished_.size() - rest.size());
}

void WatchDecoder::take_lines(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t end = bytes.find('\n');
    const std::string_view part = bytes.substr(0, end);
    check_event_size(unfinished_.size() + part.size());
    unfinished_ += part;
    if (end == std::string_view::npos) return;
    bytes.remove_prefix(end + 1);
    if (const std::string line = std::exchange(unfinished_, {}); !line.empty()) apply(skim_reply(line));
  }
}

void WatchDecoder::apply(JsonView event) {
  const std::string type = event["type"].text();
  const JsonView object = event["object"];
  if (type == "ERROR") throw ApiError::from(object, 500);
  if (progress_.step() == WatchProgress::Step::kStreamedList) {
    apply_to_list(type, object);
    return;
  }
  progress_.saw(version_of(object));
  has_advanced_ = true;
  if (type == "DELETED") {
    cache_.deleted(object);
  } else if (type == "ADDED" || type == "MODIFIED") {
    cache_.changed(object);
  }
}

void WatchDecoder::apply_to_list(const std::string& type, JsonView object) {
  if (type == "ADDED") {
    cache_.add_listed(object);
  } else if (type != "BOOKMARK") {
    throw ApiError(400, "the server does not stream lists");
  } else if (object["metadata"]["annotations"]["k8s.io/initial-events-end"].text() == "true") {
    progress_.listed(version_of(object));
    has_advanced_ = true;
    cache_.end_list(version_of(object));
  }
}

}  // namespace helio::kube
