#include "render/pod/amounts.h"

#include "model/cluster/cluster.h"

namespace helio::render {

void add_requests(JsonView pod_template, int64_t count, Amounts& totals) {
  for (const JsonView container : pod_template["spec"]["containers"].items()) {
    Json amounts = container["resources"]["limits"].members();
    merge_patch(amounts, container["resources"]["requests"].members());
    for (const auto& amount : amounts.get_object())
      totals[amount.key()] += Quantity::from(amount.value()).value_or(Quantity()) * count;
  }
}

Totals& Totals::operator+=(const Totals& other) {
  cpus += other.cpus;
  memory += other.memory;
  gpus += other.gpus;
  return *this;
}

Totals totals_of(const Amounts& amounts) {
  Totals totals;
  for (const auto& [name, amount] : amounts) {
    if (name == "cpu") totals.cpus = amount.to_double();
    if (name == "memory") totals.memory = amount.to_double();
    if (model::is_gpu_resource(name)) totals.gpus += amount.to_double();
  }
  return totals;
}

JsonObject amounts_json(const Amounts& amounts) {
  JsonObject json;
  for (const auto& [name, amount] : amounts) {
    if (!amount.is_zero()) json[name] = amount.text();
  }
  return json;
}

}  // namespace helio::render
