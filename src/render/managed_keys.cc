#include "render/managed_keys.h"

#include <algorithm>
#include <set>

#include "model/annotations.h"
#include "render/labels.h"
#include "render/object.h"

namespace helio::render {

void record_managed_keys(Json& object) {
  static const std::set<std::string_view> always_compared = {
      "selector",     "ports", "type", "clusterIP", "publishNotReadyAddresses",
      "minResources", "rules", "to",   "port",      "wildcardPolicy"};
  const JsonView view = object;
  Strings keys;
  for (const auto& [key, value] : view["metadata"]["annotations"].text_map())
    keys.push_back("annotations/" + key);
  for (const auto& [key, value] : view["metadata"]["labels"].text_map()) {
    if (!key.starts_with("ray.io/") && key != label::kAppName && key != label::kCreatedBy)
      keys.push_back("labels/" + key);
  }
  for (const auto& member : view["spec"].members()) {
    if (!always_compared.contains(member.key())) keys.push_back("spec/" + std::string(member.key()));
  }
  std::ranges::sort(keys);
  if (!keys.empty()) set_annotations(object, {{annotation::kManagedKeys, join(keys, ",")}});
}

}  // namespace helio::render
