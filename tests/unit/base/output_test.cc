#include "base/formats/exposition.h"
#include "base/formats/table.h"
#include "base/formats/tar_reader.h"
#include "base/time.h"
#include "support/check.h"

namespace helio::testing {
namespace {

TEST(Exposition, ALabelCannotForgeASample) {
  Exposition metrics;
  metrics.add("m", {{"name", "a\\\"} 2\nforged"}}, 1);
  EXPECT_EQ(metrics.text(),
            "# TYPE m gauge\n"
            R"(m{name="a\\\"} 2\nforged"} 1)"
            "\n");
}

TEST(Printable, KeepsTextAndEscapesWhatATerminalObeys) {
  EXPECT_EQ(printable("naïve 日本"), "naïve 日本");
  for (const std::string_view evil : {"\x1b[2J", "\r", "\x7f", "\xc2\x9b", "\x9b", "\xe2\x82"}) {
    const std::string shown = printable(evil);
    EXPECT_TRUE(std::ranges::all_of(shown, [](char c) { return c >= ' ' && c <= '~'; })) << shown;
  }
  EXPECT_EQ(printable("a\nb", "\n"), "a\nb");
}

TEST(Age, IsWrittenAsKubectlWritesIt) {
  const std::vector<std::pair<Duration, std::string>> cases = {
      {119s, "119s"}, {330s, "5m30s"}, {179min, "179m"},   {200min, "3h20m"},
      {47h, "47h"},   {52h, "2d4h"},   {24h * 400, "400d"}};
  for (const auto& [age, text] : cases) EXPECT_EQ(format_age(age), text);
}

TEST(Table, KeepsItsColumnsForLaterRows) {
  TableWriter table;
  const std::vector<Strings> first = {Strings{"NAME", "AGE"}, Strings{"a-long-name", "1s"}};
  EXPECT_EQ(table.lines(first), "NAME          AGE\na-long-name   1s\n");
  EXPECT_EQ(table.lines({Strings{"b", "2s"}}), "b             2s\n");
}

std::string entry(const std::string& name, const std::string& content, char type = '0') {
  std::string header(512, '\0');
  header.replace(0, name.size(), name);
  header.replace(124, 11, fmt::format("{:011o}", content.size()));
  header.replace(148, 8, 8, ' ');
  header[156] = type;
  int sum = 0;
  for (const char byte : header) sum += static_cast<unsigned char>(byte);
  header.replace(148, 7, fmt::format("{:06o}", sum) + '\0');
  return header + content + std::string((512 - (content.size() % 512)) % 512, '\0');
}

StringMap unpack(const std::string& entries, size_t piece) {
  const std::string archive = entries + std::string(1024, '\0');
  StringMap files;
  std::string* open = nullptr;
  TarReader reader({.begin_file = [&](const std::string& name) { open = &files[name]; },
                    .add = [&](std::string_view bytes) { *open += bytes; }});
  for (size_t at = 0; at < archive.size(); at += piece)
    reader.read(std::string_view(archive).substr(at, piece));
  EXPECT_TRUE(reader.has_ended());
  return files;
}

TEST(Tar, GivesTheSameFilesHoweverItIsCut) {
  const std::string long_name(300, 'n');
  const std::string archive = entry("./", "", '5') + entry("./a", std::string(513, 'x')) +
                              entry("./empty", "") + entry("././@LongLink", long_name + '\0', 'L') +
                              entry("nnn", "1") + entry("pax", "12 path=b/c\n", 'x') + entry("short", "2");
  for (const size_t piece : {1UL, 7UL, 512UL, 100'000UL})
    EXPECT_EQ(unpack(archive, piece),
              (StringMap{{"a", std::string(513, 'x')}, {"empty", ""}, {long_name, "1"}, {"b/c", "2"}}));
}

TEST(Tar, NeverLeavesItsRoot) {
  const std::string archive =
      entry("../up", "1") + entry("a/../../up", "1") + entry("/etc/absolute", "1") + entry("link", "", '2') +
      entry("hard", "", '1') + entry("././@LongLink", "../long", 'L') + entry("innocent", "1") +
      entry("pax", "13 path=../p\n", 'x') + entry("innocent", "1") + entry("kept", "2");
  EXPECT_EQ(unpack(archive, 512), (StringMap{{"kept", "2"}}));
}

TEST(Tar, RefusesWhatIsNotTar) { EXPECT_THROW(unpack(std::string(512, 'x'), 512), Error); }

}  // namespace
}  // namespace helio::testing
