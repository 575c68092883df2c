#pragma once

#include "akash/sdl/place.h"

namespace helio::akash {

/// Parses text such as "a100:80Gi:sxm,h100" into the SDL's `vendor.nvidia` list. Throws Error.
JsonArray read_gpu_models(std::string_view text);
/// Throws Error unless Akash providers are known to offer each model.
void check_gpu_models_exist(JsonView models);
std::string gpu_models_text(JsonView models);

/// Whether a node label with this key holds a GPU model's name.
bool is_gpu_label(std::string_view key);
/// The GPU models that a Pod's node selector or required node affinity asks for.
JsonArray selected_gpu_models(JsonView pod_spec);

}  // namespace helio::akash
