#include "remote/progress.h"

#include <algorithm>
#include <set>

#include "inspect/diagnosis.h"
#include "model/job/status.h"
#include "remote/objects.h"
#include "remote/reports/evidence.h"

namespace helio::remote {
namespace {

/// A cluster that is kept or comes from a pool is there within moments.
constexpr Duration kFirstPause = 20ms;
constexpr Duration kShortestPause = 200ms;
constexpr Duration kLongestPause = 3s;
/// A diagnosis costs several requests.
constexpr int kLooksPerDiagnosis = 5;

class ProgressReporter {
 public:
  explicit ProgressReporter(const os::Console& console) : console_(console) {}

  ProgressReporter(const ProgressReporter&) = delete;
  ProgressReporter& operator=(const ProgressReporter&) = delete;
  ~ProgressReporter() { console_.progress(""); }

  void show() const { console_.progress(fmt::format("[{}] {}", format_duration(elapsed()), cause_)); }
  [[nodiscard]] Duration elapsed() const { return os::monotonic_now() - start_; }

  /// Prints each cause only once, even if a hundred workers share it or one worker flaps.
  void tell(const inspect::Diagnosis& diagnosis) {
    cause_ = diagnosis.cause;
    const bool is_stuck = diagnosis.outlook == inspect::Diagnosis::Outlook::kStuck;
    if (diagnosis.reason == last_reason_ ||
        !told_.insert(is_stuck ? diagnosis.reason : diagnosis.cause).second)
      return;
    last_reason_ = diagnosis.reason;
    console_.note(fmt::format("[{}] {}", format_duration(elapsed()), diagnosis.cause));
    if (is_stuck) console_.note("Still waiting. " + diagnosis.next_step);
  }

 private:
  const os::Console& console_;
  Instant start_ = os::monotonic_now();
  std::string cause_ = "Waiting";
  std::string last_reason_;
  std::set<std::string> told_;
};

/// Gets the object. Returns nullopt after a failure that may be temporary.
Task<std::optional<Json>> look(kube::Client& client, ObjectRef ref, ProgressReporter& progress) {
  std::string failure;
  try {
    co_return co_await fetch(client, std::move(ref));
  } catch (const net::NetworkError& error) {
    failure = error.what();
  } catch (const kube::ApiError& error) {
    if (error.code() < 500 && error.code() != 429) throw;
    failure = error.what();
  }
  progress.tell(
      {inspect::Diagnosis::Outlook::kWaiting, "NoAnswer", "Kubernetes does not answer: " + failure});
  co_return std::nullopt;
}

}  // namespace

Task<Json> wait_until(kube::Client& client, ObjectRef ref, std::function<bool(JsonView)> is_reached,
                      const os::Console& console) {
  ProgressReporter progress(console);
  for (int looks = 0;;) {
    std::optional<Json> object = co_await look(client, ref, progress);
    if (object && is_reached(*object)) co_return std::move(*object);
    if (progress.elapsed() < kShortestPause) {
      co_await os::sleep_for(kFirstPause);
      continue;
    }
    if (++looks % kLooksPerDiagnosis == 0 && object) {
      const inspect::Evidence evidence = co_await gather_evidence(client, std::move(*object));
      const inspect::Diagnosis diagnosis = inspect::diagnose(evidence);
      if (diagnosis.reason == "InvalidSpec")
        throw Error("the operator refuses {} {}: {}", ref.kind, ref.name, diagnosis.cause);
      if (diagnosis.outlook != inspect::Diagnosis::Outlook::kWell) progress.tell(diagnosis);
    }
    progress.show();
    co_await os::sleep_for(std::clamp(progress.elapsed() / 200, kShortestPause, kLongestPause));
  }
}

bool is_provisioned(JsonView cluster) {
  const auto status = model::ClusterStatus::from(cluster["status"]);
  return status.state == model::kStateReady || status.conditions.is_true(model::kProvisioned);
}

bool job_has_ended(JsonView job) { return has_ended(model::JobStatus::from(job["status"]).phase); }

bool job_can_be_submitted(JsonView job) {
  const model::JobPhase phase = model::JobStatus::from(job["status"]).phase;
  return phase == model::JobPhase::kWaiting || phase == model::JobPhase::kRunning || has_ended(phase);
}

}  // namespace helio::remote
