#include "cli/history/logs.h"

#include <unistd.h>

#include <set>

#include "base/error.h"
#include "cli/terminal.h"
#include "history/logs/stored.h"
#include "os/event_loop.h"

namespace helio::cli {
namespace {

constexpr Duration kFollowPeriod = 1s;

using history::StoredLog;

Task<std::vector<StoredLog>> choose_logs(history::Catalog& catalog, const history::Record& run,
                                         const LogChoices& choices) {
  std::vector<StoredLog> logs;
  if (choices.node.empty()) {
    co_await add_logs(catalog, run.folder(), history::kDriverLogs, logs);
    co_return logs;
  }
  logs = co_await logs_of(catalog, run, choices.node);
  // On this machine the nodes share their logs, and only what each printed as it started is its own.
  const bool is_shared = run.scope == history::kLocalScope && choices.node != history::kLocalNode;
  if (is_shared && (!logs.empty() || !run.ended_at)) {
    std::vector<StoredLog> shared = co_await logs_of(catalog, run, history::kLocalNode);
    std::ranges::move(shared, std::back_inserter(logs));
  }
  if (logs.empty() && !choices.follows) {
    const std::vector<StoredLog> all = co_await logs_of(catalog, run, "");
    std::set<std::string> nodes;
    for (const StoredLog& log : all) {
      if (!log.node.starts_with('_')) nodes.insert(log.node);
    }
    throw Error("the run has no node {}; it has {}", choices.node,
                nodes.empty() ? "none" : abbreviate(join({nodes.begin(), nodes.end()}, ", "), 1000));
  }
  std::erase_if(logs,
                [&](const StoredLog& log) { return !choices.has_ray_logs && !is_output_of(run, log.file); });
  co_return logs;
}

/// Prints several logs as they grow. Like `tail`, it names a file whenever it turns to another, but on
/// standard error.
class LogPrinter {
 public:
  LogPrinter(history::Catalog& catalog, const LogChoices& choices) : catalog_(catalog), choices_(choices) {}

  Task<> print_new(std::vector<StoredLog> logs, bool is_last) {
    for (size_t i = 0; i < logs.size(); ++i) {
      const StoredLog& log = logs[i];
      // The parts of the driver's output are one text.
      const std::string title = choices_.node.empty() ? "" : log.file;
      const bool is_text_end = !title.empty() || i + 1 == logs.size();
      const auto filter =
          filters_.try_emplace(title, choices_.lines, std::bind_front(&LogPrinter::write, this, title)).first;
      const auto [reader, is_new] = readers_.try_emplace(log.folder, catalog_.files(), log.folder);
      reader->second.take_listing(log.segments);
      if (is_new && choices_.lines.tail && choices_.lines.text.empty())
        co_await reader->second.skip_to_tail(*choices_.lines.tail);
      const history::TextSink sink = std::bind_front(&history::LineFilter::take, &filter->second);
      co_await reader->second.read_rest(sink);
      if (is_text_end && is_last) filter->second.finish();
      if (is_text_end) filter->second.release_tail();
      flush();
    }
  }

 private:
  void write(const std::string& title, std::string_view text) {
    constexpr size_t kBufferBytes = size_t{64} << 10U;
    if (!text.empty() && title != title_) {
      flush();
      print_line(fmt::format("==> {} <==", title_ = title));
    }
    buffer_ += text;
    if (buffer_.size() >= kBufferBytes) flush();
  }

  void flush() { print_result(std::exchange(buffer_, "")); }

  history::Catalog& catalog_;
  const LogChoices& choices_;
  std::map<std::string, history::LineFilter> filters_;
  std::map<std::string, history::LogReader> readers_;
  std::string title_;
  std::string buffer_;
};

/// A name from a Pod becomes a path inside the folder, whatever it is.
os::Path harmless_path(const std::string& name) {
  os::Path path;
  for (const std::string& part : split(printable(name), '/'))
    path /= part == "." || part == ".." ? "_" + part : part;
  return path.empty() ? "_" : path;
}

}  // namespace

Task<bool> has_driver_log(history::Catalog& catalog, history::Record run) {
  std::vector<StoredLog> logs;
  co_await add_logs(catalog, run.folder(), history::kDriverLogs, logs);
  co_return !logs.empty();
}

Task<history::Record> print_recorded_log(history::Catalog& catalog, history::Record run, LogChoices choices) {
  LogPrinter printer(catalog, choices);
  for (bool has_any = false;;) {
    const bool is_last = !choices.follows || run.ended_at;
    choices.follows = !is_last;
    std::vector<StoredLog> logs = co_await choose_logs(catalog, run, choices);
    has_any = has_any || !logs.empty();
    co_await printer.print_new(std::move(logs), is_last);
    if (is_last && !has_any)
      print_note(
          choices.node.empty()
              ? fmt::format("The history has no output of this run; see helio why{} {}", run.place(), run.id)
              : "The job printed nothing on that node. For Ray's own logs, add --ray-logs");
    if (is_last) co_return run;
    co_await os::sleep_for(kFollowPeriod);
    std::optional<history::Record> newer = co_await catalog.load(run.scope, run.id);
    if (!newer) throw Error("the run has been deleted from the history");
    run = std::move(*newer);
  }
}

Task<int64_t> save_recorded_logs(history::Catalog& catalog, history::Record run, os::Path folder,
                                 std::string node_type) {
  const std::vector<StoredLog> logs = co_await logs_of(catalog, run, "");
  std::map<os::Path, std::vector<const StoredLog*>> files;
  for (const StoredLog& log : logs) {
    const bool is_head = log.node.ends_with("-head") || contains(log.node, "-head-");
    if (log.node == history::kDriverLogs) {
      files["driver.log"].push_back(&log);
    } else if (log.node == history::kUsageLogs) {
      files[harmless_path(log.file)].push_back(&log);
    } else if (node_type == "all" || log.node == history::kLocalNode || is_head == (node_type == "head")) {
      files[harmless_path(log.node) / harmless_path(log.file)].push_back(&log);
    }
  }
  for (const auto& [path, parts] : files) {
    const os::Descriptor file = os::create_file(folder / path);
    const history::TextSink sink = std::bind_front(os::write_all, file.get());
    for (const StoredLog* part : parts) {
      history::LogReader reader(catalog.files(), part->folder);
      reader.take_listing(part->segments);
      co_await reader.read_rest(sink);
    }
  }
  int64_t count = std::ssize(files);
  for (const std::string& source : folders_of(run)) {
    const std::vector<store::Entry> states = co_await catalog.files().list(source + "ray/");
    for (const store::Entry& state : states) {
      const os::Descriptor file = os::create_file(folder / "ray" / harmless_path(state.key));
      co_await catalog.download(source + "ray/" + state.key, state.bytes, file.get());
      ++count;
    }
  }
  for (const char* name : {history::kRecordFile, history::kManifestFile, history::kFailedTasksFile}) {
    const std::optional<std::string> text = co_await catalog.files().read(run.folder() + name);
    if (text) os::write_all(os::create_file(folder / name).get(), *text);
    count += text ? 1 : 0;
  }
  co_return count;
}

}  // namespace helio::cli
