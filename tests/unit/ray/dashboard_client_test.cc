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

TEST(DashboardClient, NamesEachFieldThatServeRefusesWithoutItsValue) {
  auto refusing = answering(400, R"(2 validation errors for ServeDeploySchema
applications.0.import_path
  Field required [type=missing, input_value={'token': 'secret'}, input_type=dict]
    For further information visit https://errors.pydantic.dev/2.14/v/missing
target_capacity
  Input should be less than or equal to 100 [type=less_than_equal, input_value=200, input_type=int]
    For further information visit https://errors.pydantic.dev/2.14/v/less_than_equal)");
  EXPECT_EQ(error_of([&] { os::block_on(refusing.deploy("{}")); }),
            "applications.0.import_path: Field required; "
            "target_capacity: Input should be less than or equal to 100");
}

TEST(DashboardClient, GivesTheLastLinesOfALogOfAnyLength) {
  for (size_t shift = 0; shift < 12; ++shift) {
    std::string reply = R"({"logs": ")";
    while (reply.size() < size_t{3} << 20U) reply += R"(\ud83d\ude00\ud83d\ude00\n)";
    reply += std::string(shift, ' ') + R"(\nthe cause\n"})";
    ray::DashboardClient client(
        [&](const net::Request& request) {
          EXPECT_GT(request.max_reply_bytes, size_t{1} << 30U);
          request.consume_reply(reply);
          return reply_with(200, "");
        },
        "", 1s);
    EXPECT_THAT(os::block_on(client.log_tail("j")), ::testing::EndsWith("😀😀\nthe cause"));
  }
}

TEST(DashboardClient, AsksTheDriversNodeForOnlyTheEndOfALog) {
  ray::DashboardClient client(
      [](const net::Request& request) {
        EXPECT_THAT(request.target, ::testing::HasSubstr("lines=100&node_id=n&submission_id=j"));
        request.consume_reply(std::string(size_t{20} << 20U, '.'));
        request.consume_reply("\nthe cause\n");
        return reply_with(200, "");
      },
      "", 1s);
  EXPECT_THAT(os::block_on(client.log_tail("j", "n")), ::testing::EndsWith("\nthe cause"));
}

TEST(DashboardClient, DoesNotTakeTheErrorOfAnOlderRayForALog) {
  ray::DashboardClient client(
      [](const net::Request& request) {
        return reply_with(200, request.target == "/api/jobs/j/logs" ? R"({"logs": "the cause"})"
                                                                    : "[get_logs] Fetch log error: no agent");
      },
      "", 1s);
  EXPECT_EQ(os::block_on(client.log_tail("j", "n")), "the cause");
}

}  // namespace
}  // namespace helio::testing
