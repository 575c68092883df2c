#include "render/pod/amounts.h"

namespace helio::render {

void add_requests(JsonView pod_template, int64_t count, Amounts& totals) {
  for (const JsonView container : pod_template["spec"]["containers"].items()) {
    Json amounts = container["resources"]["limits"].members();
    merge_patch(amounts, container["resources"]["requests"].members());
    for (const auto& amount : amounts.get_object())
      totals[amount.key()] += Quantity::from(amount.value()).value_or(Quantity()) * count;
  }
}

JsonObject amounts_json(const Amounts& amounts) {
  JsonObject json;
  for (const auto& [name, amount] : amounts) {
    if (!amount.is_zero()) json[name] = amount.text();
  }
  return json;
}

}  // namespace helio::render
