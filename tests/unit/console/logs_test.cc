#include <random>

#include "console/logs/line_index.h"
#include "unit/history/fixture.h"

namespace helio::testing {
namespace {

class ConsoleLog : public ::testing::Test {
 protected:
  void append(const std::string& text, uint64_t skipped = 0) {
    os::block_on(run->logs.append({"node", "file"}, text, {}, skipped));
  }

  console::LineIndex::Lines lines(int64_t first, int64_t count) {
    console::LogText text{{std::shared_ptr<void>(), &stored.store}, {}};
    os::block_on(history::add_logs(stored.archive, run->record.folder(), "node", text.parts));
    return os::block_on(index.lines(text, first, count));
  }

  TestHistory stored;
  std::shared_ptr<history::OpenRun> run = stored.open("job");
  console::LineIndex index;
};

TEST_F(ConsoleLog, AnyLineIsFoundHoweverTheLogHasGrown) {
  constexpr int kLines = 60'000;
  const std::string text = numbered_lines(0, kLines);
  std::mt19937 dice(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed): repeatable
  for (size_t stored_bytes = 0; stored_bytes < text.size();) {
    const std::string piece = text.substr(stored_bytes, 1 + (dice() % (dice() % 8 == 0 ? 90'000 : 40)));
    append(piece);
    stored_bytes += piece.size();
    const int64_t whole = std::count(text.begin(), text.begin() + static_cast<ptrdiff_t>(stored_bytes), '\n');
    ASSERT_EQ(lines(0, 0).total, whole + (piece.ends_with('\n') ? 0 : 1));
    if (whole == 0) continue;
    for (const int64_t number : {whole - 1, static_cast<int64_t>(dice()) % whole})
      ASSERT_THAT(lines(number, 1).lines, ElementsAre(fmt::format("line {}", number)));
  }
  EXPECT_THAT(lines(kLines - 2, 10).lines, ElementsAre("line 59998", "line 59999"));
  EXPECT_THAT(lines(kLines, 10).lines, IsEmpty());
}

TEST_F(ConsoleLog, LinesAreAsATerminalShowsThem) {
  for (const char* piece : {"windows\r", "\n10%\r", "50%\r100%\n\n\x1b[31mred\a\xff\n"}) append(piece);
  append(std::string(100'000, 'x') + "\nunfinished");
  const Strings shown = lines(0, 10).lines;
  ASSERT_EQ(shown.size(), 6);
  EXPECT_THAT(Strings(shown.begin(), shown.begin() + 3), ElementsAre("windows", "100%", ""));
  EXPECT_EQ(shown[3], "\x1b[31mred" + printable("\a\xff"));
  EXPECT_EQ(shown[4], abbreviate(std::string(100'000, 'x'), 4000));
  EXPECT_EQ(shown[5], "unfinished");
}

TEST_F(ConsoleLog, ACutIsALineAndTheRestIsNumberedAnew) {
  for (int start = 0; start < 100'000; start += 20'000) append(numbered_lines(start, start + 20'000));
  ASSERT_EQ(lines(0, 0).total, 100'000);
  os::block_on(run->logs.trim(run->record.log_bytes / 2));
  const int64_t total = lines(0, 0).total;
  EXPECT_LT(total, 100'000);
  EXPECT_THAT(lines(19'999, 2).lines, ElementsAre("line 19999", HasSubstr("cut here")));
  EXPECT_THAT(lines(total - 1, 1).lines, ElementsAre("line 99999"));
}

}  // namespace
}  // namespace helio::testing
