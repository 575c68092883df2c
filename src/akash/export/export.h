#pragma once

#include <map>

#include "model/manifest.h"

namespace helio::akash {

struct ExportChoices {
  std::string name;   ///< The object to export, if the manifest has several.
  std::string price;  ///< Per replica and block. If empty, it is derived from the replica's size.
  std::string denomination = "uact";
  std::string placement = "akash";
  StringMap placement_attributes;
  Strings auditors;
  std::map<std::string, int64_t> replicas;  ///< By group name.
  JsonArray gpu_models;
  std::string storage_class = "beta3";

  bool is_for_lease = false;  ///< `helio` runs the job or service itself, and gives secrets one warning.

  bool without_auth = false;
  std::string given_token;
  std::string spare_token;  ///< Used if there is no `given_token` and none in the manifest.
};

struct Export {
  Json sdl;
  model::Findings findings;  ///< If any is an error, the SDL must not be used.
  std::string token;
};

/// Converts a manifest to an Akash SDL. Throws Error if `choices` names an object or group that it lacks.
Export export_sdl(const model::Manifest& manifest, const ExportChoices& choices);

}  // namespace helio::akash
