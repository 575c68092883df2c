#include "history/conclusion.h"
#include "history/index/selector.h"
#include "history/outputs.h"
#include "unit/history/fixture.h"

namespace helio::testing {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;

history::Record add_run(TestHistory& history, const std::string& name, Duration age, size_t bytes = 0,
                        const std::string& scope = "a.1") {
  const auto run = history.open(name, scope);
  run->record.created_at -= age;
  os::block_on(history.store.put(run->record.folder() + "outputs/1-x", std::string(bytes, 'x')));
  os::block_on(run->close(os::wall_now() - age));
  return run->record;
}

TEST(Record, ANegativeSizeIsNoneRatherThanOneThatFillsTheStore) {
  const auto record = history::Record::from(yaml("{bytes: -5, logBytes: -1, code: [{bytes: -1}]}"));
  EXPECT_EQ(record.bytes, 0);
  EXPECT_EQ(record.log_bytes, 0);
  EXPECT_EQ(record.code.at(0).bytes, 0);
}

TEST(Archive, ListsNewestFirstByEachFilterAndTakesUsersTextAsText) {
  TestHistory history;
  for (const auto& [name, team, age] :
       {std::tuple("old", "a", 72h), std::tuple("new", "ab", 1h), std::tuple("bare", "", 2h)}) {
    history::Record run = add_run(history, name, age);
    if (*team != 0) run.labels["team"] = team;
    if (run.name == "old") run.outcome = history::Outcome::kFailed;
    os::block_on(history.archive.save(run));
  }
  EXPECT_THAT(history.names(), ElementsAre("new", "bare", "old"));
  EXPECT_THAT(history.names({.since = os::wall_now() - 24h}), ElementsAre("new", "bare"));
  EXPECT_THAT(history.names({.only_failed = true}), ElementsAre("old"));
  EXPECT_THAT(history.names({.name = history::run_id({"a.1", "bare"})}), ElementsAre("bare"));
  EXPECT_THAT(history.names({.name = "x' OR 1=1 --"}), IsEmpty());
  EXPECT_THAT(history.names({.selector = "team=a"}), ElementsAre("old"));
  EXPECT_THAT(history.names({.selector = "team != a"}), ElementsAre("new", "bare"));
  EXPECT_THAT(history.names({.selector = "team in (a, ab),team notin (a)"}), ElementsAre("new"));
  EXPECT_THAT(history.names({.selector = "!team"}), ElementsAre("bare"));
  for (const char* selector : {"a=b'", "=b", "a in b", "a in (b", "a b", "!"})
    EXPECT_THAT(error_of([&] { history::parse_selector(selector); }), HasSubstr("is not a label selector"))
        << selector;
}

TEST(Archive, TheIndexIsRebuiltFromTheStore) {
  TestHistory history;
  for (int number = 0; number < 40; ++number)
    add_run(history, std::to_string(number), number * 1min, 0, number % 2 == 0 ? "a.1" : "b.1");
  history::Archive rebuilt(history.store, history.folder.path() / "other.sqlite", {});
  EXPECT_TRUE(rebuilt.is_partial());
  os::block_on(rebuilt.sync_index());
  const auto all = [](history::Archive& archive) {
    JsonArray summaries;
    for (const history::Record& run : os::block_on(archive.find({.limit = 100})))
      summaries.push_back(run.to_summary());
    return Json(summaries);
  };
  EXPECT_EQ(all(rebuilt), all(history.archive));
  EXPECT_EQ(rebuilt.index().count(), 40);
}

TEST(Archive, RetentionTakesOldRunsAndThenFromTheNamespaceThatHasMost) {
  TestHistory history({.max_age = 48h, .max_bytes = 10 * kMebibyte});
  add_run(history, "expired", 49h, 0, "quiet.1");
  add_run(history, "oldest", 47h, kMebibyte, "quiet.1");
  history.open("going", "noisy.1");
  for (int number = 1; number <= 12; ++number)
    add_run(history, fmt::format("noisy{}", number), number * 1h, kMebibyte, "noisy.1");
  os::block_on(history.archive.enforce_limits());
  EXPECT_THAT(history.names(), ElementsAre("going", "noisy1", "noisy2", "noisy3", "noisy4", "noisy5",
                                           "noisy6", "noisy7", "noisy8", "oldest"));
  EXPECT_EQ(os::block_on(history.store.subfolders("v1/noisy.1/runs/")).size(), 9);
  EXPECT_TRUE(os::block_on(
      history.archive.is_unwanted("noisy.1", history::run_id({"noisy.1", "noisy9"}), os::wall_now() - 9h)));
}

TEST(Archive, WhatAClusterHeldOutlastsItsLogsAndItsJob) {
  TestHistory history({.max_age = 48h, .max_bytes = 2 * kMebibyte});
  const auto add_job = [&](const std::string& name, Duration age, uint64_t bytes) {
    history::Record cluster = history.open(name + "-cluster", "a.1")->record;
    cluster.is_part = true;
    cluster.ended_at = os::wall_now() - 1h;
    cluster.bytes = bytes;
    cluster.held.push_back({os::wall_now() - 2h, os::wall_now() - 1h, "", name, {{"cpu", 3600}}});
    history::Record job = history.open(name, "a.1")->record;
    job.ended_at = os::wall_now() - age;
    job.clusters = {cluster.id};
    for (const history::Record& run : {cluster, job}) os::block_on(history.archive.save(run));
  };
  add_job("large", 2h, 3 * kMebibyte);
  add_job("expired", 49h, 0);
  os::block_on(history.archive.enforce_limits());
  EXPECT_THAT(history.names(), ElementsAre());
  Strings workloads;
  for (const history::Record& run : os::block_on(history.archive.find({.limit = 10, .with_parts = true})))
    workloads.push_back(run.held.at(0).workload);
  EXPECT_THAT(workloads, ::testing::UnorderedElementsAre("large", "expired"));
}

TEST(Archive, RunsThatAreStillGoingGetASmallerCapAndEvictNobody) {
  TestHistory history({.max_bytes = 10 * kMebibyte});
  add_run(history, "other", 1h, 1000, "quiet.1");
  history::Record going = history.open("going", "noisy.1")->record;
  going.bytes = 11 * kMebibyte;
  os::block_on(history.archive.save(going));
  os::block_on(history.archive.enforce_limits());
  EXPECT_THAT(history.names(), ElementsAre("going", "other"));
  EXPECT_EQ(history.archive.run_cap("noisy.1"), kMebibyte / 2);
  EXPECT_EQ(history.archive.run_cap("quiet.1"), kMebibyte);
  EXPECT_THAT(error_of([&] { os::block_on(history.archive.remove(going)); }), HasSubstr("still going"));
  going.bytes = 9 * kMebibyte;
  os::block_on(history.archive.save(going));
  os::block_on(history.archive.enforce_limits());
  EXPECT_EQ(history.archive.run_cap("noisy.1"), kMebibyte);
}

TEST(Archive, SmallFilesCountForTheInodesThatTheyTake) {
  TestHistory history;
  const auto run = history.open("j");
  for (int number = 0; number < 32; ++number)
    os::block_on(run->put_log({"node", std::to_string(number)}, "x"));
  os::block_on(run->close(os::wall_now()));
  EXPECT_GE(run->record.bytes, kMebibyte);
}

TEST(Archive, AnIndexThatIsDamagedWhileInUseStopsNoRunAndIsRebuilt) {
  TestHistory history;
  const auto run = history.open("during");
  add_run(history, "before", 1h);
  os::write_all(os::create_file(history.folder.path() / "index.sqlite").get(), std::string(100'000, 'x'));
  os::block_on(run->close(os::wall_now()));
  os::block_on(history.archive.mend_index());
  EXPECT_THAT(history.names(), ElementsAre("during", "before"));
  EXPECT_THAT(history.archive.index().unended(), IsEmpty());
}

TEST(Conclusion, ADriverThatWasNotSubmittedIsNeverSaidToHaveSucceeded) {
  TestHistory history;
  const auto run = history.open("01000000");
  const Json in_ray = yaml("{type: DRIVER, job_id: '01000000', status: SUCCEEDED}");
  history::note_progress(*run, in_ray);
  history::conclude_plain_job(*run, in_ray);
  EXPECT_EQ(run->record.outcome, history::Outcome::kEnded);
  EXPECT_EQ(run->record.exit_code, std::nullopt);
}

TEST(Archive, CodeAndAClusterGoWithTheLastRunThatUsesThem) {
  TestHistory history;
  history::Record cluster = add_run(history, "cluster", 1h);
  cluster.is_part = true;
  os::block_on(history.archive.save(cluster));
  os::write_private_file(history.folder.path() / "code", "zip");
  std::vector<history::Record> jobs;
  for (const char* name : {"first", "second"}) {
    const auto run = history.open(name);
    run->record.clusters.push_back(cluster.id);
    os::block_on(run->put_code(name, history.folder.path() / "code"));
    os::block_on(run->close(os::wall_now()));
    jobs.push_back(run->record);
  }
  for (const history::Record& job : jobs) {
    EXPECT_EQ(os::block_on(history.store.list("v1/a.1/code/")).size(), 1);
    EXPECT_THAT(history.names({.name = "cluster"}), ElementsAre("cluster"));
    os::block_on(history.archive.remove(job));
  }
  EXPECT_THAT(os::block_on(history.store.list("v1/a.1/code/")), IsEmpty());
  EXPECT_THAT(os::block_on(history.store.list("v1/a.1/runs/")), IsEmpty());
}

TEST(Archive, ANameFromAPodNeverLeadsOutsideItsFolder) {
  TestHistory history;
  const auto run = history.open("j");
  for (const std::string& name : {std::string("../../x"), std::string(".."), std::string("."), std::string(),
                                  std::string("/etc/x"), std::string(5000, '\xff')}) {
    os::block_on(run->put_log({name, name}, "text"));
    EXPECT_NO_THROW(history::from_segment(history::to_segment(name)));
  }
  EXPECT_EQ(os::block_on(history.store.list("")).size(), 7);
  EXPECT_EQ(os::block_on(history.store.list(run->record.folder() + "logs/")).size(), 6);
  const auto outputs = history::StoredOutputs::from(
      yaml("files: [{path: ../x}, {path: a/%2E%2E/%2E%2E/x}, {path: /x}, {path: ''}, {path: a/..b}]"));
  ASSERT_EQ(outputs.files.size(), 1);
  EXPECT_EQ(outputs.files.front().path, "a/..b");
  EXPECT_EQ(outputs.troubles.size(), 4);
}

TEST(Archive, AgesAreReadAsPeopleWriteThem) {
  EXPECT_EQ(history::parse_age("7d"), 7 * 24h);
  EXPECT_EQ(history::parse_age(" 1.5d"), 36h);
  EXPECT_EQ(history::parse_age("1w2d12h"), (9 * 24h) + 12h);
  EXPECT_EQ(history::parse_age("90m"), 90min);
  EXPECT_EQ(history::parse_age(join(Strings(100'000, "1d"), "")), std::nullopt);
  for (const char* text : {"7", "d", "-1d", "7 days", "1e9d", "", "nand"})
    EXPECT_EQ(history::parse_age(text), std::nullopt) << text;
}

}  // namespace
}  // namespace helio::testing
