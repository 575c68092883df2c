#include "layout/start_flags.h"
#include "support/check.h"

namespace helio::testing {
namespace {

TEST(SetupCommand, KeepsEachWordAsKubernetesWouldPassIt) {
  const std::vector<std::pair<Strings, std::string>> cases = {
      {{}, ""},
      {{"sh", "-c", "echo 'two  words' > /tmp/f"}, R"(eval 'echo '\''two  words'\'' > /tmp/f'; set +eu)"},
      {{"/bin/bash", "-c", "--", "cd /app"}, "eval 'cd /app'; set +eu"},
      {{"sh", "-c", "test -e f && exit 0"}, "sh -c 'test -e f && exit 0'"},
      {{"bash", "-lc", "echo $1", "name", "a b"}, "bash -lc 'echo $1' name 'a b'"},
      {{"python", "-c", "print(1)"}, "python -c 'print(1)'"},
      {{"pip", "install", "numpy>=2", "&&", "true"}, "pip install 'numpy>=2' && true"},
      {{"pip install numpy;", "echo $HOME"}, "pip install numpy; echo $HOME"}};
  for (const auto& [words, script] : cases) EXPECT_EQ(layout::setup_script(words), script);
}

}  // namespace
}  // namespace helio::testing
