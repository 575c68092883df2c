#include "remote/session.h"

#include "layout/ports.h"

namespace helio::remote {
namespace {

constexpr Duration kLookPeriod = 3s;

int64_t usual_number(Head::Port port) {
  if (port == Head::Port::kDashboard) return layout::kDashboardPort;
  return port == Head::Port::kClient ? layout::kClientPort : layout::kServePort;
}

}  // namespace

uint16_t Session::forward(Head::Port port) {
  const auto usual = static_cast<uint16_t>(usual_number(port));
  const uint16_t taken = relays_.emplace_back(usual, [this, port] { return connect(port); }).port();
  if (taken != usual)
    console_.note(fmt::format("Port {} is in use here, so {} stands in for it", usual, taken));
  return taken;
}

Task<> Session::run() {
  os::TaskGroup tasks;
  for (net::Relay& relay : relays_) tasks.spawn(relay.run());
  co_await tasks.run(watch_head());
}

Task<std::unique_ptr<net::Pipe>> Session::connect(Head::Port port) {
  try {
    co_return co_await head_.connect(port);
  } catch (const ray::NoAccess&) {
    throw;
  } catch (const Error& error) {
    tell(fmt::format("Waiting for the head: {}", error.what()));
  }
  co_return nullptr;
}

Task<> Session::watch_head() {
  // Connect once, so that a missing permission is reported now and not at the first use.
  co_await connect(Head::Port::kDashboard);
  while (true) {
    try {
      const ObjectRef pod = co_await head_.pod();
      tell("Connected to Pod " + pod.name);
    } catch (const ray::NoAccess&) {
      throw;
    } catch (const Error& error) {
      tell(fmt::format("Waiting for the head: {}", error.what()));
    }
    co_await os::sleep_for(kLookPeriod);
  }
}

void Session::tell(const std::string& news) {
  if (std::exchange(last_news_, news) != news) console_.note(news);
}

}  // namespace helio::remote
