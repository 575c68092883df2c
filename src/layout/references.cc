#include "layout/references.h"

#include <cmath>

#include <fmt/format.h>

#include "base/encoding.h"
#include "base/kubernetes/quantity.h"

namespace helio::layout {
namespace {

std::optional<std::string> resource_value(JsonView reference, const model::GroupSpec& group) {
  const Strings path = split(reference["resource"].text(), '.');
  if (path.size() != 2) return std::nullopt;
  const auto amount = Quantity::from(group.ray_container()["resources"][path[0]][path[1]]);
  const auto divisor = Quantity::from(reference["divisor"]);
  if (!amount) return std::nullopt;
  return fmt::format(
      "{:.0f}", std::ceil(amount->to_double() / (divisor && !divisor->is_zero() ? divisor->to_double() : 1)));
}

}  // namespace

std::optional<StringMap> data_of(const std::vector<Json>& objects, std::string_view kind,
                                 const std::string& name) {
  for (const JsonView object : objects) {
    if (object["kind"].text() != kind || object["metadata"]["name"].text() != name) continue;
    StringMap data = object["stringData"].text_map();
    for (const auto& [key, text] : object["data"].text_map()) {
      data.emplace(key, kind == "Secret" ? from_base64(text).value_or("") : text);
    }
    return data;
  }
  return std::nullopt;
}

std::optional<std::string> stored_value(JsonView source, const model::GroupSpec& group,
                                        const std::vector<Json>& objects) {
  if (source["resourceFieldRef"].exists()) return resource_value(source["resourceFieldRef"], group);
  const bool is_secret = source["secretKeyRef"].exists();
  const JsonView reference = source[is_secret ? "secretKeyRef" : "configMapKeyRef"];
  const auto data = data_of(objects, is_secret ? "Secret" : "ConfigMap", reference["name"].text());
  if (!data || !data->contains(reference["key"].text())) return std::nullopt;
  return lookup(*data, reference["key"].text());
}

std::string expand_references(std::string_view text, const StringMap& variables) {
  std::string expanded;
  while (!text.empty()) {
    const size_t close = text.starts_with("$(") ? text.find(')') : std::string_view::npos;
    size_t used = 1;
    if (close != std::string_view::npos) {
      used = close + 1;
      const auto known = variables.find(text.substr(2, close - 2));
      expanded += known != variables.end() ? std::string_view(known->second) : text.substr(0, used);
    } else {
      if (text.starts_with("$$")) used = 2;
      expanded += text.front();
    }
    text.remove_prefix(used);
  }
  return expanded;
}

}  // namespace helio::layout
