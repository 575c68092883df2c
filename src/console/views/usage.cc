// A run's use of resources over time.

#include "console/views/views.h"
#include "history/logs/stored.h"

namespace helio::console {
namespace {

constexpr int64_t kMostPoints = 400;
/// Of a longer log of samples, only some segments are read.
constexpr uint64_t kMostSampleBytes = uint64_t{32} << 20U;

/// Adds up the nodes of one sample in each step of time.
class Totals {
 public:
  Totals(Time start, Time end) : start_(start), end_(end), step_(((end - start) / kMostPoints) + 1ms) {}

  /// `lines` hold whole samples, each with a line for each node.
  void take(std::string_view lines, const std::string& cluster) {
    constexpr std::string_view kStart = R"({"at":")";
    for (const std::string& line : split(lines, '\n')) {
      if (!line.starts_with(kStart)) continue;
      const std::string_view rest = std::string_view(line).substr(kStart.size());
      const Time at = parse_time(rest.substr(0, rest.find('"'))).value_or(Time());
      if (at < start_ || at > end_) continue;
      Point& point = points_[(at - start_) / step_];
      if (point.taken_at.emplace(cluster, at).first->second == at)
        add(parsed_or_null(parse_json, line), point);
    }
  }

  [[nodiscard]] Json to_json() const {
    Json json = JsonObject{{"times", JsonArray()}, {"resources", JsonObject()}};
    for (const auto& [step, point] : points_) {
      array_at(json, {"times"}).emplace_back(point.taken_at.begin()->second.time_since_epoch() / 1s);
      for (const char* resource : kResources) {
        for (const char* part : {"asked", "used"})
          array_at(json, {"resources", resource, part})
              .emplace_back(JsonView(point.sums)[resource][part].number().value_or(0));
      }
    }
    return json;
  }

 private:
  static constexpr std::array kResources = {"cpu", "memory", "gpus", "gpuMemory"};

  struct Point {
    std::map<std::string, Time> taken_at;  ///< By cluster, of which a service has two during an upgrade.
    Json sums;
  };

  static void add(JsonView node, Point& point) {
    for (const char* resource : kResources) {
      for (const char* part : {"asked", "used"}) {
        Json& sum = value_at(point.sums, {resource, part});
        sum = JsonView(sum).number().value_or(0) + node[resource][part].number().value_or(0);
      }
    }
  }

  Time start_;
  Time end_;
  Duration step_;
  std::map<int64_t, Point> points_;
};

}  // namespace

Task<Json> show_usage(Call& call) {
  const FoundRun run = co_await find_run(call);
  const std::vector<history::StoredLog> logs =
      co_await history::logs_of(*run.catalog, run.record, history::kUsageLogs);
  // The last sample is taken just after the end.
  Totals totals(run.record.created_at,
                std::max(run.record.created_at, run.record.ended_at.value_or(os::wall_now())) + 5s);
  uint64_t bytes = 0;
  for (const history::StoredLog& log : logs) bytes += log.segments.back().end;
  const size_t stride = (bytes / kMostSampleBytes) + 1;
  for (const history::StoredLog& log : logs) {
    uint64_t read_until = 0;
    for (size_t i = 0; i < log.segments.size(); i += stride) {
      const history::Segment& segment = log.segments[i];
      if (segment.end <= read_until) continue;
      const std::optional<std::string> stored =
          co_await run.catalog->files().read(log.folder + segment.name());
      const std::optional<std::string> text = history::decompress(stored.value_or(""), segment);
      if (!text) continue;
      // Segments overlap while they are being merged.
      totals.take(std::string_view(*text).substr(std::max(read_until, segment.start) - segment.start),
                  log.folder);
      read_until = segment.end;
    }
  }
  co_return totals.to_json();
}

}  // namespace helio::console
