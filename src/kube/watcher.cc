#include "kube/watcher.h"

#include "kube/wire.h"
#include "os/log.h"
#include "os/system.h"

namespace helio::kube {
namespace {

using Ending = WatchProgress::Ending;
using Step = WatchProgress::Step;

/// Several times what etcd stores of one object.
constexpr size_t kMaxEventBytes = size_t{32} << 20U;

Ending classify(const Error& error) {
  if (const auto* refusal = dynamic_cast<const ApiError*>(&error)) {
    if (refusal->is_version_unavailable()) return Ending::kVersionUnavailable;
    return refusal->code() == 429 ? Ending::kUnreachable : Ending::kRefused;
  }
  const auto* network = dynamic_cast<const net::NetworkError*>(&error);
  const bool timed_out = network != nullptr && network->kind() == net::NetworkError::Kind::kTimedOut;
  return timed_out ? Ending::kTimedOut : Ending::kUnreachable;
}

}  // namespace

Watcher::Watcher(Client& client, Selection selection, Cache& cache, WatchOptions options)
    : client_(client),
      selection_(std::move(selection)),
      cache_(cache),
      options_(options),
      progress_(options.try_streamed_list) {}

Task<> Watcher::run() {
  while (true) {
    progress_.begin(os::monotonic_now());
    const Ending ending = co_await attempt();
    const Duration delay = progress_.end(ending, os::monotonic_now(), os::random_fraction());
    if (delay > 0ms && ending != Ending::kClosed && !(options_.is_optional && kind_is_missing())) {
      log::write(ending == Ending::kVersionUnavailable ? log::Level::kInfo : log::Level::kWarning,
                 "Watch interrupted",
                 {{"kind", selection_.kind}, {"namespace", selection_.ns}, {"error", last_error_}});
    }
    co_await os::sleep_for(delay);
  }
}

Task<Ending> Watcher::attempt() {
  try {
    if (progress_.step() == Step::kList) {
      co_await list();
    } else {
      co_await os::race(watch(), fail_if_list_stalls());
    }
    co_return Ending::kClosed;
  } catch (const Error& error) {
    const auto* refusal = dynamic_cast<const ApiError*>(&error);
    last_refusal_ = refusal != nullptr ? refusal->code() : 0;
    last_error_ = error.what();
    co_return classify(error);
  }
}

Task<> Watcher::list() {
  const ListReceiver receiver{.begin = [this] { cache_.begin_list(); },
                              .add = [this](const Json& object) { cache_.add_listed(object); }};
  const std::string resource_version =
      co_await client_.list_into(selection_, progress_.resource_version(), receiver);
  progress_.listed(resource_version);
  last_error_.clear();
  cache_.end_list(resource_version);
}

Task<> Watcher::watch() {
  const auto length =
      std::chrono::ceil<std::chrono::seconds>(scale(options_.shortest_watch, 1 + os::random_fraction()));
  StringMap parameters = {{"watch", "true"},
                          {"allowWatchBookmarks", "true"},
                          {"resourceVersion", progress_.resource_version()},
                          {"timeoutSeconds", std::to_string(length.count())}};
  if (progress_.step() == Step::kStreamedList) {
    parameters["sendInitialEvents"] = "true";
    parameters["resourceVersionMatch"] = "NotOlderThan";
    cache_.begin_list();
  }
  const net::Request request{.target = selection_target(selection_, parameters),
                             .timeout = length + options_.grace};
  net::ResponseStream stream = co_await client_.stream(request);

  std::string pending;
  for (bool more = true; more;) {
    const size_t searched = pending.size();
    more = co_await stream.read_some(pending);
    heard_at_ = os::monotonic_now();
    size_t start = 0;
    for (size_t end = pending.find('\n', searched); end != std::string::npos;
         end = pending.find('\n', start)) {
      if (end > start) handle(parse_reply(std::string_view(pending).substr(start, end - start)));
      start = end + 1;
    }
    pending.erase(0, start);
    if (pending.size() > kMaxEventBytes)
      throw Error("a watch event is larger than {} MiB", kMaxEventBytes >> 20U);
  }
}

/// A server or a proxy that does not know streamed lists may never send the bookmark that ends one.
Task<> Watcher::fail_if_list_stalls() {
  heard_at_ = os::monotonic_now();
  while (progress_.step() == Step::kStreamedList) {
    const Duration left = heard_at_ + options_.streamed_list_patience - os::monotonic_now();
    if (left <= 0ms) throw net::NetworkError(net::NetworkError::Kind::kTimedOut, "the streamed list stalled");
    co_await os::sleep_for(left);
  }
  co_await os::forever();
}

void Watcher::handle(const Json& event) {
  const std::string type = JsonView(event)["type"].text();
  const JsonView object = JsonView(event)["object"];
  if (type == "ERROR") throw ApiError::from(object, 500);
  const std::string resource_version = object["metadata"]["resourceVersion"].text();

  if (progress_.step() == Step::kStreamedList) {
    if (type == "ADDED") {
      cache_.add_listed(object);
    } else if (type != "BOOKMARK") {
      throw ApiError(400, "the server does not stream lists");
    } else if (object["metadata"]["annotations"]["k8s.io/initial-events-end"].text() == "true") {
      progress_.listed(resource_version);
      last_error_.clear();
      cache_.end_list(resource_version);
    }
    return;
  }
  progress_.saw(resource_version);
  last_error_.clear();
  if (type == "DELETED") {
    cache_.deleted(object);
  } else if (type != "BOOKMARK") {
    cache_.changed(object);
  }
}

}  // namespace helio::kube
