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
constexpr uint32_t kNodeStatus = 8;
constexpr uint32_t kNodeIp = 10;
constexpr uint32_t kDrainNodeId = 1;
constexpr uint32_t kDrainReason = 2;
constexpr uint32_t kDrainMessage = 3;
constexpr uint32_t kDrainDeadline = 4;
/// The only drain reason that a busy node cannot reject.
constexpr int32_t kPreemption = 2;

constexpr auto kBytes = protozero::pbf_wire_type::length_delimited;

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
      default:
        fields.skip();
    }
  }
  return node;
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
                       .body = std::move(message),
                       .timeout = timeout_};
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

}  // namespace helio::ray
