#include "model/annotations.h"
#include "os/files.h"
#include "support/check.h"

namespace helio::testing {
namespace {

TEST(AnnotationTable, IsWhatTheManualShows) {
  std::string rows;
  for (const annotation::Option& option : annotation::options()) {
    const std::string type = contains(option.type, "|") ? "`" + replace_all(option.type, "|", "`, `") + "`"
                                                        : std::string(option.type);
    rows +=
        fmt::format("| `{}` | {} | {} | {} | {} |\n", option.key, option.taken_by, type,
                    option.fallback.empty() ? "Unset" : fmt::format("`{}`", option.fallback), option.meaning);
  }
  EXPECT_TRUE(os::read_file(HELIO_DOCS "/annotations.md").ends_with("|---|\n" + rows))
      << "End docs/annotations.md with:\n"
      << rows;
}

}  // namespace
}  // namespace helio::testing
