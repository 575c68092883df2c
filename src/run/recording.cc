#include "run/recording.h"

#include <algorithm>

#include "history/conclusion.h"
#include "history/outputs.h"
#include "history/secrets/withhold.h"
#include "model/kinds.h"
#include "run/settings.h"

namespace helio::run {
namespace {

constexpr Duration kTimeForLastCopy = 1min;

/// Takes back the end that a record was given when its command went.
void resume(history::Record& record) {
  record.ended_at.reset();
  record.outcome = history::Outcome::kRunning;
  record.exit_code.reset();
  record.diagnosis = nullptr;
}

}  // namespace

Task<std::string> download_for_history(ray::Dashboard dashboard, std::string job_id, os::Path folder,
                                       uint64_t most) {
  const os::Console silent{.note = [](std::string_view) {}, .output = -1};
  Outputs outputs{{OutputChoices{folder, most}, "outputs"}, Outputs::State::kIncomplete};
  co_await download_outputs(std::move(dashboard), std::move(job_id), outputs, silent);
  if (outputs.needed_bytes == 0) co_return outputs.trouble;
  co_return fmt::format("The history lacks the largest output files, as they were {} in all",
                        format_bytes(outputs.needed_bytes));
}

Task<> Recording::work() {
  while (!cluster_) co_await changed_.wait();
  co_await cluster_->run();
  is_copied_ = true;
  changed_.notify();
  co_await os::forever();
}

Task<> Recording::unless_broken(Task<> step) {
  if (!run_.provenance || is_broken_) co_return;
  try {
    co_await std::move(step);
  } catch (const Error& error) {
    is_broken_ = true;
    target_.console.note(fmt::format("This run is not kept in the history: {}", error.what()));
  }
}

Task<> Recording::begin() { return unless_broken(open()); }

Task<> Recording::attach(ray::Dashboard dashboard) { return unless_broken(link(std::move(dashboard))); }

Task<> Recording::copy_job() {
  if (job_ && !is_broken_) co_await os::race(job_->finish(), os::sleep_for(kTimeForLastCopy));
}

Task<> Recording::copy_the_rest() { return unless_broken(end_cluster()); }

Task<> Recording::close(Ending ending, Outputs& outputs) {
  return unless_broken(conclude(std::move(ending), outputs));
}

Task<> Recording::open() {
  const Provenance provenance = run_.provenance.value_or(Provenance());
  history_ = co_await history::LocalHistory::open(target_.environment);
  history_->hold(provenance.uid);
  const os::Path scratch = std::filesystem::temp_directory_path();
  shared_ = std::make_unique<history::CopyShared>(history_->archive(), scratch, download_for_history);
  if (provenance.resumed_attempt > 0) attempt_ = provenance.resumed_attempt;
  const ObjectMeta meta = ObjectMeta::of(provenance.objects.front());
  history::Record fresh{.id = history::run_id({provenance.uid, std::to_string(attempt_)}),
                        .scope = history::kLocalScope,
                        .kind = run_.job ? std::string(model::kRayJob) : meta.ref.kind,
                        .name = run_.name,
                        .object_uid = provenance.uid,
                        .attempt = attempt_,
                        .labels = meta.labels,
                        .started_by = printable(lookup(target_.environment, "USER")),
                        .created_at = os::wall_now(),
                        .secret_names = provenance.secret_names,
                        .mounts = provenance.mounts};
  fresh.note({fresh.created_at, attempt_ > 1 ? "Retried" : "Started"});
  own_ = co_await history::OpenRun::open(history_->archive(), std::move(fresh));
  if (provenance.resumed_attempt == 0) co_return co_await store_what_runs(provenance);
  resume(own_->record);
  own_->note({os::wall_now(), "Attached"});
  co_await own_->save();
}

Task<> Recording::store_what_runs(const Provenance& provenance) {
  for (const std::string& value : provenance.secret_values) own_->mask->add(value);
  JsonArray objects;
  for (const Json& object : provenance.objects)
    objects.push_back(history::withhold_from_manifest(object, *own_->mask));
  const Json request = history::withhold_from_request(provenance.request, *own_->mask);
  // The request's may be wrapped in the filter for secrets.
  if (const Json* spec = job_spec_of(objects.front()))
    own_->set_entrypoint(JsonView(*spec)["entrypoint"].text());
  co_await own_->save();
  co_await own_->put_manifest(std::move(objects));
  if (!run_.job) co_return;
  co_await own_->put_json(history::kRequestFile, request);
  for (const ray::Package& package : run_.job->packages) {
    try {
      co_await own_->put_code(package.name, package.file);
    } catch (const Error& error) {
      own_->note_gap("The code", error.what());
    }
  }
}

/// A job's cluster has a run of its own, since a kept one serves several jobs.
Task<> Recording::open_cluster() {
  std::error_code never_started;
  const os::Path logs = canonical(target_.log_folder(), never_started);
  const std::optional<RemoteCluster> remote = target_.remote_cluster();
  if (cluster_ || !own_ || (never_started && !remote)) co_return;
  std::shared_ptr<history::OpenRun> run = own_;
  if (run_.job) {
    const history::Record fresh{.id = history::run_id({remote ? remote->id : logs.string()}),
                                .scope = history::kLocalScope,
                                .kind = std::string(model::kRayCluster),
                                .name = own_->record.name + "-cluster",
                                .is_part = true,
                                .created_at = own_->record.created_at};
    run = co_await history::OpenRun::open(history_->archive(), fresh);
    run->record.object_uid = own_->record.object_uid;
    run->record.ended_at.reset();
    run->mask = own_->mask;
    if (std::ranges::count(own_->record.clusters, run->record.id) == 0)
      own_->record.clusters.push_back(run->record.id);
    co_await run->save();
  }
  cluster_ = std::make_unique<history::ClusterCopier>(run, *shared_);
  if (remote) {
    for (const std::string& value : remote->secret_values) own_->mask->add(value);
    for (const RemoteCluster::Node& node : remote->nodes)
      cluster_->add_node({node.name, node.ip, node.is_head}, history::agent_log_files(node.agent.client()));
  } else {
    cluster_->add_node({history::kLocalNode, "127.0.0.1", true}, history::local_log_files(logs));
  }
  changed_.notify();
}

Task<> Recording::link(ray::Dashboard dashboard) {
  co_await open_cluster();
  if (!cluster_) co_return;
  for (history::Moment& moment : target_.take_moments()) own_->note(std::move(moment));
  own_->note({os::wall_now(), "Ready"});
  cluster_->set_head(history::HeadLink{std::move(dashboard), target_.gcs()});
  if (run_.job) {
    job_ = cluster_->claim(run_.job->id(), own_);
    job_->copies_files = false;
  }
  co_await own_->save();
}

Task<> Recording::until_copied() {
  while (!is_copied_) co_await changed_.wait();
}

Task<> Recording::store_node_output() {
  for (const os::Path& file : target_.node_outputs()) {
    const uint64_t size = os::read_part(file, 0, 0).value_or(os::FilePart()).file_size;
    constexpr size_t kMostBytes = size_t{1} << 20U;
    const history::LogName log{file.stem().string(), "container.log"};
    std::string text = os::read_part(file, size - std::min<uint64_t>(size, kMostBytes), kMostBytes)
                           .value_or(os::FilePart())
                           .bytes;
    co_await cluster_->open_run()->put_log(log, std::move(text));
  }
}

Task<> Recording::end_cluster() {
  co_await open_cluster();
  if (!cluster_) co_return;
  cluster_->end();
  co_await os::race(until_copied(), os::sleep_for(kTimeForLastCopy));
  co_await store_node_output();
  if (cluster_->open_run() != own_) co_await cluster_->open_run()->close(os::wall_now());
}

void Recording::set_outcome(const Ending& ending) {
  using history::Outcome;
  const Json in_ray = job_ ? job_->in_ray() : Json();
  if (ending.is_out_of_time) {
    history::conclude_as(*own_, run_.job ? Outcome::kFailed : Outcome::kEnded, "DeadlineExceeded",
                         ending.time_limit);
  } else if (ray::JobInfo::from(in_ray).has_ended()) {
    history::conclude_plain_job(*own_, in_ray);
  } else if (!ending.error.empty()) {
    history::conclude_as(*own_, Outcome::kFailed, in_ray.is_null() ? "RunFailed" : "HeadLost", ending.error);
  } else {
    history::conclude_as(*own_, run_.job ? Outcome::kStopped : Outcome::kEnded, "Stopped",
                         "Its command was interrupted");
  }
  if (ending.is_out_of_time && run_.job) own_->record.exit_code = ending.exit_code;
}

Task<> Recording::conclude(Ending ending, Outputs& outputs) {
  if (!own_) co_return;
  const Time ended_at = os::wall_now();
  for (history::Moment& moment : target_.take_moments()) own_->note(std::move(moment));
  set_outcome(ending);
  const os::Path saved = outputs.folder.is_empty() ? os::Path() : outputs.folder.path();
  if (job_ && run_.outputs.are_wanted) co_await history::store_outputs(*own_, saved, outputs.trouble);
  co_await own_->close(ended_at);
  is_closed_ = true;
  co_await history_->archive().mend_index();
  co_await history_->archive().enforce_limits();
}

}  // namespace helio::run
