#pragma once

#include "kube/client.h"
#include "model/cluster/compute_template.h"

/// Reads and deletes compute templates, for the command line and the API server. A ConfigMap without the
/// template label counts as not found.
namespace helio::remote {

ObjectRef template_ref(std::string ns, std::string name);
kube::Selection all_templates(std::string ns);

/// Throws NotFound or model::UnreadableTemplate.
Task<model::ComputeTemplate> fetch_template(kube::Client& client, ObjectRef ref);
/// Deletes a template, even one that cannot be parsed. Throws NotFound.
Task<> remove_template(kube::Client& client, ObjectRef ref);

/// Fetches each template of a namespace once, however many groups use it.
class TemplateCache {
 public:
  TemplateCache(kube::Client& client, std::string ns) : client_(client), ns_(std::move(ns)) {}

  /// As `fetch_template`.
  Task<model::ComputeTemplate> get(std::string name);

 private:
  kube::Client& client_;
  std::string ns_;
  std::map<std::string, model::ComputeTemplate> known_;
};

}  // namespace helio::remote
