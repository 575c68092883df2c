#include "cli/history/views.h"

#include <absl/cleanup/cleanup.h>

#include "base/formats/table.h"
#include "cli/terminal.h"
#include "history/outputs.h"
#include "history/report.h"
#include "os/event_loop.h"

namespace helio::cli {
namespace {

std::string describe_usage(JsonView peak) {
  const auto part = [&](const char* resource, const char* amount) {
    return peak[resource][amount].number().value_or(0);
  };
  if (!peak.exists()) return "";
  std::string text = fmt::format("{:.1f} of {:g} CPUs, {} of {}", part("cpu", "used"), part("cpu", "asked"),
                                 format_bytes(static_cast<uintmax_t>(part("memory", "used"))),
                                 format_bytes(static_cast<uintmax_t>(part("memory", "asked"))));
  if (peak["gpus"].exists())
    text += fmt::format(", {:.1f} of {:g} GPUs", part("gpus", "used"), part("gpus", "asked"));
  return text;
}

/// In Ray's capitals, as for a live job.
std::string status_word(history::Outcome outcome) {
  std::string word(to_string(outcome));
  std::ranges::transform(word, word.begin(),
                         [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return word;
}

}  // namespace

Task<> print_recorded_status(history::Catalog& catalog, history::Record run, std::vector<Strings> live_rows) {
  constexpr size_t kMostMoments = 40;
  const JsonView diagnosis = run.diagnosis;
  std::vector<Strings> rows = {
      {"Run:", run.attempt > 1 ? fmt::format("{}, attempt {}", run.id, run.attempt) : run.id},
      {"Submission id:", run.submission_id},
      {"Status:", status_word(run.outcome)},
      {"Exit code:", run.exit_code ? std::to_string(*run.exit_code) : ""},
      {"Reason:", diagnosis["reason"].text()},
      {"Entrypoint:", cut_at('\n', run.entrypoint).first},
      {"Started by:", run.started_by},
      {"Started:", format_time(run.created_at)},
      {"Ended:", run.ended_at ? format_time(*run.ended_at) : ""},
      {"Peak use:", describe_usage(run.peak_usage)}};
  rows.insert(rows.end(), live_rows.begin(), live_rows.end());
  std::erase_if(rows, [](const Strings& row) { return row.back().empty(); });
  print_result(TableWriter().lines(rows));
  if (diagnosis.exists()) print_result("\n" + printable(diagnosis["cause"].text(), "\n\t") + "\n");
  print_result("\n" + TableWriter().lines(timeline_rows(run, kMostMoments)));
  const Strings gaps = co_await gaps_of(catalog, run);
  for (const std::string& gap : gaps) print_note(gap);
}

Task<bool> save_recorded_outputs(history::Catalog& catalog, history::Record run, run::OutputChoices choices) {
  const Json list = co_await catalog.read_json(run.scope, run.id, history::kOutputsFile);
  if (list.is_null())
    throw Error("the history has no output files of this run, as {}; see helio job status{} {}",
                run.ended_at ? "they could not be copied before its cluster went, or none were wanted"
                             : "it has not ended",
                run.place(), run.id);
  history::StoredOutputs outputs = history::StoredOutputs::from(list);
  run::OutputFolder folder(std::move(choices), run.name);
  uint64_t room = folder.room();
  int64_t left = 0;
  for (const history::StoredOutputs::File& file : outputs.files) {
    left += file.bytes > room ? 1 : 0;
    if (file.bytes > room) continue;
    room -= file.bytes;
    const os::Descriptor saved = folder.create(file.path);
    // A half-written file could be mistaken for a whole checkpoint.
    absl::Cleanup discard = [path = folder.path() / file.path] {
      std::error_code is_absent;
      std::filesystem::remove(path, is_absent);
    };
    co_await catalog.download(run.folder() + file.key, file.bytes, saved.get());
    std::move(discard).Cancel();
    folder.count_file(file.bytes);
  }
  if (left > 0)
    outputs.troubles.push_back(fmt::format("Left out {}, for lack of disk space or because of --max-outputs",
                                           counted(left, "file")));
  if (outputs.files.empty() && outputs.troubles.empty()) print_note("The job has written no files");
  print_note(folder.summary());
  for (const std::string& trouble : outputs.troubles) print_note(trouble);
  const bool is_whole = outputs.troubles.empty();
  co_return is_whole;
}

}  // namespace helio::cli
