#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "model/cluster/compute_template.h"
#include "model/cluster/ray_version.h"

/// Builds a cluster spec from a few sizes, for clusters that are not described by a manifest.
namespace helio::model {

/// A group's default `maxReplicas`, unless it starts with more replicas than this.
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
  std::optional<ComputeTemplate> compute_template;  ///< Overrides the fields above.
};

struct GroupSizing {
  std::string name = "default-group";
  int64_t replicas = 1;
  int64_t hosts = 1;
  std::optional<int64_t> max_replicas = {};  ///< For the autoscaler.
  NodeSizing node;
};

struct ClusterSizing {
  std::string ray_version;  ///< If empty, the image's version, or else the default.
  std::string image;        ///< If empty, the official Ray image, with CUDA for nodes with GPUs.
  std::string python;       ///< The official image's variant, such as "py312". Empty for its default.
  std::string autoscaler;   ///< The autoscaler's version. Empty for no autoscaling.
  NodeSizing head;
  std::vector<GroupSizing> workers = {GroupSizing()};
  Json every_template = JsonObject();  ///< A merge patch for every Pod template.
  JsonArray volume_mounts;
  bool without_auth = false;
  bool image_is_inherited = false;  ///< `image` is the head's, so GPU groups may use its CUDA variant.

  [[nodiscard]] std::string version() const;
  [[nodiscard]] bool uses_default_image() const { return image.empty() && ray_version.empty(); }
  [[nodiscard]] bool has_token() const { return !without_auth && ray_checks_tokens(version()); }
};

/// The security context that the restricted Pod Security level demands of a container.
Json restricted_security_context();

/// Throws an Error that starts with `prefix` and the invalid field's name: "--head-" gives "--head-gpu".
void check_sizing(const NodeSizing& node, std::string_view prefix);

/// Suggests a fix for a memory or disk amount so small that it must lack a unit, such as "16". Otherwise "".
std::string fix_for_missing_unit(const std::string& amount);

/// Throws Error unless min_replicas <= replicas <= max_replicas.
void check_counts(int64_t min_replicas, int64_t replicas, int64_t max_replicas);

/// The sizes must have passed `check_sizing`.
Json worker_group_spec(const GroupSizing& group, const ClusterSizing& cluster);
Json cluster_spec(const ClusterSizing& cluster);

}  // namespace helio::model
