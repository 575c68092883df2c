#include "ray/gcs_client.h"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "base/error.h"

namespace helio::ray {
namespace {

// Field numbers in Ray's autoscaler.proto.
constexpr uint32_t kReplyState = 1;
constexpr uint32_t kStateNodes = 3;
constexpr uint32_t kNodeId = 1;
constexpr uint32_t kNodeInstance = 2;
constexpr uint32_t kNodeAvailable = 4;
constexpr uint32_t kNodeTotal = 5;
constexpr uint32_t kNodeStatus = 8;
constexpr uint32_t kNodeIdleMilliseconds = 9;
constexpr uint32_t kNodeIp = 10;
constexpr uint32_t kDrainNodeId = 1;
constexpr uint32_t kDrainReason = 2;
constexpr uint32_t kDrainMessage = 3;
constexpr uint32_t kDrainDeadline = 4;
// And in its gcs_service.proto.
constexpr uint32_t kStoredKey = 1;
constexpr uint32_t kStoredValue = 2;
/// The only drain reason that a busy node cannot reject.
constexpr int32_t kPreemption = 2;

constexpr auto kBytes = protozero::pbf_wire_type::length_delimited;

/// Adds one entry of a map of resources, times `sign`.
void add_resource(protozero::pbf_reader entry, double sign, std::map<std::string, double>& resources) {
  if (!entry.next(1, kBytes)) return;
  double& amount = resources[entry.get_string()];
  if (entry.next(2, protozero::pbf_wire_type::fixed64)) amount += sign * entry.get_double();
}

Node read_node(protozero::pbf_reader fields) {
  Node node;
  while (fields.next()) {
    switch (fields.tag_and_type()) {
      case protozero::tag_and_type(kNodeId, kBytes):
        node.id = fields.get_bytes();
        break;
      case protozero::tag_and_type(kNodeInstance, kBytes):
        node.instance = fields.get_string();
        break;
      case protozero::tag_and_type(kNodeIp, kBytes):
        node.ip = fields.get_string();
        break;
      case protozero::tag_and_type(kNodeStatus, protozero::pbf_wire_type::varint):
        node.state = static_cast<Node::State>(fields.get_enum());
        break;
      case protozero::tag_and_type(kNodeIdleMilliseconds, protozero::pbf_wire_type::varint):
        node.idle_for = Duration(fields.get_int64());
        break;
      case protozero::tag_and_type(kNodeTotal, kBytes):
        add_resource(fields.get_message(), 1, node.allocated);
        break;
      case protozero::tag_and_type(kNodeAvailable, kBytes):
        add_resource(fields.get_message(), -1, node.allocated);
        break;
      default:
        fields.skip();
    }
  }
  return node;
}

/// Finds the value in the start of an InternalKVGetReply, which comes after a status. Returns its offset and
/// size, or nothing if more of the reply is needed.
std::optional<std::pair<size_t, uint64_t>> locate_value(std::string_view start) try {
  const char* end = start.data() + start.size();
  for (const char* at = start.data();;) {
    const uint64_t tag = protozero::decode_varint(&at, end);
    const uint64_t size = protozero::decode_varint(&at, end);
    if (tag == protozero::tag_and_type(kStoredValue, kBytes)) return std::pair(at - start.data(), size);
    if (std::cmp_greater(size, end - at)) return std::nullopt;
    at += size;
  }
} catch (const protozero::exception&) {
  return std::nullopt;
}

}  // namespace

std::vector<Node> read_nodes(std::string_view reply) {
  std::vector<Node> nodes;
  try {
    for (protozero::pbf_reader outer(reply.data(), reply.size()); outer.next(kReplyState, kBytes);) {
      for (protozero::pbf_reader state = outer.get_message(); state.next(kStateNodes, kBytes);)
        nodes.push_back(read_node(state.get_message()));
    }
  } catch (const protozero::exception& error) {
    throw Error("cannot read Ray's list of nodes: {}", error.what());
  }
  return nodes;
}

Task<std::string> GcsClient::call(std::string_view method, std::string message) const {
  // All of gRPC travels as POST. The method here only tells a transport whether the call writes.
  net::Request request{.method = method.starts_with("Get") ? "GET" : "POST",
                       .target = fmt::format("/ray.rpc.autoscaler.AutoscalerStateService/{}", method),
                       .body = std::move(message)};
  return send(std::move(request));
}

Task<std::string> GcsClient::send(net::Request request) const {
  request.timeout = timeout_;
  if (!token_.empty()) request.headers.emplace_back("authorization", "Bearer " + token_);
  return transport_(std::move(request));
}

Task<std::vector<Node>> GcsClient::nodes() const {
  const std::string reply = co_await call("GetClusterResourceState", "");
  co_return read_nodes(reply);
}

Task<> GcsClient::drain(std::string node_id, Time deadline) const {
  std::string message;
  protozero::pbf_writer fields(message);
  fields.add_bytes(kDrainNodeId, node_id);
  fields.add_enum(kDrainReason, kPreemption);
  fields.add_string(kDrainMessage, "Heliostat is retiring this Pod");
  fields.add_int64(kDrainDeadline, deadline.time_since_epoch().count());
  co_await call("DrainNode", message);
}

Task<> GcsClient::download(std::string uri, std::function<void(std::string_view)> consume) const {
  constexpr size_t kMaxStatusBytes = size_t{1} << 20U;
  net::Request request{.target = "/ray.rpc.InternalKVGcsService/InternalKVGet"};
  protozero::pbf_writer(request.body).add_bytes(kStoredKey, uri);
  std::string start;
  std::optional<uint64_t> missing;
  request.consume_reply = [&](std::string_view piece) {
    if (!missing) {
      const auto value = locate_value(start += piece);
      if (!value && start.size() > kMaxStatusBytes) throw Error("Ray's answer is not a package");
      if (!value) return;
      piece = std::string_view(start).substr(value->first);
      missing = value->second;
    }
    piece = piece.substr(0, *missing);
    *missing -= piece.size();
    consume(piece);
  };
  co_await send(std::move(request));
  if (missing != 0U) throw Error("Ray no longer has the package");
}

}  // namespace helio::ray
