#include <algorithm>

#include "console/logs/shelf.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

constexpr const char* kOutputId = "output";

/// A log's id is RUN/NODE/FILE, with the names as they stand in the store.
class RecordedLogs final : public Shelf {
 public:
  explicit RecordedLogs(FoundRun run)
      : run_(std::move(run)), runs_folder_(history::runs_folder(run_.record.scope)) {}

  Task<std::vector<LogEntry>> list() override {
    std::vector<history::StoredLog> logs = co_await history::logs_of(*run_.catalog, run_.record, "");
    std::vector<LogEntry> entries;
    LogEntry output{
        kOutputId, "", "Output of the job", LogEntry::Group::kOutput, {files_of(run_.catalog), {}}};
    for (history::StoredLog& log : logs) {
      const bool is_output = log.node == history::kDriverLogs && log.folder.starts_with(run_.record.folder());
      if (is_output) {
        output.text.parts.push_back(std::move(log));
      } else if (!log.node.starts_with('_')) {
        const Strings path = split(log.folder.substr(runs_folder_.size()), '/');
        const auto group =
            is_output_of(run_.record, log.file) ? LogEntry::Group::kWorkers : LogEntry::Group::kRay;
        entries.push_back({join({path.at(0), path.at(2), path.at(3)}, "/"),
                           log.node,
                           log.file,
                           group,
                           {output.text.files, {}}});
        entries.back().text.parts.push_back(std::move(log));
      }
    }
    if (!output.text.parts.empty()) entries.push_back(std::move(output));
    std::ranges::stable_sort(entries, {}, &LogEntry::group);
    co_return entries;
  }

  Task<LogText> open(std::string id) override {
    LogText text{files_of(run_.catalog), {}};
    if (id == kOutputId) {
      co_await history::add_logs(*run_.catalog, run_.record.folder(), history::kDriverLogs, text.parts);
      co_return text;
    }
    const Strings path = split(id, '/');
    if (path.size() != 3 ||
        std::ranges::count(history::folders_of(run_.record), runs_folder_ + path[0] + "/") == 0)
      throw remote::NotFound("the run has no such log");
    const std::string folder =
        fmt::format("{}{}/{}{}/{}/", runs_folder_, path[0], history::kLogsFolder, path[1], path[2]);
    store::check_key(folder);
    const std::vector<store::Entry> entries = co_await text.files->list(folder);
    text.parts.push_back({history::from_segment(path[1]), history::from_segment(path[2]), folder,
                          history::logs_in(entries)[""]});
    co_return text;
  }

 private:
  FoundRun run_;
  std::string runs_folder_;
};

}  // namespace

std::shared_ptr<store::Source> files_of(const std::shared_ptr<history::Catalog>& catalog) {
  return {catalog, &catalog->files()};
}

std::unique_ptr<Shelf> recorded_logs(FoundRun run) { return std::make_unique<RecordedLogs>(std::move(run)); }

}  // namespace helio::console
