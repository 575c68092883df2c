#include "ray/code/ignore_rules.h"
#include "ray/code/runtime_env.h"
#include "support/check.h"

namespace helio::testing {
namespace {

TEST(IgnoreRules, MatchAsGitDoes) {
  struct Case {
    std::string rules, path;
    bool excluded;
  };
  const std::vector<Case> cases = {{"*.pyc", "a/b.pyc", true},
                                   {"/top", "a/top", false},
                                   {"/top", "top/x", true},
                                   {"a/b", "x/a/b", false},
                                   {"a/**/z", "a/z", true},
                                   {"a/**/z", "a/b/c/z", true},
                                   {"build/", "build", false},
                                   {"build/", "a/build/x", true},
                                   {"a/**", "a", false},
                                   {"*.log\r\n!keep.log", "keep.log", false},
                                   {"!keep.log\n*.log", "keep.log", true},
                                   {"# a\n\n", "# a", false},
                                   {"\\#a", "#a", true},
                                   {"[a-c]?", "b1", true}};
  for (const Case& one : cases) {
    EXPECT_EQ(ray::IgnoreRules::from_text(one.rules).excludes(split(one.path, '/')), one.excluded)
        << one.rules << " " << one.path;
  }
}

class Packing : public ::testing::Test {
 protected:
  void write(const std::string& name, std::string_view content = "") {
    create_directories((folder.path() / name).parent_path());
    os::write_private_file(folder.path() / name, content);
  }

  std::vector<ray::Package> pack(std::string_view text) {
    runtime_env = yaml(text);
    return ray::pack_runtime_env(runtime_env, folder.path(), {});
  }

  os::TemporaryFolder folder;
  Json runtime_env;
};

TEST_F(Packing, NamesAPackageAsRaysClientDoes) {
  write("a.py", "x\n");
  EXPECT_EQ(pack("working_dir: .").size(), 1);
  EXPECT_EQ(runtime_env, yaml("working_dir: gcs://_ray_pkg_30642d831702a144.zip"));
}

TEST_F(Packing, LeavesOutWhatAnyListExcludes) {
  for (const char* name :
       {"kept.py", "sub/kept.log", "by-git.log", ".git/by-default", "by-spec.bin", "sub/by-ray.txt"})
    write(name);
  write(".gitignore", "/*.log");
  write("sub/.rayignore", "*.txt\n");
  const std::string zip = os::read_file(pack("{working_dir: ., excludes: ['*.bin']}").at(0).file);
  for (const char* name : {"kept.py", "sub/kept.log"}) EXPECT_TRUE(contains(zip, name)) << name;
  EXPECT_FALSE(contains(zip, "by-"));
}

TEST_F(Packing, KeepsTheExceptionsOfAListThatExcludesEverything) {
  write("wanted.py");
  write("other.py");
  write(".rayignore", "*\n!wanted.py");
  const std::string zip = os::read_file(pack("working_dir: .").at(0).file);
  EXPECT_TRUE(contains(zip, "wanted.py"));
  EXPECT_FALSE(contains(zip, "other.py"));
}

TEST_F(Packing, PutsModulesUnderTheirNamesAndCopiesRequirementsIn) {
  write("lib/mod/__init__.py");
  write("w-1.0.whl", "wheel");
  write("requirements.txt", "numpy\r\n\r\nrequests==2\r\n");
  const auto packages = pack(
      "{working_dir: 's3://b/c.zip', py_modules: [lib/mod/, w-1.0.whl], pip: {packages: requirements.txt}}");
  ASSERT_EQ(packages.size(), 2);
  EXPECT_TRUE(contains(os::read_file(packages[0].file), "mod/__init__.py"));
  EXPECT_EQ(runtime_env, yaml(fmt::format("{{working_dir: 's3://b/c.zip', py_modules: ['{}', "
                                          "'gcs://w-1.0.whl'], pip: {{packages: [numpy, requests==2]}}}}",
                                          packages[0].uri())));
}

TEST_F(Packing, SaysWhatIsMissingOrEndless) {
  EXPECT_THAT(error_of([&] { pack("working_dir: absent"); }),
              HasSubstr("working_dir names absent, which does not exist"));
  create_directory_symlink(folder.path(), folder.path() / "loop");
  EXPECT_THAT(error_of([&] { pack("working_dir: ."); }), HasSubstr("links back"));
}

TEST_F(Packing, LeavesOutSecretsAndEarlierOutputsAndSaysSo) {
  for (const char* name :
       {".env", "sub/.env.local", "ray.token", ".aws/credentials", "data/a.csv", "data/b.csv",
        "helio-outputs/run/best.json", "results/.helio-outputs/x", "results/best.json"})
    write(name, "LEAK");
  write("akash.yaml", "env: [RAY_AUTH_TOKEN=LEAK]");
  write("tls.pem", "-----BEGIN PRIVATE KEY-----");
  for (const char* name : {"main.py", ".env.example", "ca.pem"}) write(name, "x");
  write(".gitignore",
        "\xEF\xBB\xBF"
        "data/\n");
  EXPECT_THAT(
      pack("working_dir: .").at(0).summary,
      HasSubstr(": 4 files, 12 bytes; left out: .aws/, .env, akash.yaml, ray.token, tls.pem, sub/.env.local "
                "(secret), data/, helio-outputs/, results/ (ignored)"));
}

TEST_F(Packing, EndsAnIgnoreRuleAtAnyLineEnd) {
  for (const char* name : {"a", "b", "c"}) write(name);
  write(".gitignore", "a\rb\r\nc\n");
  EXPECT_THAT(pack("working_dir: .").at(0).summary, ::testing::EndsWith("left out: a, b, c (ignored)"));
}

TEST_F(Packing, KnowsSecretsOfAnyNameByTheirContent) {
  write("job.yaml", "kind: RayJob\r\n---\r\nkind: Secret\r\n");
  write("id_work", "-----BEGIN OPENSSH PRIVATE KEY-----");
  write("store.yaml", "kind: SecretStore");
  write("Dockerfile", "ENV RAY_AUTH_TOKEN=$TOKEN");
  EXPECT_THAT(pack("working_dir: .").at(0).summary,
              ::testing::EndsWith("left out: id_work, job.yaml (secret)"));
}

TEST_F(Packing, TakesASecretFileOnlyIfItIsNamed) {
  write(".env");
  write("deploy.yaml");
  write(".gitignore", ".env\n!deploy.yaml");
  EXPECT_THAT(pack("{working_dir: ., excludes: ['!*', '!*.yaml']}").at(0).summary, HasSubstr("1 file,"));
  write(".rayignore", "!.env");
  EXPECT_THAT(pack("working_dir: .").at(0).summary, ::testing::EndsWith("left out: deploy.yaml (secret)"));
}

TEST_F(Packing, ReadsRequirementsAsPipDoes) {
  write("base.txt", std::string_view("\xFF\xFEs\0i\0x\0\r\0\n\0", 12));
  write("code/pins.txt");
  write("code/requirements.txt",
        "\xEF\xBB\xBF-r ../base.txt\nnumpy \\\n  --hash=sha256:1  # why\n# no\n-c pins.txt\n-e .[train]\n-r "
        "requirements.txt");
  const std::string uri = pack("{pip: code/requirements.txt, working_dir: code}").at(0).uri();
  EXPECT_THAT(
      JsonView(runtime_env)["pip"].texts(),
      ElementsAre("six", "numpy   --hash=sha256:1", "-c ${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}/pins.txt",
                  "-e ${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}/.[train]", "# " + uri));
  EXPECT_THAT(error_of([&] { pack("pip: code/requirements.txt"); }),
              HasSubstr("requirements.txt:5: pins.txt is not in the working directory"));
}

}  // namespace
}  // namespace helio::testing
