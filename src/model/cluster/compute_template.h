#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "base/problem.h"

namespace helio::model {

/// Names the compute template: as a label on its ConfigMap, and as an annotation on Pod templates.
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

  /// Parses kubectl's taint syntax, KEY[=VALUE][:EFFECT]. Without a value, any value is tolerated.
  static Toleration parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  bool operator==(const Toleration&) const = default;
};

/// A named node size. It is stored in a ConfigMap, in the same format as KubeRay's API server uses.
struct ComputeTemplate {
  std::string name;
  std::string ns;
  uint32_t cpu = 0;
  uint32_t memory = 0;
  std::string memory_unit = "Gi";
  uint32_t gpu = 0;
  std::string gpu_accelerator = {};  ///< The GPU resource name; nvidia.com/gpu if empty.
  std::map<std::string, uint32_t> extended_resources = {};
  std::vector<Toleration> tolerations = {};

  static bool is_in(JsonView config_map);
  /// Throws UnreadableTemplate. Accepts templates that KubeRay allowed, even if `check` rejects them.
  static ComputeTemplate from(JsonView config_map);
  [[nodiscard]] Json config_map() const;
  /// Validates the template before it is stored.
  [[nodiscard]] Problems check() const;

  /// GPUs and extended resources, without zeros.
  [[nodiscard]] StringMap devices() const;
  /// Sets CPU and memory on every container and `devices()` on the Ray container, and adds any missing
  /// tolerations.
  void apply_to(Json& pod_template) const;

  bool operator==(const ComputeTemplate&) const = default;
};

}  // namespace helio::model
