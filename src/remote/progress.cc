#include "remote/progress.h"

#include <algorithm>
#include <set>

#include "inspect/diagnosis.h"
#include "model/job/status.h"
#include "remote/evidence.h"
#include "remote/objects.h"

namespace helio::remote {
namespace {

constexpr Duration kShortestPause = 200ms;
constexpr Duration kLongestPause = 3s;
/// A diagnosis costs several requests.
constexpr int kLooksPerDiagnosis = 5;

class Narrator {
 public:
  explicit Narrator(const os::Console& console) : console_(console) {}

  [[nodiscard]] Duration elapsed() const { return os::monotonic_now() - start_; }

  /// A hundred workers that do the same, or one that flaps, make one line.
  void tell(const inspect::Diagnosis& diagnosis) {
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
  std::string last_reason_;
  std::set<std::string> told_;
};

/// Nothing if the failure may pass.
Task<std::optional<Json>> look(kube::Client& client, ObjectRef ref, Narrator& narrator) {
  std::string failure;
  try {
    co_return co_await fetch(client, std::move(ref));
  } catch (const net::NetworkError& error) {
    failure = error.what();
  } catch (const kube::ApiError& error) {
    if (error.code() < 500 && error.code() != 429) throw;
    failure = error.what();
  }
  narrator.tell(
      {inspect::Diagnosis::Outlook::kWaiting, "NoAnswer", "Kubernetes does not answer: " + failure});
  co_return std::nullopt;
}

}  // namespace

Task<Json> wait_until(kube::Client& client, ObjectRef ref, std::function<bool(JsonView)> is_reached,
                      const os::Console& console) {
  Narrator narrator(console);
  for (int looks = 1;; ++looks) {
    std::optional<Json> object = co_await look(client, ref, narrator);
    if (object && is_reached(*object)) co_return std::move(*object);
    if (object && looks % kLooksPerDiagnosis == 0) {
      const inspect::Evidence evidence = co_await gather_evidence(client, std::move(*object));
      const inspect::Diagnosis diagnosis = inspect::diagnose(evidence);
      if (diagnosis.reason == "InvalidSpec")
        throw Error("the operator refuses {} {}: {}", ref.kind, ref.name, diagnosis.cause);
      if (diagnosis.outlook != inspect::Diagnosis::Outlook::kWell) narrator.tell(diagnosis);
    }
    co_await os::sleep_for(std::clamp(narrator.elapsed() / 200, kShortestPause, kLongestPause));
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
