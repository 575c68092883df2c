#include "model/runnable.h"

#include <algorithm>

#include "model/cron_job/cron_job.h"
#include "model/kinds.h"

namespace helio::model {
namespace {

bool is_cluster(const ManifestObject* object) {
  return object->is(kRayCluster) || object->is(kRayClusterPool);
}

}  // namespace

std::optional<JobSpec> job_of(const ManifestObject& object) {
  if (object.is(kRayCronJob)) return RayCronJob::from(object.json).job;
  return object.is(kRayJob) ? std::optional(JobSpec::from(object["spec"])) : std::nullopt;
}

std::string name_of(const ManifestObject& object) {
  return object["metadata"]["name"].text_or(object["metadata"]["generateName"].text() + "local");
}

const ManifestObject& object_to_run(const Manifest& manifest, const std::string& wanted) {
  std::vector<const ManifestObject*> candidates;
  Strings names;
  for (const ManifestObject& object : manifest.ray_objects) {
    names.push_back(name_of(object));
    if (wanted.empty() || names.back() == wanted) candidates.push_back(&object);
  }
  if (!std::ranges::all_of(candidates, is_cluster)) std::erase_if(candidates, is_cluster);
  if (candidates.size() == 1) return *candidates.front();
  if (candidates.empty())
    throw Error("--name: nothing is called {}; there are {}", wanted, join(names, ", "));
  throw Error("there is more than one thing to run; choose among {} with --name", join(names, ", "));
}

bool has_one_thing_to_run(const Manifest& manifest) {
  return manifest.ray_objects.size() == 1 ||
         std::ranges::count(manifest.ray_objects, false,
                            [](const ManifestObject& one) { return is_cluster(&one); }) == 1;
}

const ManifestObject& cluster_holder(const Manifest& manifest, const ManifestObject& chosen) {
  const std::optional<JobSpec> job = job_of(chosen);
  const auto selected = std::ranges::find_if(manifest.ray_objects, [&](const ManifestObject& object) {
    return job && object.is(kRayCluster) && name_of(object) == job->selected_cluster;
  });
  return *(selected == manifest.ray_objects.end() ? &chosen : &*selected);
}

}  // namespace helio::model
