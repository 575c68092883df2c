#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "base/problem.h"

namespace helio::model {

/// On a template's ConfigMap as a label, and on a Pod template as an annotation.
inline constexpr const char* kComputeTemplateKey = "ray.io/compute-template";
inline constexpr const char* kComputeTemplateSelector = "ray.io/config-type=compute-template";

class UnreadableTemplate : public Error {
 public:
  using Error::Error;
};

struct Toleration {
  std::string key;
  std::string op;
  std::string value;
  std::string effect;

  /// As a taint is written: KEY[=VALUE][:EFFECT]. Without a value, any value is tolerated.
  static Toleration parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  bool operator==(const Toleration&) const = default;
};

/// A named size of node. It is kept in a ConfigMap, in the form that KubeRay's API server gives it.
struct ComputeTemplate {
  std::string name;
  std::string ns;
  uint32_t cpu = 0;
  uint32_t memory = 0;
  std::string memory_unit = "Gi";
  uint32_t gpu = 0;
  std::string gpu_accelerator = {};  ///< The GPUs' resource; NVIDIA's if empty.
  std::map<std::string, uint32_t> extended_resources = {};
  std::vector<Toleration> tolerations = {};

  static bool is_in(JsonView config_map);
  /// Throws UnreadableTemplate. It takes what KubeRay let in, though `check` would not.
  static ComputeTemplate from(JsonView config_map);
  [[nodiscard]] Json config_map() const;
  /// Why it may not be stored.
  [[nodiscard]] Problems check() const;

  /// GPUs and extended resources, without zeros.
  [[nodiscard]] StringMap devices() const;
  /// Sets CPU and memory on every container and the devices on Ray's, and adds the tolerations that are not
  /// there yet.
  void apply_to(Json& pod_template) const;

  bool operator==(const ComputeTemplate&) const = default;
};

}  // namespace helio::model
