#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "model/cluster/compute_template.h"
#include "model/cluster/ray_version.h"

/// Clusters that are described by a few figures instead of a manifest.
namespace helio::model {

/// The most replicas of a group, unless it starts with more or is told otherwise.
inline constexpr int64_t kUsualMaxReplicas = 10;

/// An amount that is empty or zero is left out.
struct NodeSizing {
  std::string cpu = "2";
  std::string memory = "4Gi";
  std::string gpu = "0";
  std::string tpu = "0";
  std::string ephemeral_storage;
  StringMap extended_resources;
  StringMap ray_start_params;
  StringMap node_selectors;
  std::optional<ComputeTemplate> compute_template;  ///< What it sets wins.
};

struct GroupSizing {
  std::string name = "default-group";
  int64_t replicas = 1;
  int64_t hosts = 1;
  std::optional<int64_t> max_replicas = {};  ///< For the autoscaler.
  NodeSizing node;
};

struct ClusterSizing {
  std::string ray_version;  ///< If empty, that of the image, or else the default.
  std::string image;        ///< If empty, Ray's own of that version, with CUDA where there are GPUs.
  std::string autoscaler;   ///< Its version, if there is to be one.
  NodeSizing head;
  std::vector<GroupSizing> workers = {GroupSizing()};
  Json every_template = JsonObject();  ///< A merge patch of each Pod template.
  JsonArray volume_mounts;
  bool without_auth = false;
  bool image_is_inherited = false;  ///< It is the head's, so a group with GPUs may take its CUDA variant.

  [[nodiscard]] std::string version() const;
  [[nodiscard]] bool has_token() const { return !without_auth && ray_checks_tokens(version()); }
};

/// Throws an Error that starts with the field's name, after `prefix`: "--head-" gives "--head-gpu".
void check_sizing(const NodeSizing& node, std::string_view prefix);

/// For memory or disk that is too little to be meant, such as "16": what to write instead. Else empty.
std::string fix_for_missing_unit(const std::string& amount);

/// Throws Error unless they are in order.
void check_counts(int64_t min_replicas, int64_t replicas, int64_t max_replicas);

/// For sizes that have been checked.
Json worker_group_spec(const GroupSizing& group, const ClusterSizing& cluster);
Json cluster_spec(const ClusterSizing& cluster);

}  // namespace helio::model
