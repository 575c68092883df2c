#pragma once

#include "akash/lease/bids.h"
#include "net/http_client.h"

/// Akash Console's HTTP API, which holds the user's wallet and signs for it.
namespace helio::akash_api {

/// Console has answered with an error.
class Refusal : public Error {
 public:
  Refusal(const std::string& message, int given_status, bool given_means_no_lease)
      : Error(message), status(given_status), means_no_lease(given_means_no_lease) {}

  /// The key, the credit or the project's budget is at fault, so no retry and no other provider will help.
  [[nodiscard]] bool is_about_account() const { return status >= 401 && status <= 403; }

  int status;
  bool means_no_lease;  ///< For a request for a lease: the code says that none was made.
};

/// Whether a write that failed with this error may have happened all the same.
bool may_have_acted(const Error& error);
/// Whether trying again later may help.
bool is_passing(const Error& error);

struct Deployment {
  std::string dseq;
  std::string hash;  ///< The SHA-256 of its manifest, in base64.
  bool is_open = false;
  std::optional<akash::LeaseId> lease;
  bool is_lease_open = false;
  std::string closing_reason;   ///< The provider's, if it gave one.
  std::optional<double> price;  ///< In dollars an hour.
  double paid = 0;              ///< In dollars. It is complete only once the deployment is closed.
  Json status;                  ///< The provider's. Null whenever the provider does not answer.

  static Deployment from(JsonView data);
};

struct Created {
  std::string dseq;
  std::string manifest;
};

struct TimeLimit {
  std::optional<int64_t> hours;
  std::optional<Time> ends_at;  ///< Unset until the lease starts.
};

/// The most hours that a new limit may have, and that one extension may add.
inline constexpr int64_t kMostHoursAtOnce = 48;

/// The key in the environment, or "". Throws Error if it could not be sent.
std::string api_key_in(const StringMap& environment);

/// Calls throw Error. They repeat a request for a few seconds, but only if that is safe.
class Console {
 public:
  /// Reads the address and the key from the environment. A missing key is an error only when it is needed.
  explicit Console(const StringMap& environment);

  /// Identifies this Console among others.
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] bool is_the_public_one() const;
  void require_key() const;
  /// The time by Console's clock, which its limits go by. This machine's may be wrong.
  [[nodiscard]] Time now() const;

  /// Never sent twice, since each request makes a deployment. See `may_have_acted`.
  Task<Created> create(std::string sdl, int64_t hours);
  /// All the account's open deployments, without their `status`.
  Task<std::vector<Deployment>> open_deployments();
  Task<Deployment> deployment(std::string dseq);
  Task<std::vector<akash::Bid>> bids(std::string dseq);
  Task<akash::Provider> provider(std::string provider_address);
  /// Takes a bid, and sends the manifest. If the deployment has a lease, that is kept.
  Task<Deployment> lease(akash::LeaseId bid, std::string manifest);
  Task<TimeLimit> limit(std::string dseq);
  /// `hours` is the new total.
  Task<> set_limit(std::string dseq, int64_t hours);
  Task<> close(std::string dseq);
  /// A token with which only this provider can be asked, for a short time, for "logs" or "events".
  Task<std::string> token_for(std::string provider_address, std::string scope);

 private:
  enum class Repeat : uint8_t { kSafe, kOnlyIfUnsent };

  [[nodiscard]] net::Request request_for(std::string method, std::string target, const Json& body) const;
  Task<Json> get(std::string target);
  Task<Json> send(net::Request request, Repeat repeat);
  /// Throws unless the reply is a success.
  Json body_of(const net::Response& response);

  std::string address_;
  std::string key_;
  net::HttpClient http_;
  Duration skew_{};
};

}  // namespace helio::akash_api
