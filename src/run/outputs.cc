#include "run/outputs.h"

#include <absl/cleanup/cleanup.h>

#include <limits>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "base/formats/tar_reader.h"
#include "os/event_loop.h"
#include "os/system.h"
#include "ray/helper_jobs.h"

namespace helio::run {
namespace {

using State = Outputs::State;
using Sink = std::function<void(std::string_view)>;

constexpr Duration kCheckPeriod = 100ms;
constexpr Duration kTimeToSearch = 5min;
constexpr Duration kRetryDelay = 2s;
constexpr int kTries = 5;
constexpr uintmax_t kBytesWorthANote = uintmax_t{50} << 20U;
constexpr size_t kMaxFetchErrorBytes = 4096;

/// One search by ray/find_outputs.py, and the download of what it offers.
class Download {
 public:
  Download(ray::Dashboard dashboard, Outputs& outputs, const os::Console& console)
      : dashboard_(std::move(dashboard)),
        client_(dashboard_.client()),
        outputs_(outputs),
        console_(console) {}

  Task<> run(std::string job_id) {
    const std::optional<ray::JobInfo> job = co_await client_.job(job_id);
    if (!job) co_return outputs_.set_lost("the head has restarted");
    if (job->driver_node.empty()) co_return outputs_.set(State::kComplete);
    node_ = job->driver_node;
    const Json nodes = co_await client_.get(
        "/api/v0/nodes?filter_keys=node_id&filter_predicates=%3D&filter_values=" + url_escape(node_));
    if (JsonView(nodes)["data"]["result"]["result"][0]["state"].text() == "DEAD")
      co_return outputs_.set_lost("the node that ran the job is gone");
    const Json offer = co_await search(job_id);
    co_await take(offer);
    record_result(offer);
  }

  Task<> finish() {
    if (!id_.empty()) co_await ray::dismiss(client_, id_);
  }

 private:
  Task<Json> search(std::string job_id) {
    room_ = outputs_.folder.room();
    is_short_of_disk_ = outputs_.folder.is_short_of_disk();
    id_ = "helio-outputs-" + to_hex(os::random_bytes(6));
    co_await ray::offer_outputs(client_, std::move(job_id), id_, room_);
    const std::string mark = fmt::format("\n{} ", id_);
    for (const Instant deadline = os::monotonic_now() + kTimeToSearch; os::monotonic_now() < deadline;) {
      console_.progress("Looking for output files");
      co_await os::sleep_for(kCheckPeriod);
      const std::optional<ray::JobInfo> helper = co_await client_.job(id_);
      if (!helper) throw Error("the head has restarted");
      if (helper->status == "PENDING") continue;
      if (helper->status == "FAILED")
        throw Error(abbreviate(split("the search failed\n" + helper->message, '\n').back(), 300));
      if (helper->driver_node != node_) throw Error("the search ran on another node than the job");
      const Json reply = co_await client_.get("/api/jobs/" + id_ + "/logs");
      const std::string log = JsonView(reply)["logs"].text();
      const size_t start = log.find(mark);
      const size_t end = start == std::string::npos ? start : log.find('\n', start + 1);
      if (end != std::string::npos)
        co_return parse_untrusted_json(log.substr(start + mark.size(), end - start - mark.size()));
      if (helper->has_ended()) throw Error("the search gave no answer");
    }
    throw Error("the search took over {}", format_duration(kTimeToSearch));
  }

  Task<> stream(std::string file, const Sink& sink) {
    const net::Request request{
        .target =
            fmt::format("/api/v0/logs/file?format=text&lines=-1&timeout=86400&node_id={}&filename={}%2F{}",
                        url_escape(node_), id_, file),
        .headers = dashboard_.headers_with_token(),
        .timeout = 24h,
        .max_reply_bytes = std::numeric_limits<size_t>::max()};
    net::ResponseStream reply = co_await dashboard_.http->open(request);
    if (!reply.head().ok()) {
      const net::Response failure = co_await reply.read_all();
      ray::expect_success(failure);
    }
    for (bool more = true; more;) {
      std::string piece;
      more = co_await reply.read_some(piece);
      sink(piece);
    }
  }

  /// Enforces the size limit on this side too, since the cluster may not be trustworthy.
  void write(std::string_view bytes) {
    if (written_ + bytes.size() > room_) throw Error("they have grown beyond {}", format_bytes(room_));
    os::write_all(file_.get(), bytes);
    written_ += bytes.size();
    console_.progress("Downloading the output files: " + format_share(written_, expected_));
  }

  void begin_file(const std::string& name) {
    end_file();
    file_ = outputs_.folder.create(name);
    unfinished_ = outputs_.folder.path() / name;
  }

  void end_file() {
    if (!unfinished_.empty()) outputs_.folder.count_file(written_ - std::exchange(written_before_, written_));
    unfinished_.clear();
  }

  Task<> take(JsonView offer) {
    if (offer["files"].integer().value_or(0) == 0) co_return;
    expected_ = std::min(static_cast<uintmax_t>(offer["bytes"].integer().value_or(0)), room_);
    if (expected_ > kBytesWorthANote) console_.note("Fetching the output files, " + format_bytes(expected_));
    // Remove a half-written file, which could be mistaken for a whole checkpoint.
    const absl::Cleanup remove_unfinished = [this] {
      std::error_code is_absent;
      std::filesystem::remove(unfinished_, is_absent);
    };
    // A second try writes the same files again.
    outputs_.folder.reset_count();
    const JsonView large_sizes = offer["large"];
    Strings large;
    const auto begin_entry = [&](const std::string& name) {
      if (large.size() < large_sizes.items().size()) {
        large.push_back(name);
      } else {
        begin_file(name);
      }
    };
    TarReader archive({.begin_file = begin_entry, .add = [this](std::string_view bytes) { write(bytes); }});
    const Sink unpack = [&](std::string_view bytes) { archive.read(bytes); };
    co_await stream("small.tar", unpack);
    if (!archive.has_ended()) throw Error("the download was cut short");
    for (size_t number = 0; number < large.size(); ++number)
      co_await take_large(number, large[number], large_sizes[number].integer().value_or(0));
    end_file();
  }

  Task<> take_large(size_t number, std::string name, int64_t offered_bytes) {
    begin_file(name);
    std::string end;
    const Sink save = [&](std::string_view bytes) {
      write(bytes);
      end += bytes;
      end.erase(0, end.size() - std::min(end.size(), kMaxFetchErrorBytes));
    };
    co_await stream(std::to_string(number), save);
    const uintmax_t size = written_ - written_before_;
    // An error's text may be longer than the bytes that it replaces. A file of the offered size is taken as
    // whole, since it may be a log that quotes such an error.
    const bool ends_in_error = std::cmp_greater(size, offered_bytes) && contains(end, ray::kLogFetchError);
    if (std::cmp_less(size, offered_bytes) || ends_in_error)
      throw Error("the download of {} was cut short", name);
  }

  void record_result(JsonView offer) {
    const int64_t left = offer["left"].integer().value_or(0);
    outputs_.set(State::kComplete);
    if (offer["is_lost"].is_true()) outputs_.set_lost("Ray has removed the job's folder to free disk space");
    if (left == 0 || outputs_.state == State::kLost) return;
    const auto bytes = static_cast<uintmax_t>(offer["bytes"].integer().value_or(0));
    outputs_.needed_bytes = bytes;
    outputs_.set(
        State::kIncomplete,
        fmt::format(
            "Left {} on the cluster, such as {}: in all they are {}, which is too large for {} {}",
            counted(left, "output file"), abbreviate(offer["largest"].text(), 200), format_bytes(bytes),
            is_short_of_disk_ ? "the free disk space of" : "the --max-outputs of", format_bytes(room_)));
  }

  ray::Dashboard dashboard_;
  ray::DashboardClient client_;
  Outputs& outputs_;
  const os::Console& console_;
  std::string id_;
  std::string node_;
  uintmax_t room_ = 0;
  uintmax_t expected_ = 0;
  bool is_short_of_disk_ = false;

  os::Descriptor file_;
  os::Path unfinished_;
  uintmax_t written_ = 0;
  uintmax_t written_before_ = 0;  ///< What `written_` was when the unfinished file began.
};

}  // namespace

Task<> download_outputs(ray::Dashboard dashboard, std::string job_id, Outputs& outputs,
                        const os::Console& console) {
  for (int tries = 1;; ++tries) {
    Download download(dashboard, outputs, console);
    bool may_pass = false;
    try {
      co_await download.run(job_id);
    } catch (const Error& error) {
      outputs.set_failed(error);
      may_pass = dynamic_cast<const net::NetworkError*>(&error) != nullptr;
    }
    console.progress("");
    co_await download.finish();
    if (!may_pass || tries == kTries) co_return;
    co_await os::sleep_for(kRetryDelay);
  }
}

}  // namespace helio::run
