#pragma once

#include "akash/sdl/place.h"

namespace helio::akash {

/// From "a100:80Gi:sxm,h100" to the list under `vendor.nvidia`. Throws Error.
JsonArray read_gpu_models(std::string_view text);
/// Throws Error unless providers are known to offer each.
void check_gpu_models_exist(JsonView models);
std::string gpu_models_text(JsonView models);

/// Whether a node label of this key holds a GPU's name.
bool is_gpu_label(std::string_view key);
/// Those that a Pod's node selector or required affinity asks for.
JsonArray selected_gpu_models(JsonView pod_spec);

}  // namespace helio::akash
