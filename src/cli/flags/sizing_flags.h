#pragma once

#include "cli/flags/flags.h"
#include "kube/client.h"
#include "model/cluster/sizing.h"

namespace helio::cli {

/// The flags that describe a cluster, or one group of it.
class SizingFlags {
 public:
  static constexpr const char* kHeading = "The cluster";

  void declare_group(Flags& flags);
  void declare_cluster(Flags& flags);

  [[nodiscard]] bool names_templates() const { return !head_template_.empty() || !worker_template_.empty(); }
  [[nodiscard]] std::optional<int64_t> max_workers() const { return cluster_.workers.front().max_replicas; }
  [[nodiscard]] bool is_without_auth() const { return cluster_.without_auth; }
  /// Call this before `sizing` if `names_templates`.
  Task<> fetch_templates(const Flags& flags, kube::Client& client, std::string ns);

  /// The cluster that the flags describe, with one worker group. Throws Error, which names the flag.
  [[nodiscard]] model::ClusterSizing sizing() const;

 private:
  model::ClusterSizing cluster_;
  std::optional<int64_t> replicas_;
  std::optional<int64_t> hosts_;
  std::string head_template_;
  std::string worker_template_;
};

void warn_if_open(const model::ClusterSizing& sizing);

}  // namespace helio::cli
