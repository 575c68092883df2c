#include "run/address/target.h"

namespace helio::run {

Task<bool> AddressTarget::wait_until_ready() {
  constexpr Duration kTimeToAnswer = 10s;
  const ray::Dashboard reached = co_await dashboard();
  try {
    ray::DashboardClient client = reached.client(kTimeToAnswer);
    co_await client.get("/api/version");
  } catch (const net::NetworkError& error) {
    throw Error("no Ray dashboard answers at {}, so nothing was submitted: {}", address.url, error.what());
  } catch (const Error&) {
    // An ingress may answer before Ray does.
    co_return true;
  }
  co_return true;
}

Task<ray::Dashboard> AddressTarget::dashboard() {
  ray::Dashboard reached = ray::Dashboard::at(address.url, address.verify, environment);
  reached.headers = address.headers;
  *reached.token = ray::users_token(environment);
  co_return reached;
}

}  // namespace helio::run
