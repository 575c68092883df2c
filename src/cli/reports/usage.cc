#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "base/formats/table.h"
#include "cli/history/verb.h"
#include "cli/reports/grouping.h"
#include "cli/terminal.h"
#include "history/pod_amounts.h"
#include "model/kinds.h"

namespace helio::cli {
namespace {

using history::Resources;

constexpr double kSecondsInAnHour = 3600;
constexpr const char* kAnyGpu = "gpu";

double amount_of(const Resources& resources, const std::string& key) {
  return resources.contains(key) ? resources.at(key) : 0;
}

/// Prices for an hour, by "cpu", "memory", "gpu" or a GPU's model.
class Prices {
 public:
  explicit Prices(const StringMap& given) {
    for (const auto& [name, text] : given) {
      const double price = parse_real(text).value_or(-1);
      if (!std::isfinite(price) || price < 0)
        throw UsageError("--price: {:?} is not a price; write one as in gpu=2.50",
                         fmt::format("{}={}", name, text));
      prices_[to_lower(name)] = price;
    }
  }

  [[nodiscard]] bool empty() const { return prices_.empty(); }

  double cost_of(const Resources& hours) {
    double cost = 0;
    for (const auto& [key, amount] : hours) {
      if (key == history::kIdleGpu) continue;
      const bool is_gpu = key.starts_with(history::kGpuPrefix);
      const std::string name = to_lower(is_gpu ? cut_at(':', key).second : key);
      if (is_gpu) models_.insert(name);
      cost += amount * amount_of(prices_, is_gpu && !prices_.contains(name) ? kAnyGpu : name);
    }
    return cost;
  }

  /// Tells of GPUs that have no price, and of prices that fit nothing, which may be misspelt.
  void note_gaps() const {
    for (const std::string& model : models_) {
      if (!empty() && !prices_.contains(model) && !prices_.contains(kAnyGpu))
        print_note(fmt::format("The cost leaves out {0}; add --price {0}=PRICE", model));
    }
    for (const auto& [name, price] : prices_) {
      if (!models_.contains(name) && !is_one_of(name, {history::kCpu, history::kMemory, kAnyGpu}))
        print_note(fmt::format("No GPU of the model {} was held, so its price is unused", name));
    }
  }

 private:
  Resources prices_;
  std::set<std::string> models_;
};

class Usage final : public HistoryVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "usage",
            .summary = "Add up the GPU-hours that clusters have held, and left idle, from the history",
            .examples = {"helio usage --since 30d -A --by owner", "helio usage --price gpu=2.50 -o csv"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.option("--since", since_, "TIME", "The last 30d or 12h, or since a date such as 2026-05-01");
    grouping_.declare(flags);
    flags.pairs("--price", given_prices_,
                "The price of an hour of gpu, of a GPU's model, of cpu, or of a GiB of memory");
    flags.choice("-o,--output", format_, {"csv", "json"}, "Output format; a table by default");
  }

  Task<> add_clusters(history::Catalog& runs) {
    constexpr int64_t kPage = 5000;
    history::Query query{
        .ns = grouping_.is_everywhere ? "" : ns(), .since = start_, .limit = kPage, .with_parts = true};
    query.kinds.emplace_back(model::kRayCluster);
    // Pages overlap where runs began at the same moment.
    for (std::set<std::string> seen;;) {
      const std::vector<history::Record> page = co_await runs.find(query);
      const size_t before = seen.size();
      for (const history::Record& run : page) {
        if (seen.insert(run.id).second) add_cluster(run);
      }
      if (std::ssize(page) < kPage || seen.size() == before) break;
      query.created_by = page.back().created_at;
    }
    if (runs.is_partial()) print_note("The history's index is being rebuilt, so clusters may be missing");
  }

  void add_cluster(const history::Record& run) {
    for (const history::Holding& holding : run.held) {
      const Resources held = holding.since(start_);
      const Strings key = grouping_.key_of(run.ns(), holding.workload, holding.owner);
      const double gpus = history::gpus_in(held);
      const double idle_share =
          gpus > 0 ? std::clamp(amount_of(held, history::kIdleGpu) / gpus, 0.0, 1.0) : 0;
      for (const auto& [resource, seconds] : held) {
        hours_[key][resource] += seconds / kSecondsInAnHour;
        if (resource.starts_with(history::kGpuPrefix))
          idle_hours_[key][resource] += idle_share * seconds / kSecondsInAnHour;
      }
    }
  }

  Task<int> perform() override {
    start_ = parse_since(since_);
    Prices prices(given_prices_);
    co_await visit_histories(grouping_.is_everywhere, std::bind_front(&Usage::add_clusters, this));
    print(prices);
    prices.note_gaps();
    if (hours_.empty()) print_note("The history has no cluster that held anything in that time");
    co_return 0;
  }

  static std::vector<double> figures_of(const Resources& hours, const Resources& idle_hours, Prices& prices) {
    const double gpus = history::gpus_in(hours);
    const double idle = std::min(gpus, amount_of(hours, history::kIdleGpu));
    std::vector<double> figures = {gpus, idle, amount_of(hours, history::kCpu),
                                   amount_of(hours, history::kMemory)};
    if (!prices.empty()) figures.insert(figures.end(), {prices.cost_of(hours), prices.cost_of(idle_hours)});
    // A correction for a Pod that ended earlier than was thought may be all that the period has.
    for (double& figure : figures) figure = std::max(0.0, figure);
    return figures;
  }

  void print(Prices& prices) {
    Strings names = {"gpuHours", "idleGpuHours", "cpuHours", "memoryGibHours", "cost", "idleGpuCost"};
    Strings headings = {"GPU-HOURS", "IDLE", "CPU-HOURS", "GIB-HOURS", "COST", "IDLE COST"};
    if (prices.empty()) names.resize(names.size() - 2);
    headings.resize(names.size());
    std::vector<std::pair<std::vector<double>, Strings>> rows;
    rows.reserve(hours_.size());
    for (const auto& [key, hours] : hours_)
      rows.emplace_back(figures_of(hours, idle_hours_[key], prices), key);
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.first; });

    const bool is_table = format_.empty();
    std::vector<Strings> lines = {is_table ? grouping_.headings(headings) : grouping_.columns()};
    if (!is_table) lines.front().insert(lines.front().end(), names.begin(), names.end());
    JsonArray items;
    for (const auto& [figures, key] : rows) {
      Strings& line = lines.emplace_back(key);
      Json& item = items.emplace_back(grouping_.object_for(key));
      for (size_t i = 0; i < figures.size(); ++i) {
        line.push_back(fmt::format("{:.{}f}", figures[i], is_table ? 2 : 6));
        value_at(item, {names[i]}) = figures[i];
      }
    }
    if (format_ == "json")
      print_object(JsonObject{{"since", format_time(start_)}, {"items", items}}, format_);
    if (is_table && !rows.empty()) print_result(TableWriter().lines(lines));
    for (const Strings& line : format_ == "csv" ? lines : std::vector<Strings>())
      print_result(csv_line(line));
  }

  Grouping grouping_;
  std::string since_ = "30d";
  StringMap given_prices_;
  std::string format_;
  Time start_;
  std::map<Strings, Resources> hours_;
  std::map<Strings, Resources> idle_hours_;  ///< Of each GPU model, since their prices differ.
};

}  // namespace

void add_usage(Verbs& verbs) { verbs.push_back(std::make_unique<Usage>()); }

}  // namespace helio::cli
