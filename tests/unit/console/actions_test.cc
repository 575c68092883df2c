#include "console/actions/command.h"
#include "console/actions/upload.h"
#include "support/check.h"

namespace helio::testing {
namespace {

std::string command(const std::string& action, const std::string& fields) {
  return console::command_for(action, yaml("{namespace: a, " + fields + "}"), false).text({"--token=t"});
}

TEST(ConsoleCommand, KeepsUsersTextInOneWordAndShowsNoSecret) {
  EXPECT_EQ(
      command("submit",
              "name: j, entrypoint: 'echo $HOME; ls', flags: {worker-gpu: '1', kubeconfig: /etc/other}, "
              "variables: [{name: A, value: 'b c'}, {name: KEY, value: hidden, isSecret: true}]"),
      "helio run --on kubernetes --working-dir . --worker-gpu 1 --detach --no-wait --name j --env 'A=b c' "
      "--env-file secrets.env --secret KEY -n a --token=TOKEN -- 'echo $HOME; ls'");
}

TEST(ConsoleCommand, RefusesWhatWouldBeTakenForAFlag) {
  for (const auto& [action, fields] :
       std::vector<std::pair<std::string, std::string>>{{"submit", "name: --replace"},
                                                        {"submit", "name: j, flags: {image: --kubeconfig=x}"},
                                                        {"submit", "name: j, variables: [{name: --as}]"},
                                                        {"scale", "name: c, replicas: -n"},
                                                        {"stop", "name: --address=http://elsewhere"},
                                                        {"delete", "kind: Secret, name: s"},
                                                        {"rerun", "run: --on=local, name: j"},
                                                        {"exec", "name: c"}})
    EXPECT_THROW(command(action, fields), Error) << fields;
}

TEST(ConsoleUpload, IsUnpackedWhereverItsPiecesEnd) {
  const std::string upload =
      R"({"files": [{"path": "a/b", "bytes": 3}, {"path": "none", "bytes": 0}, {"path": "c", "bytes": 2}]})"
      "\nx\nyzz";
  for (size_t cut = 0; cut <= upload.size(); ++cut) {
    const os::TemporaryFolder folder;
    console::UploadReader reader(folder.path());
    reader.take(upload.substr(0, cut));
    if (cut < upload.size()) {
      EXPECT_THROW(reader.finish(), Error);
    }
    reader.take(upload.substr(cut));
    reader.finish();
    for (const auto& [path, text] : StringMap{{"a/b", "x\ny"}, {"none", ""}, {"c", "zz"}})
      ASSERT_EQ(os::read_file(folder.path() / path), text) << cut;
  }
}

TEST(ConsoleUpload, RefusesAPathOutsideItsFolderAndTooMuch) {
  for (const char* file : {R"("/tmp/x", "bytes": 0)", R"("a/../../x", "bytes": 0)", R"("", "bytes": 0)",
                           R"("x", "bytes": -1)", R"("x", "bytes": 104857601)"}) {
    const os::TemporaryFolder folder;
    console::UploadReader reader(folder.path() / "code");
    EXPECT_THROW(reader.take(fmt::format("{{\"files\": [{{\"path\": {}}}]}}\n", file)), Error) << file;
    EXPECT_TRUE(is_empty(folder.path()));
  }
}

}  // namespace
}  // namespace helio::testing
