#include "akash/import.h"

#include <algorithm>

#include <fmt/format.h>

#include "akash/export/parts.h"
#include "akash/gpu_models.h"
#include "akash/ray_services.h"
#include "akash/sdl/amounts.h"
#include "akash/sdl/judges.h"
#include "layout/ports.h"
#include "model/annotations.h"
#include "model/cluster/ray_version.h"
#include "model/kinds.h"
#include "model/validate.h"

namespace helio::akash {
namespace {

constexpr const char* kFirstVersionWithAuth = "2.52.0";

Json secret(const std::string& name, std::string_view key, const std::string& value) {
  Json object =
      JsonObject{{"apiVersion", "v1"}, {"kind", "Secret"}, {"metadata", JsonObject{{"name", name}}}};
  value_at(object, {"stringData", key}) = value;
  return object;
}

void add_volumes(const Service& service, Json& container, Json& pod) {
  int64_t memory = service.memory();
  int64_t disk = 0;
  Strings names;
  std::vector<Volume> volumes = service.volumes();
  // Sort the volumes in the order of their mounts.
  const std::vector<Place> mounts = service.definition["params"]["storage"].members();
  std::ranges::stable_sort(
      volumes, {}, [&](const Volume& volume) { return std::ranges::find(mounts, volume.name, &Place::key); });
  for (const Volume& volume : volumes) {
    const std::string size = size_text(volume.bytes);
    if (volume.is_ram) memory += volume.bytes;
    if (!volume.is_ram && !volume.is_persistent) disk += volume.bytes;
    if (service.mount_of(volume).empty()) continue;
    Json entry = JsonObject{{"name", free_name(volume.name, 63, names)}};
    Json& mount =
        array_at(container, {"volumeMounts"})
            .emplace_back(JsonObject{{"name", names.back()}, {"mountPath", service.mount_of(volume)}});
    if (service.definition["params"]["storage"][volume.name]["readOnly"].says_yes())
      value_at(mount, {"readOnly"}) = true;
    if (volume.is_persistent) {
      Json& claim = value_at(entry, {"ephemeral", "volumeClaimTemplate", "spec"});
      array_at(claim, {"accessModes"}).emplace_back("ReadWriteOnce");
      value_at(claim, {"resources", "requests", "storage"}) = size;
    } else {
      if (volume.is_ram) value_at(entry, {"emptyDir", "medium"}) = "Memory";
      value_at(entry, {"emptyDir", "sizeLimit"}) = size;
    }
    array_at(pod, {"volumes"}).push_back(std::move(entry));
  }
  if (disk > 0) value_at(container, {"resources", "limits", "ephemeral-storage"}) = size_text(disk);
  // Keep the exact size: if it were rounded up, it would grow with each export and import.
  const bool is_round = bytes_for_go(size_text(memory)) == memory;
  value_at(container, {"resources", "limits", "memory"}) =
      is_round ? size_text(memory) : std::to_string(memory);
}

/// Removes the `rayStartParams` that the operator would add by itself.
void drop_usual_flags(Json& group_json, bool is_head, const layout::HeadAddress& head) {
  model::GroupSpec group;
  group.is_head = is_head;
  group.pod_template = JsonView(group_json)["template"].json();
  const layout::StartFlags usual = layout::start_flags({}, group, head);
  JsonObject& flags = object_at(group_json, {"rayStartParams"});
  for (const auto& [name, value] : usual) {
    if (name == "address" || JsonView(group_json)["rayStartParams"][name].text() == value) flags.erase(name);
  }
  flags = to_json(JsonView(group_json)["rayStartParams"].text_map());
}

/// Removes `--labels` from `flags` and returns its labels, which a group must set in its `labels` field.
StringMap take_labels(layout::StartFlags& flags) {
  StringMap labels;
  for (const std::string& pair : split(RayStart{.flags = flags, .before = ""}.flag("labels"), ',')) {
    const auto [key, value] = cut_at('=', pair);
    labels[key] = value;
  }
  flags.erase("labels");
  return labels;
}

class Importer {
 public:
  Importer(const RayNode& head, std::string name, ImportPurpose purpose, Problems& problems)
      : head_(head),
        name_(std::move(name)),
        leaves_akash_(purpose == ImportPurpose::kElsewhere),
        problems_(problems),
        address_{head.service.name, std::to_string(head.start.number("port", layout::kGcsPort))} {}

  /// Returns the RayCluster, followed by its Secrets.
  std::vector<Json> build(const std::vector<RayNode>& workers) && {
    Json cluster = JsonObject{{"apiVersion", model::kRayApiVersion},
                              {"kind", model::kRayCluster},
                              {"metadata", JsonObject{{"name", name_}}}};
    Json& spec = value_at(cluster, {"spec"});
    add_version_and_token(spec);
    value_at(spec, {"headGroupSpec"}) = group_of(head_, JsonObject());
    Strings names;
    for (const RayNode& node : workers) {
      const int64_t count = node.service.count;
      const JsonObject counts{
          {"groupName", free_name(node.service.name, 63, names)}, {"replicas", count}, {"minReplicas", 0}};
      array_at(spec, {"workerGroupSpecs"}).push_back(group_of(node, counts));
    }
    // Keep the SDL's name for the head Service if it is unusual, or if commands or variables use it.
    if (address_.host != kUsualHeadName || contains(to_json_text(spec), address_.host + ":") ||
        contains(to_json_text(spec), "=" + address_.host))
      value_at(spec, {"headGroupSpec", "headService", "metadata", "name"}) = address_.host;
    secrets_.insert(secrets_.begin(), std::move(cluster));
    return std::move(secrets_);
  }

 private:
  void add_version_and_token(Json& spec) {
    const Place image = head_.service.definition["image"];
    std::string version = model::ray_version_of_image(image.text());
    const std::string token = head_.token();
    if (version.empty() && !token.empty()) {
      version = kFirstVersionWithAuth;
      problems_.warn(
          kNotCarried, image.path,
          fmt::format("does not tell Ray's version, so rayVersion is {}, the first with tokens", version),
          "correct it");
    }
    if (!version.empty()) value_at(spec, {"rayVersion"}) = version;
    if (token.empty() || !model::ray_checks_tokens(version)) return;
    value_at(spec, {"authOptions"}) = JsonObject{{"mode", "token"}, {"secretName", name_ + "-token"}};
    secrets_.push_back(secret(name_ + "-token", "auth_token", token));
    has_token_ = true;
  }

  Json group_of(const RayNode& node, Json group) {
    const Service& service = node.service;
    Json container = JsonObject{{"name", "ray"}, {"image", service.definition["image"].text()}};
    layout::StartFlags flags = add_command(node, container);
    const StringMap labels = take_labels(flags);
    value_at(group, {"rayStartParams"}) = to_json(flags);
    if (!labels.empty()) value_at(group, {"labels"}) = to_json(labels);
    for (const auto& [name, value] : service.environment()) {
      // The operator sets these.
      if (name != "RAY_ADDRESS" && !(has_token_ && (name == "RAY_AUTH_MODE" || name == "RAY_AUTH_TOKEN")))
        array_at(container, {"env"}).emplace_back(JsonObject{{"name", name}, {"value", value}});
    }
    value_at(container, {"resources", "limits", "cpu"}) = cpu_text(service.millicpus());
    if (service.gpus() > 0)
      value_at(container, {"resources", "limits", "nvidia.com/gpu"}) = std::to_string(service.gpus());
    const Place models = service.resources["gpu"]["attributes"]["vendor"]["nvidia"];
    if (const std::string text = gpu_models_text(models.value); !text.empty()) {
      value_at(group, {"template", "metadata", "annotations", annotation::kGpuModels}) = text;
      if (leaves_akash_)
        problems_.warn(kNotCarried, models.path,
                       "is kept only as an annotation, as each cluster labels its GPUs differently",
                       "add a nodeSelector");
    }
    Json pod = JsonObject{{"containers", nullptr}};
    add_volumes(service, container, pod);
    add_credentials(service, pod);
    value_at(pod, {"containers"}) = JsonArray(1, container);
    value_at(group, {"template", "spec"}) = std::move(pod);
    drop_usual_flags(group, node.start.is_head, address_);
    list_what_stays(node);
    return group;
  }

  /// Sets the container's command, and returns the flags for `rayStartParams`.
  layout::StartFlags add_command(const RayNode& node, Json& container) {
    Script script = Script::of(node.service.words());
    script.text = without_added_lines(script.text, address_);
    RayStart start = RayStart::in(script.text).value_or(node.start);
    if (!start.is_plain || script.needs_login) {
      value_at(container, {"command"}) = to_json(Strings{"/bin/bash", script.needs_login ? "-lc" : "-c"});
      value_at(container, {"args"}) = to_json(Strings{start.joining(address_, script.text)});
      if (node.lacks_worker_ports())
        problems_.warn(kNotCarried, node.command().path, "has too few worker ports for its CPUs",
                       "remove --min-worker-port and --max-worker-port");
      // Keep only the port flags, which tell the operator where Ray listens.
      std::erase_if(start.flags, [](const auto& flag) { return !flag.first.ends_with("port"); });
      return start.flags;
    }
    if (!start.before.empty()) value_at(container, {"args"}) = to_json(Strings{as_one_command(start.before)});
    if (node.lacks_worker_ports()) {
      problems_.warn(kNotCarried, node.command().path,
                     "has too few worker ports for its CPUs, so Ray's own range is used");
      std::erase_if(start.flags, [](const auto& flag) { return flag.first.ends_with("-worker-port"); });
    }
    return start.flags;
  }

  void add_credentials(const Service& service, Json& pod) {
    const Place credentials = service.definition["credentials"];
    if (!credentials.exists()) return;
    Json config;
    value_at(config, {"auths", credentials["host"].text()}) =
        JsonObject{{"username", credentials["username"].as_written()},
                   {"password", credentials["password"].as_written()}};
    const std::string name = free_name(fmt::format("{}-{}-registry", name_, service.name), 63, secret_names_);
    value_at(secrets_.emplace_back(secret(name, ".dockerconfigjson", to_json_text(config))), {"type"}) =
        "kubernetes.io/dockerconfigjson";
    array_at(pod, {"imagePullSecrets"}).emplace_back(JsonObject{{"name", name}});
  }

  void list_what_stays(const RayNode& node) {
    if (leaves_akash_ && std::ranges::any_of(node.service.ports(), &Port::is_public))
      problems_.note(kNotCarried, node.service.definition["expose"].path,
                     "has public ports, which stay inside the Kubernetes cluster");
    if (const Place architecture = node.service.resources["cpu"]["attributes"]["arch"]; architecture.exists())
      problems_.warn(kNotCarried, architecture.path, "is left out",
                     leaves_akash_ ? "add a nodeSelector for kubernetes.io/arch" : "");
    for (const Volume& volume : node.service.volumes()) {
      if (!volume.is_ram && node.service.mount_of(volume) == "/dev/shm")
        problems_.warn(kNotCarried, volume.place.path, "is mounted at /dev/shm, but is read as a disk",
                       "set attributes.class to ram");
    }
    for (const char* field : {"permissions", "tee"}) {
      if (const Place place = node.service.definition["params"][field]; place.exists())
        problems_.warn(kNotCarried, place.path, "is left out");
    }
  }

  const RayNode& head_;
  std::string name_;
  bool leaves_akash_;
  Problems& problems_;
  layout::HeadAddress address_;
  std::vector<Json> secrets_;
  Strings secret_names_;
  bool has_token_ = false;
};

/// Reports only what the TypeScript parser and another validator both reject. `helio lint` reports the rest.
void check_readable(const SdlFile& file, Problems& problems) {
  Problems all = judge(file.document.json);
  all.append(file.problems);
  for (const Problem& problem : all.all()) {
    if (problem.refused_by.size() > 1 && problem.refused_by.front().starts_with("TypeScript"))
      problems.add(problem);
  }
}

void check_sizes(const Service& service, Problems& problems) {
  if (service.millicpus() == 0)
    problems.error(service.resources["cpu"]["units"].path, "is not a number of CPUs");
  if (service.memory() == 0) problems.error(service.resources["memory"]["size"].path, "is not a size");
  for (const Volume& volume : service.volumes()) {
    if (volume.bytes == 0) problems.error(volume.place["size"].path, "is not a size");
  }
}

void check_nodes(const Place& sdl, const std::vector<RayNode>& nodes, Problems& problems) {
  int64_t heads = 0;
  for (const RayNode& node : nodes) {
    heads += node.start.is_head ? node.service.count : 0;
    check_sizes(node.service, problems);
  }
  if (heads != 1)
    problems.error(sdl["services"].path, fmt::format("must run ray start --head once, not {} times", heads),
                   heads == 0 ? "put it in a service's command or args" : "");
  for (const Place& service : sdl["services"].members()) {
    if (heads == 1 &&
        std::ranges::none_of(nodes, [&](const RayNode& node) { return node.service.name == service.key(); }))
      problems.warn(kNotCarried, service.path, "is left out, as it does not start Ray");
  }
  for (const char* field : {"endpoints", "reclamation"}) {
    if (sdl[field].exists()) problems.note(kNotCarried, sdl[field].path, "is left out");
  }
}

/// Maps each group to the position of its SDL service, so that later findings point into the SDL.
SourceMap::Entry sources_of(const SourceMap::Entry& sdl, const RayNode& head,
                            const std::vector<RayNode>& workers) {
  const auto at = [&](const FieldPath& path, SourceMap inside) {
    return SourceMap::Entry{sdl.find(path).position, std::make_shared<SourceMap>(std::move(inside))};
  };
  SourceMap groups;
  for (size_t i = 0; i < workers.size(); ++i) groups.entries[i] = at(workers[i].service.definition.path, {});
  SourceMap spec;
  spec.entries["headGroupSpec"] = at(head.service.definition.path, {});
  spec.entries["workerGroupSpecs"] = at(FieldPath() / "services", groups);
  SourceMap root;
  root.entries["spec"] = at(FieldPath() / "services", spec);
  return at({}, root);
}

}  // namespace

model::Manifest import_sdl(const SdlFile& file, const std::string& name, ImportPurpose purpose) {
  const model::ManifestObject& document = file.document;
  const Place sdl{document.json};
  std::vector<RayNode> nodes = ray_nodes(sdl);
  Problems problems;
  check_readable(file, problems);
  if (!problems.has_errors()) check_nodes(sdl, nodes, problems);
  model::Manifest manifest;
  if (!problems.has_errors()) {
    if (purpose == ImportPurpose::kElsewhere)
      problems.note(kNotCarried, sdl["profiles"]["placement"].path, "is left out, with its prices");
    const RayNode head = *std::ranges::find_if(nodes, [](const RayNode& node) { return node.start.is_head; });
    std::erase_if(nodes, [](const RayNode& node) { return node.start.is_head; });
    const SourceMap::Entry source = sources_of(document.source, head, nodes);
    for (Json& object : Importer(head, name, purpose, problems).build(nodes))
      (manifest.ray_objects.empty() ? manifest.ray_objects : manifest.other_objects)
          .push_back({document.file, std::move(object), source});
    const model::ManifestObject& cluster = manifest.ray_objects.front();
    cluster.locate(model::validate(cluster.json, Severity::kError), manifest.findings);
  }
  document.locate(problems, manifest.findings);
  return manifest;
}

}  // namespace helio::akash
