#pragma once

#include "akash/sdl/place.h"
#include "layout/start_flags.h"
#include "model/manifest.h"

/// The parts of one group's service. Each adds to `problems` what it cannot carry: as an error if the
/// workload would break without it.
namespace helio::akash {

inline constexpr const char* kNotCarried = "not-carried";

struct Source {
  const model::ClusterSpec& spec;
  const model::GroupSpec& group;
  const std::vector<Json>& objects;  ///< The manifest's Secrets, ConfigMaps and claims.
  bool must_check_version = false;   ///< There is a token, and the image's tag does not tell its Ray.

  [[nodiscard]] Place pod() const {
    return {JsonView(group.pod_template)["spec"], group.path / "template" / "spec"};
  }
  [[nodiscard]] Place container() const { return {group.ray_container(), group.ray_container_path()}; }
};

struct Hardware {
  Json resources;  ///< A compute profile's.
  JsonObject mounts;
  Json limits;  ///< As Ray will find them in its container.
  int64_t millicpus = 0;
  int64_t gpus = 0;
  int64_t object_store_bytes = 0;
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

/// `identity` has the annotations and the name of the object that the cluster is written in.
Program program_of(const Source& source, const Hardware& hardware, const layout::HeadAddress& head,
                   const ObjectMeta& identity, Problems& problems);

/// The same, without its environment.
Program start_of(const Source& source, const Hardware& hardware, const layout::HeadAddress& head,
                 const ObjectMeta& identity, Problems& problems);

/// Null if the image needs none.
Json credentials_of(const Source& source, Problems& problems);
/// That of the head's environment or of the cluster's Secret, if the manifest has it.
std::string token_in(const Source& head, const std::string& cluster_name, Problems& problems);

void list_dropped_fields(const Source& source, Problems& problems);
void list_dropped_fields(const model::ClusterSpec& spec, Problems& problems);
/// Of a job or a service, beside its cluster; and of an object of another kind.
void list_dropped_fields(const model::ManifestObject& object, Problems& problems);

/// So that the kubelet's `$(NAME)` leaves `value` as it is.
std::string as_literal(const std::string& value);
/// A DNS label of at most `longest` characters that starts with a letter, is like `wanted`, and is added to
/// `taken`.
std::string free_name(std::string_view wanted, size_t longest, Strings& taken);

}  // namespace helio::akash
