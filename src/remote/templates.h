#pragma once

#include "kube/client.h"
#include "model/cluster/compute_template.h"

/// Compute templates, for the command line and the API server alike. A ConfigMap without their label is not
/// there as far as these go.
namespace helio::remote {

ObjectRef template_ref(std::string ns, std::string name);
kube::Selection all_templates(std::string ns);

/// Throws NotFound or model::UnreadableTemplate.
Task<model::ComputeTemplate> fetch_template(kube::Client& client, ObjectRef ref);
/// Also one that cannot be read. Throws NotFound.
Task<> remove_template(kube::Client& client, ObjectRef ref);

/// Fetches each template of a namespace once, however many groups use it.
class TemplateShelf {
 public:
  TemplateShelf(kube::Client& client, std::string ns) : client_(client), ns_(std::move(ns)) {}

  /// As `fetch_template`.
  Task<model::ComputeTemplate> get(std::string name);

 private:
  kube::Client& client_;
  std::string ns_;
  std::map<std::string, model::ComputeTemplate> known_;
};

}  // namespace helio::remote
