#include "ray/ignore_rules.h"
#include "ray/runtime_env.h"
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

}  // namespace
}  // namespace helio::testing
