#include "model/cluster/config.h"

#include "model/kinds.h"
#include "model/schema/shape_check.h"

namespace helio::model {
namespace {

using shape::boolean;
using shape::object;
using shape::quantity;
using shape::text;

constexpr const char* kVolume = "cluster-storage";

Schema config_schema() {
  const Schema texts = shape::map_of(text());
  const Schema head = object({{"cpu", quantity()},
                              {"memory", quantity()},
                              {"gpu", quantity()},
                              {"ephemeral-storage", quantity()},
                              {"resource", shape::map_of(quantity())},
                              {"ray-start-params", texts},
                              {"node-selectors", texts}});
  Schema group = head;
  group.fields.insert(group.fields.end(), {{"name", text()},
                                           {"replicas", shape::int32().at_least(0)},
                                           {"max-workers", shape::int32().at_least(0)},
                                           {"tpu", quantity()},
                                           {"num-of-hosts", shape::int32().at_least(1)}});
  const Schema gcsfuse =
      object({shape::required("bucket-name", text(), {}),
              shape::required("mount-path", text(), {}),
              {"mount-options", text()},
              {"disable-metrics", boolean()},
              {"gcsfuse-metadata-prefetch-on-mount", boolean()},
              {"skip-csi-bucket-access-check", boolean()},
              {"resources",
               object({{"cpu", quantity()}, {"memory", quantity()}, {"ephemeral-storage", quantity()}})}});
  return object({{"name", text()},
                 {"namespace", text()},
                 {"labels", texts},
                 {"annotations", texts},
                 {"ray-version", text()},
                 {"image", text()},
                 {"service-account", text()},
                 {"without-auth", boolean()},
                 {"autoscaler", object({{"version", shape::one_of({"v1", "v2"})}})},
                 {"head", head},
                 {"worker-groups", shape::list_of(group)},
                 {"gke", object({{"gcsfuse", gcsfuse}})}});
}

/// Converts unquoted numbers and booleans to strings wherever the schema expects a string.
void quote_scalars(const Schema& schema, Json& value) {
  const bool is_text = schema.type == Schema::Type::kString || schema.type == Schema::Type::kQuantity;
  if (is_text && (value.is_number() || value.is_bool())) value = to_json_text(value);
  if (schema.element && value.is_array()) {
    for (Json& item : value.get_array()) quote_scalars(*schema.element, item);
  }
  if (!value.is_object()) return;
  for (auto& member : value.get_object()) {
    const Field* field = schema.find_field(member.key());
    if (const Schema* inner = field != nullptr ? &field->schema : schema.element.get())
      quote_scalars(*inner, member.value());
  }
}

NodeSizing node_in(JsonView fields, const FieldPath& path, Problems& problems) {
  NodeSizing node;
  node.cpu = fields["cpu"].text_or(node.cpu);
  node.memory = fields["memory"].text_or(node.memory);
  node.gpu = fields["gpu"].text();
  node.tpu = fields["tpu"].text();
  node.ephemeral_storage = fields["ephemeral-storage"].text();
  node.extended_resources = fields["resource"].text_map();
  node.ray_start_params = fields["ray-start-params"].text_map();
  node.node_selectors = fields["node-selectors"].text_map();
  try {
    check_sizing(node, "");
  } catch (const Error& error) {
    problems.error(path, error.what());
  }
  return node;
}

void mount_bucket(JsonView gcsfuse, ClusterSizing& sizing) {
  Json volume = JsonObject{{"name", kVolume}};
  value_at(volume, {"csi", "driver"}) = "gcsfuse.csi.storage.gke.io";
  const StringMap attributes = {{"bucket-name", "bucketName"},
                                {"mount-options", "mountOptions"},
                                {"disable-metrics", "disableMetrics"},
                                {"gcsfuse-metadata-prefetch-on-mount", "gcsfuseMetadataPrefetchOnMount"},
                                {"skip-csi-bucket-access-check", "skipCSIBucketAccessCheck"}};
  for (const auto& [key, attribute] : attributes) {
    if (gcsfuse[key].exists())
      value_at(volume, {"csi", "volumeAttributes", attribute}) =
          gcsfuse[key].text_or(gcsfuse[key].boolean() ? to_json_text(gcsfuse[key].json()) : "");
  }
  array_at(sizing.every_template, {"spec", "volumes"}).push_back(std::move(volume));
  sizing.volume_mounts.emplace_back(
      JsonObject{{"name", kVolume}, {"mountPath", gcsfuse["mount-path"].text()}});

  // Without this annotation GKE adds no gcsfuse sidecar, and the volume never mounts.
  JsonObject& annotations = object_at(sizing.every_template, {"metadata", "annotations"});
  annotations["gke-gcsfuse/volumes"] = "true";
  for (const auto& [resource, amount] : gcsfuse["resources"].text_map()) {
    annotations[fmt::format("gke-gcsfuse/{}-request", resource)] = amount;
    if (resource != "cpu") annotations[fmt::format("gke-gcsfuse/{}-limit", resource)] = amount;
  }
}

ClusterSizing sizing_in(JsonView file, Problems& problems) {
  ClusterSizing sizing;
  sizing.ray_version = file["ray-version"].text();
  sizing.without_auth = file["without-auth"].is_true();
  sizing.image = file["image"].text();
  sizing.autoscaler = file["autoscaler"]["version"].text();
  sizing.head = node_in(file["head"], FieldPath() / "head", problems);
  if (file["worker-groups"].exists()) sizing.workers.clear();
  for (const JsonView group : file["worker-groups"].items()) {
    const size_t index = sizing.workers.size();
    sizing.workers.push_back(
        {.name = group["name"].text_or(GroupSizing().name + (index == 0 ? "" : fmt::format("-{}", index))),
         .replicas = group["replicas"].integer().value_or(1),
         .hosts = group["num-of-hosts"].integer().value_or(1),
         .max_replicas = group["max-workers"].integer(),
         .node = node_in(group, FieldPath() / "worker-groups" / index, problems)});
  }
  if (file["service-account"].exists())
    value_at(sizing.every_template, {"spec", "serviceAccountName"}) = file["service-account"].text();
  if (file["gke"]["gcsfuse"].exists()) mount_bucket(file["gke"]["gcsfuse"], sizing);
  return sizing;
}

}  // namespace

ClusterConfig ClusterConfig::read(std::string_view text, const std::string& file, Findings& findings) {
  ManifestObject written{file, JsonObject(), {}};
  Problems problems;
  try {
    std::vector<Document> documents = parse_documents(text, YamlDialect::kField);
    if (documents.size() > 1) problems.error({}, "holds more than one document");
    if (!documents.empty()) {
      written = {file, std::move(documents[0].value), documents[0].source};
      problems.append(documents[0].warnings);
    }
  } catch (const SyntaxError& error) {
    findings.push_back({file, error.position(), error.problem()});
    return {};
  }
  const Schema schema = config_schema();
  quote_scalars(schema, written.json);
  check_shape(schema, written.json, {}, Severity::kError, problems);
  ClusterConfig config;
  if (!problems.has_errors()) {
    config = {written["name"].text(), written["namespace"].text(), written["labels"].text_map(),
              written["annotations"].text_map(), sizing_in(written.json, problems)};
  }
  written.locate(problems, findings);
  return config;
}

Json ClusterConfig::ray_cluster() const {
  Json metadata = JsonObject{{"name", name}, {"namespace", ns}};
  if (!labels.empty()) value_at(metadata, {"labels"}) = to_json(labels);
  if (!annotations.empty()) value_at(metadata, {"annotations"}) = to_json(annotations);
  return JsonObject{{"apiVersion", kRayApiVersion},
                    {"kind", kRayCluster},
                    {"metadata", metadata},
                    {"spec", cluster_spec(sizing)}};
}

}  // namespace helio::model
