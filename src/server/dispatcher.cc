#include "server/dispatcher.h"

#include <array>

#include "os/event_loop.h"
#include "os/log.h"
#include "server/convert/messages.h"

namespace helio::server {
namespace {

constexpr size_t kMaxRunningCalls = 256;
constexpr std::array kSecondsBounds = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0};

StringMap labels_of(const Method& method) {
  return {{"grpc_type", "unary"},
          {"grpc_service", method.descriptor().service()->full_name()},
          {"grpc_method", method.descriptor().name()}};
}

Strings fit_for_headers(Strings warnings) {
  constexpr size_t kMaxWarnings = 10;
  constexpr size_t kMaxBytes = 300;
  warnings.resize(std::min(warnings.size(), kMaxWarnings));
  for (std::string& warning : warnings) {
    warning = abbreviate(warning, kMaxBytes);
    std::ranges::replace_if(warning, [](char c) { return c < ' ' || c > '~'; }, '?');
  }
  return warnings;
}

Task<> fail_after(Duration limit) {
  co_await os::sleep_for(limit);
  throw Failure(Code::kDeadlineExceeded, fmt::format("there was no result within {} ms", limit.count()));
}

Task<> run(const Method& method, Call& call, const pb::Message& request, Outcome& outcome) {
  outcome.reply = co_await method.run(call, request);
}

}  // namespace

Task<Outcome> Dispatcher::dispatch(const Method& method, const IncomingCall& arrival) {
  const auto start = std::chrono::steady_clock::now();
  metrics_.add("grpc_server_started_total", labels_of(method), 1);
  Outcome outcome;
  try {
    co_await os::race(perform(method, arrival, outcome), fail_after(std::min(timeout_, arrival.patience)));
  } catch (const std::exception& error) {
    const Failure failure = Failure::from(error);
    outcome.code = failure.code();
    outcome.message = failure.what();
  }
  outcome.warnings = fit_for_headers(std::move(outcome.warnings));
  record(method, outcome, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  co_return outcome;
}

Task<> Dispatcher::perform(const Method& method, const IncomingCall& arrival, Outcome& outcome) {
  // KubeRay's v1 API ignores this header, so a proxy in front may send tokens not meant for Kubernetes.
  const std::string token = callers_.allows_anonymous() ? "" : bearer_token(arrival.authorization);
  Call call{callers_.client_for(token), bearer_token(arrival.ray_authorization)};
  const std::unique_ptr<pb::Message> request = method.new_request();
  if (method.body_field() != nullptr && !token.empty()) co_await authenticate(call.client);
  co_await arrival.read(*request, outcome.warnings);
  metrics_.add("grpc_server_msg_received_total", labels_of(method), 1);
  check_enums(*request, {});
  if (running_ == kMaxRunningCalls)
    throw Failure(Code::kResourceExhausted, fmt::format("{} calls are under way; try again", running_));
  const InFlight running(running_);
  co_await os::race(run(method, call, *request, outcome), arrival.notice_departure());
  std::ranges::move(call.warnings, std::back_inserter(outcome.warnings));
}

void Dispatcher::record(const Method& method, const Outcome& outcome, double seconds) {
  StringMap labels = labels_of(method);
  metrics_.observe("grpc_server_handling_seconds", labels, kSecondsBounds, seconds);
  metrics_.add("grpc_server_msg_sent_total", labels, outcome.code == Code::kOk ? 1 : 0);
  labels["grpc_code"] = name_of(outcome.code);
  metrics_.add("grpc_server_handled_total", labels, 1);
  log::Fields fields = {{"method", labels["grpc_method"]},
                        {"code", labels["grpc_code"]},
                        {"seconds", fmt::format("{:.3f}", seconds)}};
  // Log the message only for server errors. Others quote the request, which may hold secrets.
  const bool is_ours = http_status(outcome.code) >= 500;
  if (is_ours) fields.emplace_back("error", outcome.message);
  log::write(is_ours ? log::Level::kWarning : log::Level::kDebug, "Answered a call", fields);
}

}  // namespace helio::server
