#pragma once

#include <map>
#include <string>

#include "base/kubernetes/quantity.h"

namespace helio::render {

/// Quantities by resource name, such as "cpu".
using Amounts = std::map<std::string, Quantity>;

/// Adds the requests of `count` Pods of this template to `totals`. A missing request defaults to the limit.
void add_requests(JsonView pod_template, int64_t count, Amounts& totals);
/// The resources that reports show. Memory is in bytes.
struct Totals {
  double cpus = 0;
  double memory = 0;
  double gpus = 0;

  Totals& operator+=(const Totals& other);
  bool operator==(const Totals&) const = default;
};

/// GPUs of all makes are added up.
Totals totals_of(const Amounts& amounts);

JsonObject amounts_json(const Amounts& amounts);

}  // namespace helio::render
