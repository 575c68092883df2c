#include "os/event_loop.h"
#include "os/files.h"
#include "ray/dashboard.h"
#include "ray/gcs_client.h"
#include "ray/usage.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Task<net::Response> reply_with(std::string body) {
  co_return net::Response{.status = 200, .body = std::move(body)};
}

ray::Usage usage_given(std::string_view jobs, std::string_view page = "{}") {
  Json actors = JsonObject{{"result", true}};
  value_at(actors, {"data", "result"}) =
      with(yaml("{result: [], total: 9, num_after_truncation: 9, num_filtered: 0}"), page);
  ray::DashboardClient dashboard(
      [&](const net::Request& request) {
        if (request.target != "/api/jobs/") return reply_with(to_json_text(actors));
        request.consume_reply(to_json_text(yaml(jobs)));
        return reply_with("");
      },
      "", 1s);
  return os::block_on(ray::find_usage(dashboard));
}

TEST(Usage, IsAnyJobDriverOrActorButRaysOwnBookkeepers) {
  EXPECT_EQ(usage_given("[{status: PENDING, submission_id: j}]").user, "Job j is running");
  EXPECT_EQ(usage_given("[{status: RUNNING, job_id: '01'}]").user, "Driver 01 is running");
  EXPECT_EQ(usage_given("[]", "{num_filtered: 1, result: [{class_name: Counter}]}").user,
            "Actor Counter is running");
  const ray::Usage idle = usage_given("[{status: FAILED, end_time: 7}, {status: SUCCEEDED, end_time: 5}]",
                                      "{num_filtered: 1, result: [{ray_namespace: _dataset_stats_actor}]}");
  EXPECT_EQ(idle.user, "");
  EXPECT_EQ(idle.last_job_end, Time(7ms));
}

TEST(Usage, IsUnknownUnlessBothListsAreWhole) {
  EXPECT_THROW(usage_given("{error: busy}"), Error);
  for (const char* page : {"{result: null}", "{num_after_truncation: 8}", "{num_filtered: 1}",
                           "{partial_failure_warning: lost}"}) {
    EXPECT_THROW(usage_given("[]", page), Error) << page;
  }
}

TEST(Nodes, AreReadPastUnknownFieldsAndRefusedWhenCutShort) {
  const std::string reply = "\x0a\x10\x08\x05\x1a\x0c\x0a\x01I\x12\x03pod\x38\x07\x40\x03";
  const ray::Node node = ray::read_nodes(reply).at(0);
  EXPECT_EQ(node.id + " " + node.instance, "I pod");
  EXPECT_EQ(node.state, ray::Node::State::kIdle);
  EXPECT_THROW(ray::read_nodes(reply.substr(0, 9)), Error);
}

TEST(UsersToken, IsFoundAsRaysClientFindsIt) {
  const os::TemporaryFolder home;
  create_directory(home.path() / ".ray");
  os::write_private_file(home.path() / ".ray" / "auth_token", "from-file\n");
  StringMap environment = {{"HOME", home.path()}};
  EXPECT_EQ(ray::users_token(environment), "from-file");
  environment["RAY_AUTH_TOKEN"] = "from-variable";
  EXPECT_EQ(ray::users_token(environment), "from-variable");
  environment["RAY_AUTH_MODE"] = "disabled";
  EXPECT_EQ(ray::users_token(environment), "");
}

}  // namespace
}  // namespace helio::testing
