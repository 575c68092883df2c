#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/formats/table.h"
#include "cli/kube_verb.h"
#include "cli/reports/grouping.h"
#include "cli/terminal.h"
#include "remote/reports/load.h"

namespace helio::cli {
namespace {

/// The sum of some clusters. What is unknown for one of them is unknown for all.
struct Row {
  Strings key;
  render::Totals asked = {};
  std::optional<render::Totals> used = render::Totals();
  std::optional<Duration> idle_for = Duration::max();

  void add(const remote::Load& load) {
    asked += load.asked;
    if (!load.used) used.reset();
    if (used && load.used) *used += *load.used;
    // An empty optional is the least of all.
    idle_for = idle_for == 0s || load.idle_for == 0s ? 0s : std::min(idle_for, load.idle_for);
  }

  [[nodiscard]] Strings cells() const {
    const auto count = [](double amount) { return fmt::format("{:g}", std::round(amount * 10) / 10); };
    const auto bytes = [](double amount) { return format_bytes(static_cast<uintmax_t>(amount)); };
    const auto pair = [&](double render::Totals::* amount, const auto& show) {
      return fmt::format("{} of {}", used ? show((*used).*amount) : "?", show(asked.*amount));
    };
    Strings all = key;
    all.insert(all.end(), {pair(&render::Totals::cpus, count), pair(&render::Totals::memory, bytes),
                           pair(&render::Totals::gpus, count), "?"});
    if (idle_for) all.back() = *idle_for == 0s ? "busy" : format_age(*idle_for);
    return all;
  }
};

Json totals_json(const render::Totals& totals) {
  return JsonObject{
      {"cpus", totals.cpus}, {"memoryBytes", static_cast<int64_t>(totals.memory)}, {"gpus", totals.gpus}};
}

class Top final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "top",
            .summary =
                "Show the CPUs, memory and GPUs that clusters hold and use, and how long they have been idle",
            .footer = "Each cell reads \"in use of asked for\". For past weeks, see helio usage.",
            .examples = {"helio top", "helio top -A --by owner"}};
  }

 private:
  void declare_own(Flags& flags) override {
    grouping_.declare(flags);
    flags.choice("-o,--output", format_, {"json", "yaml"}, "Output format; a table by default");
  }

  Task<int> perform() override {
    const std::string where = grouping_.is_everywhere ? "" : ns();
    // The environment has the user's own Ray token, which other teams' heads must not get.
    const StringMap variables = where.empty() ? StringMap() : environment();
    const std::vector<remote::Load> loads = co_await remote::measure_loads(client(), where, variables);
    std::map<Strings, Row> sums;
    for (const remote::Load& load : loads) {
      const Strings key = grouping_.key_of(load.cluster.ns, load.workload, load.owner);
      sums.try_emplace(key, Row{key}).first->second.add(load);
    }
    std::vector<Row> rows;
    rows.reserve(sums.size());
    for (auto& sum : sums) rows.push_back(std::move(sum.second));
    std::ranges::stable_sort(rows, std::greater(),
                             [](const Row& row) { return std::pair(row.asked.gpus, row.asked.cpus); });
    print(rows);

    const auto is_unknown = [](const remote::Load& load) { return !load.error.empty(); };
    if (const auto first = std::ranges::find_if(loads, is_unknown); first != loads.end())
      print_note(fmt::format("The use of {} is unknown. For {}/{}: {}",
                             counted(std::ranges::count_if(loads, is_unknown), "cluster"), first->cluster.ns,
                             first->cluster.name, first->error));
    if (loads.empty()) print_note("No cluster holds anything");
    co_return 0;
  }

  void print(const std::vector<Row>& rows) const {
    std::vector<Strings> lines = {grouping_.headings({"CPUS", "MEMORY", "GPUS", "IDLE"})};
    JsonArray items;
    for (const Row& row : rows) {
      lines.push_back(row.cells());
      Json& item = items.emplace_back(grouping_.object_for(row.key));
      value_at(item, {"asked"}) = totals_json(row.asked);
      value_at(item, {"used"}) = row.used ? totals_json(*row.used) : Json();
      value_at(item, {"idleSeconds"}) = row.idle_for ? Json(*row.idle_for / 1s) : Json();
    }
    if (!format_.empty()) {
      print_object(JsonObject{{"items", items}}, format_);
    } else if (!rows.empty()) {
      print_result(TableWriter().lines(lines));
    }
  }

  Grouping grouping_;
  std::string format_;
};

}  // namespace

void add_top(Verbs& verbs) { verbs.push_back(std::make_unique<Top>()); }

}  // namespace helio::cli
