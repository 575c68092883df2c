#include "kube/auth/credentials.h"
#include "support/check.h"

namespace helio::testing {
namespace {

class Access : public ::testing::Test {
 protected:
  std::string write(const std::string& name, std::string_view content) {
    const os::Path path = folder.path() / name;
    create_directories(path.parent_path());
    os::write_private_file(path, content);
    permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  static std::string config(std::string_view host, std::string_view user = "{token: t}") {
    return fmt::format(R"(
      current-context: main
      contexts: [{{name: main, context: {{cluster: c, user: u}}}}]
      clusters: [{{name: c, cluster: {{server: "{}"}}}}]
      users: [{{name: u, user: {}}}])",
                       host, user);
  }

  kube::Access find(const StringMap& environment, const std::string& explicit_file = "") {
    return kube::find_access(
        {.kubeconfig = explicit_file, .service_account_folder = folder.path() / "account"}, environment);
  }

  /// Credentials from a plugin that runs `script` and counts its runs.
  kube::Access plugin(const std::string& script, std::string_view more = "") {
    write("plugin", fmt::format("#!/bin/sh\necho >>{}\n{}", (folder.path() / "runs").string(), script));
    const std::string user = fmt::format(
        "{{exec: {{command: ./plugin, apiVersion: client.authentication.k8s.io/v1beta1{}}}}}", more);
    return find({}, write("config", config("https://host", user)));
  }

  static std::string printing(std::string_view status, std::string_view version = "v1beta1") {
    return fmt::format(R"(echo '{{"apiVersion": "client.authentication.k8s.io/{}", "status": {}}}')", version,
                       status);
  }

  size_t plugin_runs() { return os::read_file(folder.path() / "runs").size(); }

  static kube::Identity get(kube::Credentials& credentials, Duration elapsed = 0s) {
    return os::block_on(
        credentials.get(Instant(elapsed), must(parse_time("2030-01-01T00:00:00Z")) + elapsed));
  }

  os::TemporaryFolder folder;
};

TEST_F(Access, MergesFilesWithTheFirstDefinitionWinningWhole) {
  const std::string first = write("a/config", R"(
    current-context: main
    users: [{name: u, user: {tokenFile: secret/token, as: boss}}])");
  const std::string second = write("b/config", R"(
    current-context: other
    contexts: [{name: main, context: {cluster: c, user: u, namespace: team}}]
    clusters: [{name: c, cluster: {server: "https://host:6443/prefix", certificate-authority: ca.crt}}]
    users: [{name: u, user: {token: loses}}])");
  const kube::Access access = find({{"KUBECONFIG", fmt::format("{}:/absent::{}:{}", first, second, first)}});
  EXPECT_EQ(access.server, (net::Url{"https", "host", 6443, "/prefix"}));
  EXPECT_EQ(access.ns, "team");
  EXPECT_EQ(access.token, "");
  EXPECT_EQ(access.token_file, folder.path() / "a/secret/token");
  EXPECT_EQ(access.authorities.file, folder.path() / "b/ca.crt");
  EXPECT_EQ(net::header_value(access.headers, "Impersonate-User"), "boss");
}

TEST_F(Access, PrefersTheFlagThenKubeconfigThenThePodThenHome) {
  StringMap environment = {{"HOME", folder.path()}, {"KUBERNETES_SERVICE_HOST", "fd00::1"}};
  EXPECT_THAT(error_of([&] { find(environment); }), HasSubstr("no Kubernetes cluster is configured"));
  write(".kube/config", config("home"));
  write("account/token", "t");
  write("account/namespace", "own\n");
  EXPECT_EQ(find(environment).server.host, "home");
  environment["KUBERNETES_SERVICE_PORT"] = "443";
  EXPECT_EQ(find(environment).server.authority() + " " + find(environment).ns, "[fd00::1]:443 own");
  environment["POD_NAMESPACE"] = "told";
  EXPECT_EQ(find(environment).ns, "told");
  environment["KUBECONFIG"] = write("listed", config("listed"));
  EXPECT_EQ(find(environment).server.host, "listed");
  EXPECT_EQ(find(environment, write("flag", config("flag"))).server.host, "flag");
}

TEST_F(Access, NamesWhatIsWrongWithAKubeconfig) {
  EXPECT_THAT(error_of([&] { find({}, "/absent"); }), HasSubstr("cannot read /absent"));
  EXPECT_THAT(error_of([&] { find({{"KUBECONFIG", write("bad", "a: b: c")}}); }), HasSubstr("bad:1:5: "));
  EXPECT_THAT(error_of([&] { find({}, write("c", replace_all(config("h"), "cluster: c,", "cluster: x,"))); }),
              HasSubstr(R"(no cluster named "x"; it has c)"));
  EXPECT_THAT(error_of([&] { find({}, write("d", config("h", "{client-key-data: '!'}"))); }),
              HasSubstr("client-key-data is not base64"));
  EXPECT_THAT(
      error_of([&] {
        find({},
             write("e", config("h", "{exec: {command: x, apiVersion: client.authentication.k8s.io/v1}}")));
      }),
      HasSubstr("interactiveMode"));
}

TEST_F(Access, LetsTheClustersProxyOverrideTheEnvironments) {
  const StringMap environment = {{"HTTPS_PROXY", "from-environment:1"}};
  EXPECT_EQ(must(find(environment, write("a", config("host"))).proxy).host, "from-environment");
  const std::string own = replace_all(config("host"), "server:", "proxy-url: 'socks5://own', server:");
  EXPECT_EQ(must(find(environment, write("b", own)).proxy).host, "own");
}

TEST_F(Access, SendsNoCredentialsInTheClear) {
  EXPECT_EQ(find({}, write("a", config("http://host"))).token, "");
}

TEST_F(Access, RereadsFilesOnScheduleAndKeepsTheOldTextIfThatFails) {
  kube::Credentials credentials(
      {.server = {}, .authorities = {.file = write("ca", "old")}, .token_file = write("token", "old\n")});
  EXPECT_EQ(get(credentials).token, "old");
  write("token", "new");
  write("ca", "new");
  EXPECT_EQ(get(credentials, 49s).token, "old");
  EXPECT_EQ(get(credentials, 50s).token, "new");
  EXPECT_EQ(get(credentials, 299s).tls.authorities, "old");
  EXPECT_EQ(get(credentials, 300s).tls.authorities, "new");
  remove(folder.path() / "token");
  remove(folder.path() / "ca");
  EXPECT_EQ(get(credentials, 1h), (kube::Identity{"new", {.authorities = "new"}}));
}

TEST_F(Access, KeepsAPluginsAnswerUntilItExpiresOrIsRefused) {
  kube::Credentials credentials(
      plugin(printing(R"({"token": "t", "expirationTimestamp": "2030-01-01T01:00:00Z"})")));
  const kube::Identity identity = get(credentials);
  EXPECT_EQ(identity.token, "t");
  get(credentials, 59min);
  credentials.reject({"an older one", {}});
  get(credentials, 59min);
  EXPECT_EQ(plugin_runs(), 1);
  credentials.reject(identity);
  get(credentials, 59min);
  get(credentials, 60min);
  EXPECT_EQ(plugin_runs(), 3);
}

TEST_F(Access, GivesAPluginItsArgumentsVariablesAndCluster) {
  const std::string seen = folder.path() / "seen";
  kube::Credentials credentials(plugin(
      R"(echo "$1|$MINE|$KUBERNETES_EXEC_INFO" >)" + seen + "\n" + printing(R"({"token": "t"})"),
      ", args: ['a $b'], env: [{name: MINE, value: v}], provideClusterInfo: true, interactiveMode: Never"));
  get(credentials);
  const Strings parts = split(os::read_file(seen), '|');
  ASSERT_THAT(parts, ElementsAre("a $b", "v", ::testing::_));
  EXPECT_EQ(parse_json(parts[2]).at("spec"), yaml("{interactive: false, cluster: {server: 'https://host'}}"));
}

TEST_F(Access, SaysWhyAPluginFailedWithoutQuotingIt) {
  const StringMap cases = {{"exit 3", "exited with code 3"},
                           {"echo secret", "not valid JSON"},
                           {printing(R"({"token": "secret"})", "v1"), "but the kubeconfig says"},
                           {printing(R"({"clientKeyData": "secret"})"), "neither a token nor"}};
  for (const auto& [script, cause] : cases) {
    kube::Credentials credentials(plugin(script));
    EXPECT_THAT(error_of([&] { get(credentials); }),
                ::testing::AllOf(HasSubstr(cause), Not(HasSubstr("secret"))));
  }
  kube::Credentials missing(plugin("", ", installHint: get it there"));
  remove(folder.path() / "plugin");
  EXPECT_THAT(error_of([&] { get(missing); }), HasSubstr("is not installed\nget it there"));
}

}  // namespace
}  // namespace helio::testing
