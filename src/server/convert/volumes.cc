#include "server/convert/volumes.h"

#include <algorithm>
#include <array>
#include <set>

#include "model/name_rules.h"
#include "server/convert/checks.h"
#include "server/convert/labels.h"
#include "server/convert/messages.h"

namespace helio::server {
namespace {

using proto::Volume;

/// The Kubernetes field names for one type of volume.
struct Source {
  const char* name;
  std::string_view source_field;
};

// Each of these tables is indexed by the values of its protobuf enum.
constexpr std::array kSources = {Source{"persistentVolumeClaim", "claimName"},
                                 Source{"hostPath", "path"},
                                 Source{"ephemeral", ""},
                                 Source{"configMap", "name"},
                                 Source{"secret", "secretName"},
                                 Source{"emptyDir", ""}};
constexpr std::array kHostPathTypes = {"Directory", "File"};
constexpr std::array kPropagations = {"", "HostToContainer", "Bidirectional"};
constexpr std::array kAccessModes = {"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany"};

template <class Table>
auto spelling(const Table& table, int number) {
  return table.at(static_cast<size_t>(number));
}

template <class Enum, class Table>
Enum numbered(const Table& table, JsonView text) {
  const auto* found = std::ranges::find(table, text.text());
  return static_cast<Enum>(found == table.end() ? 0 : found - table.begin());
}

Json claim_template(const Volume& volume, const FieldPath& path) {
  require(volume.storage(), path / "storage");
  Json claim;
  value_at(claim, {"metadata", "labels", kManagedByLabel}) = kManager;
  value_at(claim, {"spec", "resources", "requests", "storage"}) =
      checked_quantity(volume.storage(), path / "storage");
  array_at(claim, {"spec", "accessModes"}).emplace_back(spelling(kAccessModes, volume.accessmode()));
  set_if_any(claim, {"spec", "storageClassName"}, Json(volume.storageclassname()));
  return claim;
}

Json source_of(const Volume& volume, const FieldPath& path) {
  Json source = JsonObject();
  if (const std::string_view field = spelling(kSources, volume.volume_type()).source_field; !field.empty()) {
    require(volume.source(), path / "source");
    value_at(source, {field}) = volume.source();
  }
  switch (volume.volume_type()) {
    case Volume::PERSISTENT_VOLUME_CLAIM:
      set_if_any(source, {"readOnly"}, volume.read_only());
      break;
    case Volume::HOST_PATH:
      value_at(source, {"type"}) = spelling(kHostPathTypes, volume.host_path_type());
      break;
    case Volume::EPHEMERAL:
      value_at(source, {"volumeClaimTemplate"}) = claim_template(volume, path);
      break;
    case Volume::EMPTY_DIR:
      if (!volume.storage().empty())
        value_at(source, {"sizeLimit"}) = checked_quantity(volume.storage(), path / "storage");
      break;
    default:
      for (const auto& [key, file] : sorted(volume.items()))
        array_at(source, {"items"}).emplace_back(JsonObject{{"key", key}, {"path", file}});
  }
  return source;
}

void read_mount(JsonView mount, Volume& volume) {
  volume.set_name(mount["name"].text());
  volume.set_mount_path(mount["mountPath"].text());
  volume.set_read_only(mount["readOnly"].is_true());
  volume.set_mount_propagation_mode(
      numbered<Volume::MountPropagationMode>(kPropagations, mount["mountPropagation"]));
}

void read_source(JsonView source, Volume& volume) {
  const JsonView claim = source["volumeClaimTemplate"]["spec"];
  volume.set_source(source[spelling(kSources, volume.volume_type()).source_field].text());
  volume.set_host_path_type(numbered<Volume::HostPathType>(kHostPathTypes, source["type"]));
  volume.set_storageclassname(claim["storageClassName"].text());
  volume.set_accessmode(numbered<Volume::AccessMode>(kAccessModes, claim["accessModes"][0]));
  volume.set_storage(claim["resources"]["requests"]["storage"].text_or(source["sizeLimit"].text()));
  for (const JsonView item : source["items"].items())
    (*volume.mutable_items())[item["key"].text()] = item["path"].text();
}

}  // namespace

JsonArray mounts_of(const Volumes& volumes, const FieldPath& path) {
  JsonArray mounts;
  for (const Volume& volume : volumes) {
    const FieldPath own = path / mounts.size();
    require(volume.name(), own / "name");
    if (!model::is_dns_label(volume.name()))
      refuse(own / "name",
             fmt::format("{:?} is not 1 to 63 lower-case letters, digits and dashes", volume.name()));
    require(volume.mount_path(), own / "mount_path");
    Json& mount =
        mounts.emplace_back(JsonObject{{"name", volume.name()}, {"mountPath", volume.mount_path()}});
    set_if_any(mount, {"readOnly"}, volume.read_only());
    set_if_any(mount, {"mountPropagation"}, spelling(kPropagations, volume.mount_propagation_mode()));
  }
  return mounts;
}

JsonArray pod_volumes_of(const Volumes& volumes, const FieldPath& path) {
  JsonArray all;
  std::set<std::string> names;
  for (const Volume& volume : volumes) {
    const FieldPath own = path / all.size();
    if (!names.insert(volume.name()).second)
      refuse(own / "name", fmt::format("another volume is called {:?}", volume.name()));
    all.emplace_back(JsonObject{{"name", volume.name()},
                                {spelling(kSources, volume.volume_type()).name, source_of(volume, own)}});
  }
  return all;
}

void read_mounts(JsonView mounts, Volumes& volumes) {
  for (const Json& mount : mounts.items()) read_mount(mount, *volumes.Add());
}

void read_volumes(JsonView mounts, JsonView pod_volumes, Volumes& volumes) {
  for (const JsonView mount : mounts.items()) {
    const JsonView stored = pod_volumes.item_with("name", mount["name"].text());
    const auto* type =
        std::ranges::find_if(kSources, [&](const Source& one) { return stored[one.name].exists(); });
    if (type == kSources.end()) continue;
    Volume& volume = *volumes.Add();
    volume.set_volume_type(static_cast<Volume::VolumeType>(type - kSources.begin()));
    read_mount(mount, volume);
    read_source(stored[type->name], volume);
  }
}

}  // namespace helio::server
