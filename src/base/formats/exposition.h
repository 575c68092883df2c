#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"

namespace helio {

/// Metrics in the Prometheus text format. Names that end in `_total` are exposed as counters.
class Exposition {
 public:
  void add(const std::string& name, const StringMap& labels, double amount) {
    values_[name][labels] += amount;
  }
  void raise_to(const std::string& name, const StringMap& labels, double value);
  /// Drops the values that have exactly these labels.
  void forget(const StringMap& labels) {
    for (auto& [name, series] : values_) series.erase(labels);
  }
  /// Counts `value` in a histogram. `bounds` must outlive this object.
  void observe(const std::string& name, const StringMap& labels, std::span<const double> bounds,
               double value);

  [[nodiscard]] std::string text() const;

 private:
  struct Histogram {
    std::span<const double> bounds;
    std::vector<int64_t> at_most;
    int64_t count = 0;
    double sum = 0;
  };

  std::map<std::string, std::map<StringMap, double>> values_;
  std::map<std::string, std::map<StringMap, Histogram>> histograms_;
};

}  // namespace helio
