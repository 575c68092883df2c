#pragma once

#include <map>

#include "model/manifest.h"

namespace helio::akash {

struct ExportChoices {
  std::string name;   ///< Of the object, if the manifest has several.
  std::string price;  ///< For each replica and block. If empty, it follows the replica's size.
  std::string denomination = "uact";
  std::string placement = "akash";
  StringMap placement_attributes;
  Strings auditors;
  std::map<std::string, int64_t> replicas;  ///< By group.
  JsonArray gpu_models;
  std::string storage_class = "beta3";

  bool without_auth = false;
  std::string given_token;
  std::string spare_token;  ///< For when neither that nor the manifest has one.
};

struct Export {
  Json sdl;
  model::Findings findings;  ///< With an error among them, the SDL is of no use.
  std::string token;
};

/// Throws Error if the choices name what the manifest does not have.
Export export_sdl(const model::Manifest& manifest, const ExportChoices& choices);

}  // namespace helio::akash
