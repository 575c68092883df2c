#include "model/pool/pool.h"

#include "model/kinds.h"
#include "model/schema/status_fields.h"
#include "model/validate.h"

namespace helio::model {
namespace {

constexpr int64_t kUsualRefillDelaySeconds = 10;

void check_pool(JsonView object, Severity /*mistake_severity*/, Problems& problems) {
  const auto pool = RayClusterPool::from(object);
  check_child_cluster_spec(pool.cluster, kRayClusterPool, problems);
  check_cluster_annotations(pool.cluster, {}, problems);
  if (!pool.cluster["gcsFaultToleranceOptions"]["storage"]["claimName"].text().empty())
    problems.error(pool.cluster.path / "gcsFaultToleranceOptions" / "storage" / "claimName",
                   "would be shared by all the pool's clusters, and RocksDB takes one writer",
                   "remove it, so that each gets its own");
  if (pool.cluster.suspended)
    problems.error(pool.cluster.path / "suspend", "would keep the spare clusters from starting",
                   "set size to 0 instead");
  if (!pool.cluster["gcsFaultToleranceOptions"]["externalStorageNamespace"].text().empty())
    problems.error(pool.cluster.path / "gcsFaultToleranceOptions" / "externalStorageNamespace",
                   "would have all clusters of the pool share their state", "remove it");
}

}  // namespace

const Kind& pool_kind() {
  using namespace shape;  // NOLINT(google-build-using-namespace): the table is written in this vocabulary
  static const Kind kind{
      .name = std::string(kRayClusterPool),
      .description = "Spare clusters, kept ready for the RayJobs that ask for one just like them.",
      .spec = object({
          required("size", int32().at_least(0), "How many spare clusters to keep."),
          {"refillDelaySeconds", int32().at_least(0).with_default(kUsualRefillDelaySeconds),
           "How long a claimed cluster's job has the nodes to itself before another spare starts."},
          required("template", cluster_kind().spec, "The spec of each cluster."),
      }),
      .status = object({
          {"size", int32(), "Spare clusters, ready or not."},
          {"ready", int32(), "Those that a job could claim now."},
          {"refillTime", timestamp(), "When those that were claimed will be replaced."},
          *cluster_kind().status.find_field("conditions"),
          *cluster_kind().status.find_field("observedGeneration"),
      }),
      .columns = {{"size", "integer", ".spec.size"},
                  {"ready", "integer", ".status.ready"},
                  {"reason", "string", R"path(.status.conditions[?(@.type=="Ready")].reason)path"},
                  {"age", "date", ".metadata.creationTimestamp"}},
      .max_name_length = 47,
      .check = check_pool,
      .cluster_spec = [](JsonView json) { return std::optional(RayClusterPool::from(json).cluster); },
      .has_alpha_version = false,
      .api_version = std::string(kOwnApiVersion),
      .scaled_field = "size",
  };
  return kind;
}

PoolStatus PoolStatus::from(JsonView json) {
  return {.size = json["size"].integer().value_or(0),
          .ready = json["ready"].integer().value_or(0),
          .refill_time = parse_time(json["refillTime"].text()),
          .conditions = Conditions::from(json["conditions"]),
          .observed_generation = json["observedGeneration"].integer().value_or(0)};
}

Json PoolStatus::to_json() const {
  Json json = JsonObject{{"size", size},
                         {"ready", ready},
                         {"conditions", conditions.to_json()},
                         {"observedGeneration", observed_generation}};
  StatusWriter{json}({"refillTime"}, refill_time);
  return json;
}

RayClusterPool RayClusterPool::from(JsonView object) {
  const JsonView spec = object["spec"];
  return {.meta = ObjectMeta::of(object),
          .size = spec["size"].integer().value_or(0),
          .refill_delay =
              std::chrono::seconds(spec["refillDelaySeconds"].integer().value_or(kUsualRefillDelaySeconds)),
          .cluster = ClusterSpec::from(spec["template"], FieldPath() / "spec" / "template"),
          .status = PoolStatus::from(object["status"])};
}

}  // namespace helio::model
