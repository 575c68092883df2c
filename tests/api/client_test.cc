#include "api/real_server.h"
#include "kube/events.h"
#include "kube/leader_election.h"
#include "kube/watch/watcher.h"
#include "os/log.h"
#include "support/mock_server.h"

namespace helio::testing {
namespace {

using os::block_on;

kube::Client client_for(const kube::Access& access) {
  return {std::make_shared<kube::Credentials>(access), std::nullopt};
}

int status_of_a_request(kube::Client& client) {
  return block_on(client.send({.target = "/api/v1/namespaces"})).status;
}

TEST(RealClient, ListsMoreThanOnePage) {
  RealServer server;
  for (int i = 0; i < 520; ++i) block_on(server.client.create(server.config_map(fmt::format("m{}", i))));
  EXPECT_GE(block_on(server.client.list({"v1", "ConfigMap", server.ns})).size(), 520);
}

TEST(RealClient, WillNotDeleteByNameAlone) {
  RealServer server;
  ObjectRef ref = ObjectRef::of(block_on(server.client.create(server.config_map("kept"))));
  ref.uid.clear();
  EXPECT_THAT(error_of([&] { block_on(server.client.remove(ref, "")); }), HasSubstr("by name alone"));
  EXPECT_NE(block_on(server.client.get(ref)), std::nullopt);
}

TEST(RealClient, VerifiesTheServersAuthorityAndName) {
  kube::Access untrusted = RealServer::access();
  untrusted.authorities = {};
  kube::Client wary = client_for(untrusted);
  EXPECT_THAT(error_of([&] { status_of_a_request(wary); }), HasSubstr("is not trusted"));

  untrusted.insecure = true;
  kube::Client careless = client_for(untrusted);
  EXPECT_EQ(status_of_a_request(careless), 200);

  kube::Access renamed = RealServer::access();
  renamed.server_name = "someone-else";
  kube::Client misdirected = client_for(renamed);
  EXPECT_THAT(error_of([&] { status_of_a_request(misdirected); }), HasSubstr("hostname mismatch"));
}

TEST(RealClient, RereadsARotatedTokenWhenTheOldOneIsRefused) {
  const os::TemporaryFolder folder;
  kube::Access access = RealServer::access();
  const std::string good = std::exchange(access.token, "");
  access.token_file = folder.path() / "token";
  os::write_private_file(access.token_file, "expired");
  kube::Client client = client_for(access);
  EXPECT_EQ(status_of_a_request(client), 401);

  os::write_private_file(access.token_file, good + "\n");
  EXPECT_EQ(status_of_a_request(client), 200);
}

class RealWatch : public ::testing::TestWithParam<bool> {
 protected:
  RealServer server;
  Strings changes;
  kube::Store<std::string> store{
      {.project = [](JsonView map) { return map["metadata"]["name"].text() + "=" + map["data"]["v"].text(); },
       .index_key = nullptr,
       .on_change =
           [this](const std::string&, const std::string* before, const std::string* after) {
             changes.push_back(after != nullptr ? *after : "gone " + *before);
           }}};

  Task<> until_changes(size_t count) {
    return until([this, count] { return changes.size() >= count; });
  }

  static Task<> until_resumed(const kube::Watcher* watcher) {
    return until(
        [watcher, before = watcher->watches_opened()] { return watcher->watches_opened() > before; });
  }

  Task<> change_things(const kube::Watcher* watcher, Json first, Json second) {
    co_await until_changes(1);
    const Json created = co_await server.client.create(second);
    co_await until_changes(2);
    co_await until_resumed(watcher);
    co_await server.client.patch(ObjectRef::of(created), yaml("data: {v: new}"));
    co_await server.client.remove(ObjectRef::of(first), "");
    co_await until_changes(4);
  }
};

TEST_P(RealWatch, ListsThenFollowsChangesAcrossReconnects) {
  const auto watched = [&](const std::string& name) {
    return with(server.config_map(name), "metadata: {labels: {watched: x}}");
  };
  const Json first = block_on(server.client.create(watched("first")));
  block_on(server.client.create(server.config_map("unlabelled")));
  kube::Watcher watcher(server.client, {"v1", "ConfigMap", server.ns, "watched"}, store,
                        {.try_streamed_list = GetParam(), .shortest_watch = 1s});
  block_on(os::race(watcher.run(), change_things(&watcher, first, watched("second"))));
  EXPECT_THAT(changes, ElementsAre("first=", "second=", "second=new", "gone first="));
}

INSTANTIATE_TEST_SUITE_P(StreamedOrNot, RealWatch, ::testing::Bool());

TEST(RealElection, ACandidateWaitsForAReleaseAndALeaderNoticesItsLoss) {
  RealServer server;
  const kube::LeaseTimings timings{.lease = 600s, .renew_deadline = 2s, .retry = 50ms};
  kube::LeaderElection first(server.client, {server.ns, "lease", "first", timings});
  int requests = 0;
  kube::Client counted(std::make_shared<kube::Credentials>(RealServer::access()), std::nullopt,
                       [&](const kube::RequestRecord&) { ++requests; });
  kube::LeaderElection second(counted, {server.ns, "lease", "second", timings});
  const ObjectRef lease{"coordination.k8s.io/v1", "Lease", server.ns, "lease"};
  const auto holder = [&] {
    return must(block_on(server.client.get(lease))).at_pointer("/spec/holderIdentity");
  };

  block_on(first.acquire());
  block_on(os::race(second.acquire(), until([&] { return requests >= 5; })));
  EXPECT_EQ(holder(), "first");

  block_on(first.release());
  block_on(second.acquire());
  EXPECT_EQ(holder(), "second");
  EXPECT_THAT(error_of([&] { block_on(first.keep()); }), HasSubstr("lost the lease"));
  EXPECT_EQ(holder(), "second");
}

TEST(RealEvents, RepeatsBecomeOneEventWithASeries) {
  RealServer server;
  const Json subject = block_on(server.client.create(server.config_map("subject")));
  kube::EventRecorder recorder(server.client, "instance");
  for (int i = 0; i < 5; ++i) {
    recorder.record({.regarding = ObjectRef::of(subject),
                     .reporter = "test-controller",
                     .reason = "Poked",
                     .note = std::string(5000, 'x')});
  }
  block_on(os::race(recorder.run(), recorder.drained()));

  const std::vector<Json> events = block_on(server.client.list({"events.k8s.io/v1", "Event", server.ns}));
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].at("reason"), "Poked");
  EXPECT_EQ(events[0].at_pointer("/series/count"), 2);
}

TEST(RealEvents, AWarningDoesNotWaitForABusyOperator) {
  RealServer server;
  const ObjectRef subject = ObjectRef::of(block_on(server.client.create(server.config_map("subject"))));
  int looks = 0;
  std::optional<kube::EventRecorder> recorder;
  const auto occurrence = [&](bool is_warning) {
    return kube::Occurrence{subject, 0, "test-controller", is_warning, "Poked", "x"};
  };
  recorder.emplace(server.client, "instance", [&] {
    if (++looks == 3) recorder->record(occurrence(true));
    return true;
  });
  recorder->record(occurrence(false));
  block_on(os::race(recorder->run(), recorder->drained()));

  EXPECT_EQ(looks, 4);
  EXPECT_EQ(block_on(server.client.list({"events.k8s.io/v1", "Event", server.ns})).size(), 2);
}

TEST(RealEvents, ARepeatJoinsAnEventThatIsStillWaiting) {
  RealServer server;
  const Json subject = block_on(server.client.create(server.config_map("subject")));
  int writes = 0;
  kube::Client counting(std::make_shared<kube::Credentials>(RealServer::access()), std::nullopt,
                        [&writes](const kube::RequestRecord&) { ++writes; });
  kube::EventRecorder recorder(counting, "instance");
  for (const char* reason : {"First", "Poked", "Poked"})
    recorder.record(
        {.regarding = ObjectRef::of(subject), .reporter = "test-controller", .reason = reason, .note = "x"});
  block_on(os::race(recorder.run(), recorder.drained()));

  EXPECT_EQ(writes, 2);
  const std::vector<Json> events = block_on(server.client.list({"events.k8s.io/v1", "Event", server.ns}));
  EXPECT_EQ(std::ranges::count_if(events, [](JsonView one) { return one["series"]["count"].integer() == 2; }),
            1);
}

TEST(RealEvents, OneThatIsRefusedIsLoggedUnlessItsNamespaceIsGoingOrGone) {
  RealServer server;
  const auto log_of_recording = [&](const std::string& ns, const std::string& reporter) {
    kube::EventRecorder recorder(server.client, "instance");
    recorder.record({.regarding = {"v1", "ConfigMap", ns, "subject", "uid"},
                     .reporter = reporter,
                     .reason = "Poked",
                     .note = "x"});
    ::testing::internal::CaptureStdout();
    block_on(os::race(recorder.run(), recorder.drained()));
    return ::testing::internal::GetCapturedStdout();
  };
  log::configure({});
  EXPECT_THAT(log_of_recording(server.ns, "not a name"), HasSubstr("Dropped an event"));
  EXPECT_EQ(log_of_recording(server.ns + "-absent", "test-controller"), "");

  const Json ns = must(block_on(server.client.get({"v1", "Namespace", "", server.ns})));
  block_on(server.client.remove(ObjectRef::of(ns), ""));
  // The server's admission learns of the deletion through a cache.
  const auto is_refused = [&](int number) {
    try {
      block_on(server.client.create(server.config_map(fmt::format("m{}", number))));
      return false;
    } catch (const kube::ApiError&) {
      return true;
    }
  };
  for (int number = 0; !is_refused(number); ++number) ASSERT_LT(number, 10'000);
  EXPECT_EQ(log_of_recording(server.ns, "test-controller"), "");
}

}  // namespace
}  // namespace helio::testing
