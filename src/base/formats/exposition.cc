#include "base/formats/exposition.h"

#include <fmt/format.h>

namespace helio {
namespace {

std::string sample(const std::string& name, const StringMap& labels, double value) {
  Strings pairs;
  for (const auto& [key, text] : labels) {
    const std::string escaped =
        replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    pairs.push_back(fmt::format("{}=\"{}\"", key, escaped));
  }
  return fmt::format("{}{} {}\n", name, pairs.empty() ? "" : "{" + join(pairs, ",") + "}", value);
}

}  // namespace

void Exposition::raise_to(const std::string& name, const StringMap& labels, double value) {
  double& known = values_[name][labels];
  known = std::max(known, value);
}

void Exposition::observe(const std::string& name, const StringMap& labels, std::span<const double> bounds,
                         double value) {
  Histogram& histogram = histograms_[name][labels];
  histogram.bounds = bounds;
  histogram.at_most.resize(bounds.size());
  for (size_t i = 0; i < bounds.size(); ++i) histogram.at_most[i] += value <= bounds[i] ? 1 : 0;
  ++histogram.count;
  histogram.sum += value;
}

std::string Exposition::text() const {
  std::string text;
  for (const auto& [name, series] : values_) {
    text += fmt::format("# TYPE {} {}\n", name, name.ends_with("_total") ? "counter" : "gauge");
    for (const auto& [labels, value] : series) text += sample(name, labels, value);
  }
  for (const auto& [name, series] : histograms_) {
    text += fmt::format("# TYPE {} histogram\n", name);
    for (const auto& [labels, histogram] : series) {
      StringMap bucket = labels;
      for (size_t i = 0; i <= histogram.bounds.size(); ++i) {
        const bool is_last = i == histogram.bounds.size();
        bucket["le"] = is_last ? "+Inf" : fmt::format("{}", histogram.bounds[i]);
        text += sample(name + "_bucket", bucket,
                       static_cast<double>(is_last ? histogram.count : histogram.at_most[i]));
      }
      text += sample(name + "_sum", labels, histogram.sum);
      text += sample(name + "_count", labels, static_cast<double>(histogram.count));
    }
  }
  return text;
}

}  // namespace helio
