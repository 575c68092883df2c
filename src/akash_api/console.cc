#include "akash_api/console.h"

#include <algorithm>

#include "akash/lease/money.h"
#include "base/backoff.h"
#include "base/encoding.h"
#include "net/proxy_rules.h"
#include "os/event_loop.h"

namespace helio::akash_api {
namespace {

constexpr const char* kPublicConsole = "https://console-api.akash.network";
constexpr Duration kTimeToRead = 30s;
/// A write waits for a block, and a lease for up to three tries at sending the manifest.
constexpr Duration kTimeToWrite = 2min;
constexpr int kTries = 5;
constexpr int kTriesWhenLimited = 10;
constexpr int kTooManyRequests = 429;

std::string address_in(const StringMap& environment) {
  const std::string given(trim(lookup(environment, "AKASH_API_URL")));
  if (given.empty()) return kPublicConsole;
  return given.substr(0, given.find_last_not_of('/') + 1);
}

net::Endpoint endpoint_at(const std::string& address, const StringMap& environment) try {
  const net::Url url = net::Url::parse(address, "https");
  const bool is_loopback = is_one_of(url.host, {"localhost", "127.0.0.1", "::1"});
  if (url.scheme != "https" && (url.scheme != "http" || !is_loopback))
    throw Error("it must start with https://, or the API key would travel unencrypted");
  if (!url.user.empty() || !url.password.empty()) throw Error("it must not hold credentials");
  return {.url = url, .proxy = net::proxy_from_environment(url, environment)};
} catch (const Error& error) {
  throw Error("AKASH_API_URL: {}", error.what());
}

Json wrapped(JsonObject data) { return JsonObject{{"data", std::move(data)}}; }

std::string advice_for(int status) {
  if (status == 401) return "; check AKASH_API_KEY";
  return status == 402 ? "; add credit in Akash Console" : "";
}

}  // namespace

bool may_have_acted(const Error& error) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&error))
    return refusal->status >= 500 || refusal->status == 408;
  const auto* lost = dynamic_cast<const net::NetworkError*>(&error);
  return lost == nullptr || lost->kind() != net::NetworkError::Kind::kNotSent;
}

bool is_passing(const Error& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  return refusal == nullptr || may_have_acted(error) || refusal->status == kTooManyRequests;
}

Deployment Deployment::from(JsonView data) {
  Deployment deployment;
  deployment.dseq = data["deployment"]["id"]["dseq"].text();
  deployment.hash = data["deployment"]["hash"].text();
  if (deployment.dseq.empty()) throw Error("Akash Console's answer describes no deployment");
  deployment.is_open = data["deployment"]["state"].text() != "closed";
  const JsonView active = data["leases"].item_with("state", "active");
  if (const JsonView lease = active.exists() ? active : data["leases"][0]; lease.exists()) {
    deployment.lease = akash::LeaseId::from(lease["id"]);
    deployment.is_lease_open =
        deployment.is_open && !is_one_of(lease["state"].text(), {"closed", "insufficient_funds"});
    deployment.closing_reason =
        lease["state"].text() == "insufficient_funds" ? "insufficient_funds" : lease["reason"].text();
    deployment.price = akash::hourly_price(lease["price"]);
    deployment.status = lease["status"].json();
  }
  const JsonView paid =
      data["escrow_account"]["state"]["transferred"].item_with("denom", akash::kDollarDenomination);
  deployment.paid = parse_real(paid["amount"].text()).value_or(0) / akash::kUnitsInADollar;
  return deployment;
}

std::string api_key_in(const StringMap& environment) {
  for (const char* name : {"AKASH_API_KEY", "AKT_CONSOLE_API_KEY"}) {
    const std::string key(trim(lookup(environment, name)));
    if (!std::ranges::all_of(key, [](char c) { return c > ' ' && c < '\x7f'; }))
      throw Error("{} must be one word of ASCII, as Akash Console shows it", name);
    if (!key.empty()) return key;
  }
  return "";
}

Console::Console(const StringMap& environment)
    : address_(address_in(environment)),
      key_(api_key_in(environment)),
      http_(endpoint_at(address_, environment)) {}

bool Console::is_the_public_one() const { return address_ == kPublicConsole; }

void Console::require_key() const {
  if (key_.empty())
    throw Refusal("AKASH_API_KEY is not set; make a key in the settings of Akash Console", 401, false);
}

Time Console::now() const { return os::wall_now() + skew_; }

net::Request Console::request_for(std::string method, std::string target, const Json& body) const {
  require_key();
  net::Request request{.method = std::move(method), .target = std::move(target)};
  request.timeout = request.method == "GET" ? kTimeToRead : kTimeToWrite;
  request.headers.emplace_back("x-api-key", key_);
  if (body.is_null()) return request;
  request.headers.emplace_back("Content-Type", "application/json");
  request.body = to_json_text(body);
  return request;
}

Json Console::body_of(const net::Response& response) {
  constexpr size_t kLongestMessage = 1000;
  if (const std::optional<Time> date = parse_http_date(net::header_value(response.headers, "Date")))
    skew_ = *date - os::wall_now();
  Json body = parsed_or_null(parse_json, response.body);
  if (response.ok() && body.is_object()) return body;
  if (response.ok()) throw Error("{} does not answer as Akash Console does", address_);
  const JsonView error = body;
  std::string message = error["message"].text_or("no reason is given");
  if (error["data"].exists()) message += " " + to_json_text(error["data"].json());
  if (!key_.empty()) message = replace_all(message, key_, "***");
  throw Refusal(fmt::format("Akash Console answers {}: {}{}", response.status,
                            abbreviate(message, kLongestMessage), advice_for(response.status)),
                response.status, is_one_of(error["code"].text(), {"provider_unreachable", "bad_request"}));
}

Task<Json> Console::send(net::Request request, Repeat repeat) {
  // A kept connection may have been closed meanwhile, and then nobody could tell whether the request arrived.
  std::optional<net::HttpClient> fresh;
  for (int tries = 1;; ++tries) {
    Duration delay = doubled(250ms, tries - 1, 8s);
    try {
      if (repeat == Repeat::kOnlyIfUnsent) fresh.emplace(http_.endpoint());
      net::HttpClient& http = fresh ? *fresh : http_;
      const net::Response response = co_await http.send(request);
      const int64_t asked = parse_integer(net::header_value(response.headers, "Retry-After")).value_or(0);
      delay = std::max<Duration>(delay, std::clamp<int64_t>(asked, 0, 30) * 1s);
      co_return body_of(response);
    } catch (const Error& error) {
      const auto* refusal = dynamic_cast<const Refusal*>(&error);
      const auto* lost = dynamic_cast<const net::NetworkError*>(&error);
      const bool is_limited = refusal != nullptr && refusal->status == kTooManyRequests;
      const bool has_waited = lost != nullptr && lost->kind() == net::NetworkError::Kind::kTimedOut;
      if (!is_passing(error) || has_waited || tries >= (is_limited ? kTriesWhenLimited : kTries) ||
          (repeat == Repeat::kOnlyIfUnsent && may_have_acted(error)))
        throw;
    }
    co_await os::sleep_for(delay);
  }
}

Task<Json> Console::get(std::string target) {
  const Json reply = co_await send(request_for("GET", std::move(target), nullptr), Repeat::kSafe);
  co_return JsonView(reply)["data"].json();
}

Task<Created> Console::create(std::string sdl, int64_t hours) {
  const Json body = wrapped({{"sdl", sdl}, {"runtimeLimitHours", hours}});
  const Json reply = co_await send(request_for("POST", "/v1/deployments", body), Repeat::kOnlyIfUnsent);
  const JsonView data = JsonView(reply)["data"];
  if (data["signTx"]["code"].integer().value_or(0) != 0)
    throw Refusal("the chain refused the deployment: " + abbreviate(data["signTx"]["rawLog"].text(), 1000),
                  400, false);
  if (!parse_integer(data["dseq"].text())) throw Error("Akash Console's answer names no deployment");
  co_return Created{data["dseq"].text(), data["manifest"].text()};
}

Task<std::vector<Deployment>> Console::open_deployments() {
  constexpr size_t kMostListed = 100'000;
  std::vector<Deployment> all;
  for (bool has_more = true; has_more && all.size() < kMostListed;) {
    const Json page = co_await get(fmt::format("/v1/deployments?skip={}&limit=100", all.size()));
    const JsonArray& listed = JsonView(page)["deployments"].items();
    std::ranges::transform(listed, std::back_inserter(all), Deployment::from);
    has_more = !listed.empty() && JsonView(page)["pagination"]["hasMore"].is_true();
  }
  std::erase_if(all, [](const Deployment& one) { return !one.is_open; });
  co_return all;
}

Task<Deployment> Console::deployment(std::string dseq) {
  const Json data = co_await get("/v1/deployments/" + url_escape(dseq));
  co_return Deployment::from(data);
}

Task<std::vector<akash::Bid>> Console::bids(std::string dseq) {
  const Json data = co_await get("/v1/bids?dseq=" + url_escape(dseq));
  std::vector<akash::Bid> all;
  for (const JsonView item : JsonView(data).items()) {
    all.push_back(akash::Bid::from(item["bid"]));
    if (all.back().id.dseq != dseq) all.pop_back();
  }
  co_return all;
}

Task<akash::Provider> Console::provider(std::string provider_address) {
  // This route is public, so it gets no key.
  const net::Request request{.target = "/v1/providers/" + url_escape(provider_address),
                             .timeout = kTimeToRead};
  const Json reply = co_await send(request, Repeat::kSafe);
  const JsonView data = JsonView(reply)["data"];
  co_return akash::Provider::from(provider_address, data.exists() ? data : JsonView(reply));
}

Task<Deployment> Console::lease(akash::LeaseId bid, std::string manifest) {
  // This is the one request that is not wrapped in `data`.
  const Json body = JsonObject{{"manifest", manifest}, {"leases", JsonArray(1, bid.to_json())}};
  const Json reply = co_await send(request_for("POST", "/v1/leases", body), Repeat::kOnlyIfUnsent);
  co_return Deployment::from(JsonView(reply)["data"]);
}

Task<TimeLimit> Console::limit(std::string dseq) {
  const Json data = co_await get("/v2/deployment-settings/" + url_escape(dseq));
  co_return TimeLimit{JsonView(data)["runtimeLimitHours"].integer(),
                      parse_time(JsonView(data)["runtimeEndsAt"].text())};
}

Task<> Console::set_limit(std::string dseq, int64_t hours) {
  const Json body = wrapped({{"runtimeLimitHours", hours}});
  co_await send(request_for("PATCH", "/v2/deployment-settings/" + url_escape(dseq), body), Repeat::kSafe);
}

Task<> Console::close(std::string dseq) {
  co_await send(request_for("DELETE", "/v1/deployments/" + url_escape(dseq), nullptr), Repeat::kSafe);
}

Task<std::string> Console::token_for(std::string provider_address, std::string scope) {
  constexpr int64_t kSeconds = 120;
  const JsonObject permission{
      {"provider", provider_address}, {"access", "scoped"}, {"scope", JsonArray(1, Json(scope))}};
  const JsonObject leases{{"access", "granular"}, {"permissions", JsonArray(1, permission)}};
  const Json body = wrapped({{"ttl", kSeconds}, {"leases", leases}});
  const Json reply = co_await send(request_for("POST", "/v1/create-jwt-token", body), Repeat::kSafe);
  co_return printable(JsonView(reply)["data"]["token"].text());
}

}  // namespace helio::akash_api
