#pragma once

#include "akash/sdl/place.h"
#include "layout/start_flags.h"
#include "model/manifest.h"

/// The functions that build the SDL service of one group. Each adds to `problems` whatever Akash cannot
/// express: as an error if the workload would break without it.
namespace helio::akash {

inline constexpr const char* kNotCarried = "not-carried";

struct Source {
  const model::ClusterSpec& spec;
  const model::GroupSpec& group;
  const std::vector<Json>& objects;  ///< The manifest's Secrets, ConfigMaps and claims.
  bool must_check_version = false;   ///< A token is set, but the image's tag does not show the Ray version.
  bool warns_of_secrets = true;

  [[nodiscard]] Place pod() const {
    return {JsonView(group.pod_template)["spec"], group.path / "template" / "spec"};
  }
  [[nodiscard]] Place container() const { return {group.ray_container(), group.ray_container_path()}; }
};

struct Hardware {
  Json resources;  ///< The `resources` of an SDL compute profile.
  JsonObject mounts;
  Json limits;  ///< The limits that Ray will see in its container.
  int64_t millicpus = 0;
  int64_t gpus = 0;
  int64_t object_store_bytes = 0;
  Strings folders;  ///< Those that the start script must make, and check that it can write to.
};

Hardware hardware_of(const Source& source, const JsonArray& gpu_models, const std::string& storage_class,
                     Problems& problems);

struct Program {
  Strings command;
  std::string script;
  Strings environment;  ///< Without the token.
  int64_t gcs_port = 0;
  int64_t dashboard_port = 0;
};

/// `identity` is the metadata of the manifest object that contains the cluster's spec.
Program program_of(const Source& source, const Hardware& hardware, const layout::HeadAddress& head,
                   const ObjectMeta& identity, Problems& problems);

/// Like `program_of`, but leaves `environment` empty.
Program start_of(const Source& source, const Hardware& hardware, const layout::HeadAddress& head,
                 const ObjectMeta& identity, Problems& problems);

/// The registry credentials for the group's image, or null if it needs none.
Json credentials_of(const Source& source, Problems& problems);
/// The auth token from the head's environment or the cluster's Secret, if the manifest contains it.
std::string token_in(const Source& head, const std::string& cluster_name, Problems& problems);

void list_dropped_fields(const Source& source, Problems& problems);
void list_dropped_fields(const model::ClusterSpec& spec, Problems& problems);
/// Reports the dropped fields of a job or service outside its cluster spec, or of any other object.
void list_dropped_fields(const model::ManifestObject& object, Problems& problems);

/// Escapes `value` so that the kubelet does not expand `$(NAME)` in it.
std::string as_literal(const std::string& value);
/// Turns `wanted` into a DNS label that starts with a letter, has at most `longest` characters and is not in
/// `taken`. Adds the result to `taken`.
std::string free_name(std::string_view wanted, size_t longest, Strings& taken);

}  // namespace helio::akash
