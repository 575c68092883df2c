#include "kube/watch/watcher.h"
#include "kube/wire.h"
#include "support/check.h"
#include "support/mock_server.h"

namespace helio::testing {
namespace {

Json object(const std::string& name, int version, const std::string& uid = "u") {
  return yaml(fmt::format("metadata: {{namespace: ns, name: {}, uid: {}, resourceVersion: '{}'}}", name, uid,
                          version));
}

class Watch : public ::testing::Test {
 protected:
  void list(const std::vector<Json>& objects, int version) {
    store.begin_list();
    for (const Json& one : objects) store.add_listed(one);
    store.end_list(std::to_string(version));
  }

  Strings held() {
    Strings views;
    for (const std::string* view : store.indexed("ns", "all")) views.push_back(*view);
    return views;
  }

  static net::Response page(const std::vector<Json>& items, std::string_view metadata) {
    return {200,
            {},
            to_json_text(
                JsonObject{{"items", JsonArray(items.begin(), items.end())}, {"metadata", yaml(metadata)}})};
  }

  static std::string event(std::string_view type, const Json& object) {
    return to_json_text(JsonObject{{"type", type}, {"object", object}}) + "\n";
  }

  static Json gone() { return yaml("{kind: Status, code: 410, message: too old}"); }

  /// Watches a server that gives these replies in turn, until it is asked once more. Returns the queries.
  Strings watch(const std::vector<net::Response>& replies,
                const kube::WatchOptions& options = {.try_streamed_list = false}) {
    MockServer server([&](const net::Request&, size_t number) {
      return number <= replies.size() ? replies[number - 1] : net::Response{MockServer::kStaySilent};
    });
    kube::Client client(std::make_shared<kube::Credentials>(kube::Access{.server = server.url()}),
                        std::nullopt);
    kube::Watcher watcher(client, {"v1", "Pod"}, store, options);
    server.serve_during(
        os::race(watcher.run(), until([&] { return server.requests().size() > replies.size(); })));
    Strings queries;
    for (const net::Request& request : server.requests()) {
      Strings parameters = split(request.target.substr(std::string_view("/api/v1/pods?").size() - 1), '&');
      std::erase_if(parameters, [](const std::string& one) { return one.starts_with("timeoutSeconds"); });
      queries.push_back(join(parameters, "&"));
    }
    return queries;
  }

  Strings changes;
  kube::Store<std::string> store{
      {.project =
           [](JsonView json) {
             return json["metadata"]["name"].text() + "@" + json["metadata"]["resourceVersion"].text();
           },
       .index_key = [](JsonView) { return "all"; },
       .on_change =
           [this](const std::string&, const std::string* before, const std::string* after) {
             changes.push_back((before != nullptr ? *before : "") + ">" + (after != nullptr ? *after : ""));
           }}};
};

TEST_F(Watch, ARelistReportsWhatVanishedAndWhatWasRecreated) {
  list({object("kept", 1), object("lost", 2), object("remade", 3)}, 3);
  changes.clear();
  store.begin_list();
  store.add_listed(object("kept", 1));
  store.add_listed(object("remade", 8, "other"));
  EXPECT_THAT(changes, IsEmpty());
  store.end_list("9");
  EXPECT_THAT(changes, ElementsAre("lost@2>", "remade@3>", ">remade@8"));
}

TEST_F(Watch, OurOwnWriteCountsAtOnceAndOlderNewsCannotUndoIt) {
  list({object("a", 1)}, 1);
  store.assume(object("a", 10));
  store.assume(object("b", 11));
  store.changed(object("a", 9));
  store.deleted(object("b", 9, "earlier"));
  list({object("a", 9)}, 9);
  EXPECT_THAT(held(), ElementsAre("a@10", "b@11"));
  list({}, 12);
  EXPECT_THAT(held(), IsEmpty());
}

TEST_F(Watch, ALateReplyDoesNotBringBackWhatTheWatchSawGo) {
  list({}, 1);
  store.changed(object("a", 2));
  store.deleted(object("a", 3));
  store.assume(object("a", 2));
  EXPECT_THAT(held(), IsEmpty());
}

TEST_F(Watch, LateEventsDoNotBringBackWhatWeDeleted) {
  list({object("a", 1)}, 1);
  store.assume_gone({"v1", "Pod", "ns", "a", "u"});
  store.changed(object("a", 2));
  EXPECT_THAT(held(), IsEmpty());
  store.changed(object("a", 4, "next"));
  store.assume_gone({"v1", "Pod", "ns", "a", "u"});
  EXPECT_THAT(held(), ElementsAre("a@4"));
}

TEST_F(Watch, LateEventsDoNotBringWhatALiveListShowedToBeGone) {
  list({}, 1);
  store.assume(object("listed", 5));
  store.assume_complete("ns", "all", "6");
  store.assume(object("successor", 7));
  store.changed(object("short-lived", 2));
  store.changed(object("short-lived", 3));
  EXPECT_THAT(held(), ElementsAre("listed@5", "successor@7"));
  store.deleted(object("short-lived", 4));
  store.changed(object("later", 8));
  EXPECT_THAT(changes, ElementsAre(">listed@5", ">successor@7", ">later@8"));
}

TEST_F(Watch, NorDoesARelistThatBeganBeforeTheLiveList) {
  list({}, 1);
  store.assume_complete("ns", "all", "6");
  store.assume(object("successor", 7));
  list({object("short-lived", 2)}, 2);
  store.changed(object("short-lived", 3));
  EXPECT_THAT(held(), ElementsAre("successor@7"));
}

TEST_F(Watch, AListFromARestoredBackupIsBelieved) {
  list({}, 100);
  store.assume(object("a", 101));
  store.assume_complete("ns", "all", "102");
  list({object("b", 5)}, 7);
  EXPECT_THAT(held(), ElementsAre("b@5"));
  store.changed(object("c", 8));
  EXPECT_THAT(held(), ElementsAre("b@5", "c@8"));
}

TEST_F(Watch, PagesThenResumesFromEventsAndBookmarks) {
  EXPECT_THAT(watch({page({object("a", 1)}, "continue: next"),
                     page({object("b", 2)}, "resourceVersion: '5'"),
                     {200,
                      {},
                      event("DELETED", object("a", 6)) +
                          event("BOOKMARK", yaml("metadata: {resourceVersion: '20'}"))}}),
              ElementsAre("?limit=100", "?continue=next&limit=100",
                          "?allowWatchBookmarks=true&resourceVersion=5&watch=true",
                          "?allowWatchBookmarks=true&resourceVersion=20&watch=true"));
  EXPECT_THAT(changes, ElementsAre(">a@1", ">b@2", "a@1>"));
}

TEST_F(Watch, DropsAHalfReadListWhoseSnapshotExpired) {
  const Strings queries = watch({page({object("stale", 1)}, "continue: next"),
                                 {410, {}, to_json_text(gone())},
                                 page({object("a", 2)}, "resourceVersion: '5'")});
  EXPECT_EQ(queries.at(2), "");
  EXPECT_THAT(changes, ElementsAre(">a@2"));
}

TEST_F(Watch, AsksForSmallerPagesWhenOneIsTooLarge) {
  const net::Response huge{200, {}, std::string(net::Request().max_reply_bytes + 1, ' ')};
  const Strings queries =
      watch({huge, page({object("a", 1)}, "continue: next"), page({}, "resourceVersion: '5'")});
  EXPECT_EQ(queries.at(1), "?limit=20");
  EXPECT_EQ(queries.at(2), "?continue=next&limit=20");
  EXPECT_THAT(changes, ElementsAre(">a@1"));
}

TEST_F(Watch, RelistsAfterGoneInsideAStreamFirstAtItsOwnVersion) {
  const Strings queries = watch({page({object("a", 1)}, "resourceVersion: '5'"),
                                 {200, {}, event("ERROR", gone())},
                                 {410, {}, to_json_text(gone())},
                                 page({}, "resourceVersion: '30'")});
  EXPECT_EQ(queries.at(2), "?limit=100&resourceVersion=5&resourceVersionMatch=NotOlderThan");
  EXPECT_EQ(queries.at(3), "?limit=100");
  EXPECT_THAT(changes, ElementsAre(">a@1", "a@1>"));
}

TEST_F(Watch, GivesUpOnASilentConnectionAndResumes) {
  const Strings queries = watch({page({}, "resourceVersion: '5'"), {MockServer::kStaySilent}},
                                {.try_streamed_list = false, .shortest_watch = 100ms, .grace = 0s});
  EXPECT_EQ(queries.at(2), queries.at(1));
}

TEST_F(Watch, ResumesAFrozenWatchLongBeforeItsDeadline) {
  const Strings queries = watch({page({}, "resourceVersion: '5'"), {MockServer::kStaySilent}},
                                {.try_streamed_list = false, .longest_silence = 50ms});
  EXPECT_EQ(queries.at(2), queries.at(1));
}

TEST_F(Watch, AStreamedListCountsOnlyFromItsEndingBookmark) {
  const Json end = yaml("metadata: {resourceVersion: '7', annotations: {k8s.io/initial-events-end: 'true'}}");
  const Strings queries =
      watch({{200,
              {},
              event("ADDED", object("a", 3)) + event("BOOKMARK", end) + event("MODIFIED", object("a", 8))}},
            {});
  EXPECT_THAT(
      queries,
      ElementsAre(
          "?allowWatchBookmarks=true&resourceVersionMatch=NotOlderThan&sendInitialEvents=true&watch=true",
          "?allowWatchBookmarks=true&resourceVersion=8&watch=true"));
  EXPECT_THAT(changes, ElementsAre(">a@3", "a@3>a@8"));
}

TEST_F(Watch, ListsPlainlyWhereAStreamedListStalls) {
  EXPECT_EQ(watch({{MockServer::kStaySilent}}, {.streamed_list_patience = 500ms}).at(1), "?limit=100");
  EXPECT_FALSE(store.has_listed());
}

TEST(Client, RetriesAsToldButOnlyTenTimes) {
  MockServer server(
      [](const net::Request&, size_t) { return net::Response{429, {{"Retry-After", "0"}}, "slow down"}; });
  kube::Client client(std::make_shared<kube::Credentials>(kube::Access{.server = server.url()}),
                      std::nullopt);
  EXPECT_EQ(error_of([&] { server.serve_during(client.create(stored_cluster())); }),
            "the API server answered 429: slow down");
  EXPECT_EQ(server.requests().size(), 11);
}

TEST(Client, SendsAWriteOnceEvenIfItsReplyIsLost) {
  MockServer server([](const net::Request&, size_t) { return net::Response{MockServer::kHangUp}; });
  kube::Client client(std::make_shared<kube::Credentials>(kube::Access{.server = server.url()}),
                      std::nullopt);
  EXPECT_THROW(server.serve_during(client.create(stored_cluster())), net::NetworkError);
  EXPECT_EQ(server.requests().size(), 1);
}

TEST(Replies, StayReadableAroundAnAbsurdlyDeepValue) {
  const Json list = kube::parse_reply(R"({"deep": )" + std::string(9000, '[') + R"("]\"")" +
                                      std::string(9000, ']') + R"(, "next": 1})");
  EXPECT_EQ(list.at("next"), 1);
}

TEST(Replies, LoseOnlyTheirManagedFieldsWhenSkimmed) {
  const std::string note = R"("note":",\"managedFields\":[")";
  const std::string fields = R"("managedFields":[{"k:{\"name\":\"]\\\\\"}":[{}]}])";
  EXPECT_EQ(kube::skim_reply(fmt::format(R"({{"metadata":{{{},{},"name":"a"}}}})", note, fields)),
            parse_json(fmt::format(R"({{"metadata":{{{},"name":"a"}}}})", note)));
  EXPECT_THROW(kube::skim_reply(R"({"a":1,"managedFields":[{)"), Error);
}

}  // namespace
}  // namespace helio::testing
