#include "akash/gpu_models.h"

#include <algorithm>

#include "akash/sdl/amounts.h"
#include "akash/sdl/judges.h"
#include "base/error.h"
#include "model/annotations.h"

namespace helio::akash {
namespace {

/// Akash's names are NVIDIA's without the brand and the dashes: NVIDIA-GeForce-RTX-4090 is rtx4090.
Json model_named(std::string_view label) {
  const Strings noise = {"nvidia", "tesla", "geforce", "quadro", "generation", "mega", "nvl", "shared"};
  Json model = JsonObject{{"model", ""}};
  std::string name;
  for (const std::string& part : split(replace_all(to_lower(label), "_", "-"), '-')) {
    if (part.ends_with("gb") && parse_integer(part.substr(0, part.size() - 2))) {
      value_at(model, {"ram"}) = part.substr(0, part.size() - 2) + "Gi";
    } else if (part.starts_with("sxm") || part == "pcie") {
      value_at(model, {"interface"}) = part == "pcie" ? "pcie" : "sxm";
    } else if (!part.starts_with("hbm") && std::ranges::count(noise, part) == 0) {
      name += part;
    }
  }
  value_at(model, {"model"}) = name;
  // The A100 has two memory sizes, and GKE's name gives the size only for the larger one.
  if (label == "nvidia-tesla-a100") value_at(model, {"ram"}) = "40Gi";
  return model;
}

void add_once(JsonArray& models, Json model) {
  if (std::ranges::count(models, model) == 0) models.push_back(std::move(model));
}

}  // namespace

JsonArray read_gpu_models(std::string_view text) {
  JsonArray models;
  for (const std::string& one : split(text, ',')) {
    const Strings parts = split(one, ':');
    if (parts.empty() || !is_attribute_key("vendor/" + parts.front()))
      throw Error("{:?} does not start with a model, such as a100", one);
    Json model = JsonObject{{"model", to_lower(parts.front())}};
    for (const std::string& part : Strings(parts.begin() + 1, parts.end())) {
      const bool is_interface = part == "pcie" || part == "sxm";
      if (!is_interface && !(part.ends_with('i') && bytes_for_go(part)))
        throw Error("{:?} is neither a size such as 80Gi, nor pcie or sxm", part);
      value_at(model, {is_interface ? "interface" : "ram"}) = part;
    }
    add_once(models, std::move(model));
  }
  return models;
}

void check_gpu_models_exist(JsonView models) {
  // The models in akash-network/provider-configs, plus newer NVIDIA ones. The most likely come first.
  static const Strings known = split(
      "h100 h200 a100 b200 b300 gb200 gh200 h20 h100nvl h200nvl h800 a800 l4 l20 l40 l40s a2 a10 a10g a16 "
      "a30 a40 t4 v100 p4 p40 p100 "
      "p2000 p4000 p5000 p6000 m4000 mx150 t400 t600 t1000 rtx4000 rtx5000 rtx6000 rtx8000 rtxa2000 rtxa4000 "
      "rtxa4500 rtxa5000 "
      "rtxa5500 rtxa6000 rtx2000eada rtx4000ada rtx4000sffada rtx5000ada rtx6000ada pro6000se pro6000we "
      "rtxpro6000 gt1030",
      ' ');
  const auto is_geforce = [](std::string name) {
    for (const char* variant : {"super", "ti"}) {
      if (name.ends_with(variant)) name.resize(name.size() - std::string_view(variant).size());
    }
    const int64_t number =
        name.starts_with("rtx") || name.starts_with("gtx") ? parse_integer(name.substr(3)).value_or(0) : 0;
    const int64_t series = number / 100;
    return number % 10 == 0 && number % 100 >= 50 &&
           (series == 9 || series == 16 || (series > 0 && series % 10 == 0 && series <= 50));
  };
  for (const JsonView model : models.items()) {
    const std::string name = model["model"].text();
    if (std::ranges::count(known, name) > 0 || is_geforce(name)) continue;
    const std::string plain = JsonView(model_named(replace_all(name, "o", "0")))["model"].text();
    const std::optional<std::string> guess = is_geforce(plain) ? plain : closest_word(plain, known);
    throw Error(
        "Akash has no GPU called {:?}, so no provider would bid; {}. A model that is newer than this program "
        "goes in the Pod annotation {}",
        name, guess ? "use " + *guess + " if you meant that" : "its names are like h100, l40s and rtx4090",
        annotation::kGpuModels);
  }
}

std::string gpu_models_text(JsonView models) {
  Strings all;
  for (const JsonView model : models.items()) {
    Strings parts;
    for (const auto& member : model.members())
      parts.insert(member.key() == "model" ? parts.begin() : parts.end(), Place{member.value()}.as_written());
    if (model["model"].exists()) all.push_back(join(parts, ":"));
  }
  return join(all, ",");
}

bool is_gpu_label(std::string_view key) {
  return key == "nvidia.com/gpu.product" || key == "cloud.google.com/gke-accelerator" ||
         key == "k8s.amazonaws.com/accelerator" || key == "karpenter.k8s.aws/instance-gpu-name";
}

JsonArray selected_gpu_models(JsonView pod_spec) {
  JsonArray models;
  for (const auto& [key, value] : pod_spec["nodeSelector"].text_map()) {
    if (is_gpu_label(key)) return JsonArray(1, model_named(value));
  }
  const JsonView required =
      pod_spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  for (const JsonView term : required["nodeSelectorTerms"].items()) {
    for (const JsonView match : term["matchExpressions"].items()) {
      if (!is_gpu_label(match["key"].text()) || match["operator"].text() != "In") continue;
      for (const std::string& value : match["values"].texts()) add_once(models, model_named(value));
    }
  }
  return models;
}

}  // namespace helio::akash
