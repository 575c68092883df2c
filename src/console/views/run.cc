// One run of the history.

#include <algorithm>

#include "base/formats/yaml_writer.h"
#include "console/views/views.h"
#include "history/outputs.h"
#include "history/report.h"
#include "model/kinds.h"
#include "preview/fields.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

/// Without the annotations that differ in every run, so that two manifests can be compared.
Task<std::string> manifest_text(const FoundRun& run) {
  const history::Record& record = run.record;
  const Json list = co_await run.catalog->read_json(record.scope, record.id, history::kManifestFile);
  const JsonArray& items = JsonView(list)["items"].items();
  std::vector<Json> objects(items.begin(), items.end());
  if (!objects.empty()) objects.front() = preview::editable_part(objects.front());
  if (objects.empty()) {
    Json request = co_await run.catalog->read_json(record.scope, record.id, history::kRequestFile);
    if (!request.is_null()) objects.push_back(std::move(request));
  }
  co_return objects.empty() ? "" : to_yaml_text(objects);
}

Task<JsonArray> attempts_of(const FoundRun& run) {
  const history::Record& record = run.record;
  JsonArray attempts;
  if (record.kind != model::kRayJob) co_return attempts;
  const history::Query query{.ns = record.ns(),
                             .name = record.name,
                             .kinds = Strings(1, record.kind),
                             .object_uid = record.object_uid,
                             .limit = 100};
  const std::vector<history::Record> found = co_await run.catalog->find(query);
  for (const history::Record& one : found) attempts.push_back(Row::of(one).to_json());
  co_return attempts;
}

Task<JsonArray> actions_on(Call& call, const history::Record& record) {
  std::map<std::string, Rights> fitting;
  if (record.ended_at) fitting["forget"] = {Right::to("delete", model::kRayJob)};
  // A driver that was not submitted as a job has neither recorded code nor an id to stop it by.
  const bool was_submitted = record.kind == model::kRayJob || (record.is_job() && !record.entrypoint.empty());
  if (was_submitted && record.ended_at) fitting["rerun"] = rights_to_submit_code();
  if (was_submitted && !record.ended_at && record.kind == history::kPlainJob)
    fitting["stop"] = rights_to_forward();
  JsonArray actions;
  for (const auto& [action, rights] : fitting) {
    const bool is_allowed = co_await call.viewer->may_all(rights, record.ns());
    if (is_allowed || (action == "forget" && record.scope == history::kLocalScope))
      actions.emplace_back(action);
  }
  co_return actions;
}

Task<bool> read_piece(const FoundRun& run, const history::StoredOutputs::File& file, uint64_t& offset,
                      std::string& piece) {
  constexpr size_t kPieceBytes = size_t{4} << 20U;
  if (offset >= file.bytes) co_return false;
  std::optional<std::string> bytes = co_await run.catalog->files().get(
      run.record.folder() + file.key, offset, std::min<uint64_t>(kPieceBytes, file.bytes - offset));
  if (!bytes || bytes->empty()) throw Error("the history no longer has all of {}", file.path);
  offset += bytes->size();
  piece += *bytes;
  co_return true;
}

}  // namespace

Task<Json> show_run(Call& call) {
  const FoundRun run = co_await find_run(call);
  const history::Record& record = run.record;
  Json json = JsonObject{{"row", Row::of(record).to_json()},
                         {"submissionId", record.submission_id},
                         {"secretNames", to_json(record.secret_names)},
                         {"peakUsage", record.peak_usage},
                         {"timeline", JsonArray()}};
  copy_members(record.to_json(), {"exitCode", "timeline"}, json);
  const auto set = [&](const char* key, Json value) { value_at(json, {key}) = std::move(value); };
  set("report", co_await history::recorded_report(*run.catalog, record));
  set("manifest", Json(co_await manifest_text(run)));
  set("attempts", co_await attempts_of(run));
  set("actions", co_await actions_on(call, record));
  const std::optional<history::Record> cluster = co_await last_cluster_of(run);
  set("hasDashboard", cluster && !cluster->pages.empty());
  set("gaps", to_json(co_await history::gaps_of(*run.catalog, record)));
  set("failedTasks", co_await run.catalog->read_json(record.scope, record.id, history::kFailedTasksFile));
  const Json listed = co_await run.catalog->read_json(record.scope, record.id, history::kOutputsFile);
  const auto outputs = history::StoredOutputs::from(listed);
  JsonArray files;
  for (const history::StoredOutputs::File& file : outputs.files)
    files.emplace_back(JsonObject{{"path", file.path}, {"bytes", file.bytes}});
  std::ranges::stable_sort(files, {}, [](JsonView file) { return file["path"].text(); });
  set("outputs", JsonObject{{"files", std::move(files)}, {"troubles", to_json(outputs.troubles)}});
  co_return json;
}

Task<Json> download_output(Call& call) {
  const FoundRun run = co_await find_run(call);
  const Json listed = co_await run.catalog->read_json(run.record.scope, run.record.id, history::kOutputsFile);
  const auto outputs = history::StoredOutputs::from(listed);
  const auto file =
      std::ranges::find(outputs.files, call.parameter("path"), &history::StoredOutputs::File::path);
  if (file == outputs.files.end()) throw remote::NotFound("the run has no such output file");
  net::Response head = download_head(file->path);
  // With the length, a browser knows a download that was cut short from a whole one.
  head.headers.emplace_back("Content-Length", std::to_string(file->bytes));
  uint64_t offset = 0;
  const net::Upload body{file->bytes,
                         [&](std::string& piece) { return read_piece(run, *file, offset, piece); }};
  co_await call.incoming.stream(head, body);
  co_return nullptr;
}

}  // namespace helio::console
