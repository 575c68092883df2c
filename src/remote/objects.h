#pragma once

#include <string>
#include <vector>

#include "kube/client.h"

/// What the command line does on Kubernetes, under either operator. All of it throws Error.
namespace helio::remote {

/// The object does not exist, or not any more.
class NotFound : public Error {
 public:
  using Error::Error;
};

/// Throws Error if no object could have that name.
std::string checked_name(std::string_view kind, std::string name);
ObjectRef ray_ref(std::string_view kind, std::string ns, std::string name);
/// `KIND/NAME`, or a NAME of `usual_kind`.
ObjectRef parse_reference(const std::string& text, const std::string& ns, std::string_view usual_kind);
/// "rayjob/NAME"
std::string reference_to(const ObjectRef& ref);

/// Gets the object. If `ref.uid` is set, a newer object of the same name does not count. Throws NotFound.
Task<Json> fetch(kube::Client& client, ObjectRef ref);
/// The cluster, the job and the service that have this name, in that order, as far as they exist.
Task<std::vector<Json>> find_namesakes(kube::Client& client, std::string ns, std::string name);
kube::Selection all_of_kind(std::string_view kind, std::string ns);
/// Selects the Pods of one cluster, or of all clusters if `cluster_name` is empty.
kube::Selection ray_pods(const std::string& ns, const std::string& cluster_name);
inline kube::Selection submitter_pods(const ObjectRef& job) {
  return {"v1", "Pod", job.ns, "job-name=" + job.name};
}
Task<> remove(kube::Client& client, ObjectRef ref);

/// Reads, edits and writes, and starts over if someone else wrote in between. `edit` returns whether it
/// changed anything.
Task<> update(kube::Client& client, ObjectRef ref, std::function<bool(Json&)> edit);

/// The clusters that an object runs on, the one in use first.
Strings cluster_names_of(JsonView object);
/// The name of the cluster that a user means by NAME, `rayjob/NAME` or `rayservice/NAME`. Empty text stays
/// empty.
Task<std::string> resolve_cluster_name(kube::Client& client, std::string text, std::string ns);

}  // namespace helio::remote
