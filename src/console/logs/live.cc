#include "base/encoding.h"
#include "console/logs/shelf.h"
#include "inspect/evidence.h"
#include "kube/pod_streams.h"
#include "model/kinds.h"
#include "remote/head.h"
#include "remote/objects.h"
#include "render/pod/pod.h"

namespace helio::console {
namespace {

constexpr size_t kMostKeptLogs = 4;
constexpr const char* kJobOutputId = "job/output";
/// Such a log is fetched whole each time that it is looked at.
constexpr size_t kMaxLiveLogBytes = size_t{16} << 20U;

/// A text in memory, laid out like a stored log.
class TextSource final : public store::Source {
 public:
  explicit TextSource(std::shared_ptr<const std::string> text) : text_(std::move(text)) {
    constexpr size_t kPieceBytes = size_t{256} << 10U;
    for (size_t start = 0; start < text_->size(); start += kPieceBytes)
      segments.push_back({start, std::min(start + kPieceBytes, text_->size())});
  }

  Task<std::optional<std::string>> get(std::string key, uint64_t /*offset*/, size_t /*most*/) override {
    for (const history::Segment& segment : segments) {
      if (key.ends_with(segment.name()))
        co_return history::compress(std::string_view(*text_).substr(segment.start, segment.length()));
    }
    co_return std::nullopt;
  }

  Task<std::vector<store::Entry>> list(std::string /*folder*/) override {
    co_return std::vector<store::Entry>();
  }

  history::Segments segments;

 private:
  std::shared_ptr<const std::string> text_;
};

class LiveLogs final : public Shelf {
 public:
  LiveLogs(Call& call, Json object) : call_(call), object_(std::move(object)), ref_(ObjectRef::of(object_)) {}

  Task<std::vector<LogEntry>> list() override {
    std::vector<LogEntry> entries;
    const std::vector<Json> pods = co_await started_pods();
    const bool may_forward = co_await call_.viewer->may_all(rights_to_forward(), ref_.ns);
    for (const JsonView pod : pods) {
      if (may_forward && inspect::is_head(pod) && JsonView(object_)["status"]["jobStatus"].exists())
        entries.insert(entries.begin(), {kJobOutputId, "", "Output of the job", LogEntry::Group::kOutput});
      entries.push_back(
          {ObjectRef::of(pod).name, ObjectRef::of(pod).name, "container", LogEntry::Group::kWorkers});
    }
    co_return entries;
  }

  Task<LogText> open(std::string id) override {
    const std::string key = ref_.uid + "/" + id;
    const std::string own_key = sha256_hex(call_.viewer->token()) + key;
    auto& kept = call_.site.live_logs;
    std::shared_ptr<const std::string> text = kept.get(own_key).value_or(nullptr);
    if (!text) {
      const std::string user = co_await call_.viewer->name();
      const os::Semaphore::Permit permit = co_await call_.site.live_reads.acquire(user);
      Task<std::string> reading = id == kJobOutputId ? read_job_output() : read_container(id);
      text = std::make_shared<const std::string>(co_await std::move(reading));
      if (kept.size() >= kMostKeptLogs) kept.clear();
      kept.put(own_key, text, 2s);
    }
    const auto source = std::make_shared<TextSource>(text);
    // A container that restarts begins another text, which needs another index.
    const std::string folder = fmt::format("live/{}/{}/", key, sha256_hex(*text));
    LogText found{source, {}};
    found.parts.push_back({"", id + ".log", folder, source->segments});
    co_return found;
  }

 private:
  Task<std::vector<Json>> started_pods() {
    std::vector<Json> pods;
    kube::Client& client = call_.viewer->client();
    const std::string cluster = inspect::cluster_name_of(object_);
    if (!cluster.empty()) pods = co_await client.list(remote::ray_pods(ref_.ns, cluster));
    if (ref_.kind == model::kRayJob) {
      const kube::Selection selection = remote::submitter_pods(ref_);
      const std::vector<Json> submitters = co_await client.list(selection);
      pods.insert(pods.begin(), submitters.begin(), submitters.end());
    }
    std::erase_if(pods, [](JsonView pod) { return pod["status"]["phase"].text() == "Pending"; });
    co_return pods;
  }

  Task<std::string> read_job_output() {
    remote::Head head(call_.viewer->client(), ref_);
    const ray::Dashboard reached = co_await head.dashboard(call_.site.setup.environment);
    ray::DashboardClient dashboard = reached.client();
    const std::string id = JsonView(object_)["status"]["jobId"].text();
    std::string why_not_whole;
    try {
      const Json reply = co_await dashboard.get(fmt::format("/api/jobs/{}/logs", url_escape(id)));
      co_return JsonView(reply)["logs"].text();
    } catch (const Error& error) {
      // It may be too long. Any other cause is thrown again below.
      why_not_whole = error.what();
    }
    const std::string tail = co_await dashboard.log_tail(id);
    co_return fmt::format("[helio: only the end is shown ({}); use helio job logs]\n{}\n", why_not_whole,
                          tail);
  }

  Task<std::string> read_container(std::string name) {
    const ObjectRef ref{"v1", "Pod", ref_.ns, remote::checked_name("Pod", std::move(name))};
    const Json pod = co_await remote::fetch(call_.viewer->client(), ref);
    const StringMap options = {{"container", render::ray_container_of(pod)["name"].text()},
                               {"limitBytes", std::to_string(kMaxLiveLogBytes)}};
    std::string text;
    const kube::ByteSink sink = [&](std::string_view piece) { text += piece; };
    co_await kube::read_log(call_.viewer->client(), ref, options, sink);
    if (text.size() >= kMaxLiveLogBytes)
      text += "\n[helio: the rest is too long to show; use kubectl logs]\n";
    co_return text;
  }

  Call& call_;
  Json object_;
  ObjectRef ref_;
};

}  // namespace

std::unique_ptr<Shelf> live_logs(Call& call, Json object) {
  return std::make_unique<LiveLogs>(call, std::move(object));
}

}  // namespace helio::console
