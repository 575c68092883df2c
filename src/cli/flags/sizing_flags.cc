#include "cli/flags/sizing_flags.h"

#include "cli/terminal.h"
#include "remote/templates.h"

namespace helio::cli {
namespace {

void declare_node(Flags& flags, const std::string& prefix, const std::string& whose,
                  model::NodeSizing& node) {
  flags.option(prefix + "cpu", node.cpu, "AMOUNT", "CPUs of " + whose);
  flags.option(prefix + "memory", node.memory, "AMOUNT", "Memory of " + whose);
  flags.option(prefix + "gpu", node.gpu, "N", "NVIDIA GPUs of " + whose);
  flags.option(prefix + "ephemeral-storage", node.ephemeral_storage, "AMOUNT", "Disk of " + whose);
  flags.pairs(prefix + "resource", node.extended_resources,
              "Extended resources of " + whose + ", such as vpc.amazonaws.com/efa=32");
  flags.pairs(prefix + "node-selectors", node.node_selectors,
              "Labels that a Kubernetes node must have to run " + whose);
  flags.pairs(prefix + "ray-start-params", node.ray_start_params, "Flags for ray start on " + whose);
}

void refuse_amounts(const Flags& flags, const std::string& prefix) {
  for (const std::string& given : flags.given_under(SizingFlags::kHeading)) {
    if (given == prefix + "cpu" || given == prefix + "memory" || given == prefix + "gpu" ||
        given == prefix + "resource")
      throw UsageError("{} cannot be combined with {}template, which sets that", given, prefix);
  }
}

}  // namespace

void SizingFlags::declare_group(Flags& flags) {
  flags.heading(kHeading);
  flags.option("--ray-version", cluster_.ray_version, "VERSION",
               fmt::format("The version of Ray; {} by default for a new cluster", model::kDefaultRayVersion));
  flags.option("--image", cluster_.image, "IMAGE",
               "The container image; by default rayproject/ray, with CUDA on nodes that have GPUs");
  flags.count("--worker-replicas", replicas_, "The number of workers, 1 by default");
  flags.count("--num-of-hosts", hosts_, "Pods in each replica, 1 by default");
  declare_node(flags, "--worker-", "each worker", cluster_.workers.front().node);
  flags.option("--worker-template", worker_template_, "NAME", "A compute template that sizes each worker");
  flags.option("--worker-tpu", cluster_.workers.front().node.tpu, "N", "TPU chips of each worker");
}

void SizingFlags::declare_cluster(Flags& flags) {
  declare_group(flags);
  declare_node(flags, "--head-", "the head", cluster_.head);
  flags.option("--head-template", head_template_, "NAME", "A compute template that sizes the head");
  flags.choice("--autoscaler", cluster_.autoscaler, {"v1", "v2"}, "Turn on this version of Ray's autoscaler");
  flags.count("--max-workers", cluster_.workers.front().max_replicas,
              fmt::format("Start at most this many workers; the autoscaler's limit is {} by default",
                          model::kUsualMaxReplicas));
  flags.toggle("--without-auth", cluster_.without_auth,
               "Turn off token authentication, so that any Pod can run code on the cluster");
}

Task<> SizingFlags::fetch_templates(const Flags& flags, kube::Client& client, std::string ns) {
  remote::TemplateCache templates(client, std::move(ns));
  if (!head_template_.empty()) {
    refuse_amounts(flags, "--head-");
    cluster_.head.compute_template = co_await templates.get(head_template_);
  }
  if (!worker_template_.empty()) {
    refuse_amounts(flags, "--worker-");
    cluster_.workers.front().node.compute_template = co_await templates.get(worker_template_);
  }
}

model::ClusterSizing SizingFlags::sizing() const {
  model::ClusterSizing sizing = cluster_;
  model::GroupSizing& group = sizing.workers.front();
  model::check_sizing(sizing.head, "--head-");
  model::check_sizing(group.node, "--worker-");
  if (hosts_ == 0) throw Error("--num-of-hosts must be at least 1");
  if (group.max_replicas > 1 && sizing.autoscaler.empty() && !replicas_)
    throw UsageError("--max-workers is for --autoscaler; else give --worker-replicas");
  group.replicas = replicas_.value_or(std::min(group.replicas, group.max_replicas.value_or(group.replicas)));
  if (group.max_replicas && group.replicas > *group.max_replicas)
    throw UsageError("--worker-replicas is more than --max-workers");
  group.hosts = hosts_.value_or(group.hosts);
  return sizing;
}

void warn_if_open(const model::ClusterSizing& sizing) {
  if (!sizing.has_token() && !sizing.without_auth)
    print_line(fmt::format(
        "Warning: Ray {} cannot ask for a token, so any Pod can run code on the cluster; use 2.52.0 or later",
        sizing.version()));
}

}  // namespace helio::cli
