#include "kube/watch/watcher.h"

#include "kube/watch/decoder.h"
#include "kube/wire.h"
#include "os/log.h"
#include "os/system.h"

namespace helio::kube {
namespace {

using Ending = WatchProgress::Ending;
using Step = WatchProgress::Step;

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
    if (delay > 0ms && ending != Ending::kClosed &&
        !(options_.is_optional && (kind_is_missing() || is_forbidden()))) {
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
      co_await os::race(watch(), until_silent());
    }
    co_return Ending::kClosed;
  } catch (const Error& error) {
    const auto* refusal = dynamic_cast<const ApiError*>(&error);
    last_refusal_ = refusal != nullptr ? refusal->code() : 0;
    last_error_ = error.what();
    co_return classify(error);
  }
}

void Watcher::forget_error() {
  last_error_.clear();
  last_refusal_ = 0;
}

Task<> Watcher::list() {
  const ListReceiver receiver{.begin = [this] { cache_.begin_list(); },
                              .add = [this](const Json& object) { cache_.add_listed(object); }};
  const std::string resource_version =
      co_await client_.list_into(selection_, progress_.resource_version(), receiver);
  progress_.listed(resource_version);
  forget_error();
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
  net::Request request{.target = selection_target(selection_, parameters),
                       .timeout = length + options_.grace};
  request.headers.emplace_back("Accept", accept_for(selection_));
  net::ResponseStream stream = co_await client_.stream(request);
  ++watches_opened_;

  WatchDecoder decoder(cache_, progress_, net::header_value(stream.head().headers, "Content-Type"));
  for (bool more = true; more;) {
    std::string piece;
    more = co_await stream.read_some(piece);
    heard_at_ = os::monotonic_now();
    decoder.take(piece);
    if (decoder.has_advanced()) forget_error();
  }
}

/// Detects a stalled watch. A server or proxy without streamed lists may never send the final bookmark.
Task<> Watcher::until_silent() {
  heard_at_ = os::monotonic_now();
  while (true) {
    const bool is_listing = progress_.step() == Step::kStreamedList;
    const Duration patience = is_listing ? options_.streamed_list_patience : options_.longest_silence;
    const Duration left = heard_at_ + patience - os::monotonic_now();
    if (left <= 0ms && is_listing)
      throw net::NetworkError(net::NetworkError::Kind::kTimedOut, "the streamed list stalled");
    if (left <= 0ms) co_return;
    co_await os::sleep_for(left);
  }
}

}  // namespace helio::kube
