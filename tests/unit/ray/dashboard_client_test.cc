#include "ray/dashboard_client.h"

#include "os/event_loop.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Task<net::Response> reply_with(int status, std::string body) {
  co_return net::Response{.status = status, .body = std::move(body)};
}

ray::DashboardClient answering(int status, const std::string& body) {
  return {[=](const net::Request& /*request*/) { return reply_with(status, body); }, "", 1s};
}

TEST(DashboardClient, QuotesNoCredentialsEvenFromALineThatItCuts) {
  const std::string said = "cannot get https://me:" + std::string(600, 's') + "@code.example/a.zip";
  const std::string quoted = "cannot get https://***@code.example/a.zip";

  auto healthy =
      answering(200, to_json_text(JsonObject{{"status", "FAILED"}, {"message", said}, {"logs", said}}));
  EXPECT_EQ(must(os::block_on(healthy.job("j"))).message, quoted);
  EXPECT_EQ(os::block_on(healthy.log_tail("j")), quoted);

  auto refusing = answering(400, said);
  EXPECT_EQ(error_of([&] { os::block_on(refusing.submit(JsonObject())); }), quoted);
  EXPECT_EQ(error_of([&] { os::block_on(refusing.deploy("{}")); }), quoted);

  auto failing = answering(500, said);
  EXPECT_EQ(error_of([&] { os::block_on(failing.serve_details()); }),
            "Ray's dashboard answered 500: " + quoted);
}

}  // namespace
}  // namespace helio::testing
