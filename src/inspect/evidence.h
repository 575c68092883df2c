#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"
#include "render/labels.h"

namespace helio::inspect {

/// What a cluster's dashboard reported.
struct RayEvidence {
  std::string error;       ///< Why the dashboard could not be queried.
  bool is_silent = false;  ///< The head did not answer, as opposed to us lacking a permission.
  Json job;                ///< Ray's record of a RayJob's job.
  std::string log;         ///< The end of that job's log, if it runs on a cluster that denies egress.
  Json serve;
  std::string cluster_status;  ///< The text of `ray status`.
};

/// Pods that are left out of the evidence, because one that is in it is in the same state.
struct Lookalikes {
  int64_t pods = 0;
  int64_t restarts = 0;
};

/// Everything that could be gathered about one RayCluster, RayJob or RayService, for diagnosing it.
struct Evidence {
  Json object;
  Time now;
  Json cluster = {};  ///< The RayCluster itself, a job's cluster, or a service's pending (or else active)
                      ///< cluster. May be null.
  std::vector<Json> pods = {};  ///< The cluster's Pods, and a job's submitter Pods.
  std::vector<Json> events = {};
  std::vector<Json> operator_leases = {};  ///< Without those of operators for other namespaces.
  std::optional<RayEvidence> ray = {};     ///< Set if the dashboard was queried.
  Strings gaps = {};                       ///< What could not be read.
  std::string recorded_log = {};  ///< The command that prints the job's log from the history, if that has it.
  std::map<std::string, Lookalikes> lookalikes = {};  ///< By the name of the Pod that stands for them.

  /// How many Pods one of `pods` stands for, itself included.
  [[nodiscard]] int64_t count_like(JsonView pod) const;
  [[nodiscard]] int64_t restarts_like(JsonView pod) const;
};

/// Adds a cluster's Pods to the evidence. Of those that no diagnosis can tell apart, it keeps only the first.
class PodSampler {
 public:
  explicit PodSampler(Evidence& evidence) : evidence_(evidence) {}

  void add(Json pod);

 private:
  Evidence& evidence_;
  std::map<Strings, std::string> first_with_;  ///< Names of Pods, by their traits.
};

int64_t restarts_of(JsonView pod);

inline bool is_head(JsonView pod) {
  return pod["metadata"]["labels"][render::label::kNodeType].text() == "head";
}

/// The name of `Evidence::cluster`. Empty if there is none yet.
std::string cluster_name_of(JsonView object);

}  // namespace helio::inspect
