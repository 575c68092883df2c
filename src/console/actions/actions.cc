#include "console/actions/actions.h"

#include "base/encoding.h"
#include "console/actions/command.h"
#include "console/actions/upload.h"
#include "console/views/views.h"
#include "model/kinds.h"
#include "model/manifest.h"
#include "os/platform.h"
#include "os/process.h"
#include "ray/code/confinement.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

constexpr Duration kTimeForCommand = 3min;
constexpr size_t kMaxManifestBytes = size_t{1} << 20U;

/// A job on a standing cluster is stopped by that cluster's name and its own id, which its run has.
Task<Json> completed(Call& call, const std::string& action, Json request) {
  if (action != "stop" || JsonView(request)["kind"].text() != history::kPlainJob) co_return request;
  const history::Query query{.ns = JsonView(request)["namespace"].text(),
                             .name = JsonView(request)["run"].text_or("none")};
  const FoundRun job = co_await find_run(*call.viewer, query);
  const std::optional<history::Record> cluster = co_await last_cluster_of(job);
  if (!cluster || cluster->ended_at) throw Error("the job's cluster is gone");
  value_at(request, {"name"}) = job.record.submission_id;
  value_at(request, {"cluster"}) = cluster->name;
  co_return request;
}

/// The objects that the action makes.
std::vector<ObjectRef> made_by(const std::string& action, JsonView request, const model::Manifest& manifest) {
  const std::string ns = request["namespace"].text();
  if (action == "submit" || action == "rerun")
    return {remote::ray_ref(model::kRayJob, ns, request["name"].text())};
  std::vector<ObjectRef> made;
  for (const model::ManifestObject& object : manifest.ray_objects) {
    const ObjectRef ref = ObjectRef::of(object.json);
    if (!model::has_errors(manifest.findings) && !ref.name.empty())
      made.push_back(remote::ray_ref(ref.kind, ns, ref.name));
  }
  return made;
}

/// In a terminal, a name that is used again replaces the earlier object, and saves its files in the user's
/// folder. Here they would be lost.
Task<> check_are_new(kube::Client& client, const std::vector<ObjectRef>& made) {
  for (const ObjectRef& ref : made) {
    const std::optional<Json> existing = co_await client.get(ref);
    if (existing)
      throw net::Unacceptable(
          409, fmt::format("{} {} exists already; choose another name, or edit or delete that one", ref.kind,
                           ref.name));
  }
}

StringMap values_in(JsonView object) {
  StringMap values;
  for (const char* field : {"data", "binaryData", "stringData"}) {
    for (const auto& member : object[field].members()) {
      const std::string value = JsonView(member.value()).text();
      values[member.key()] = field == std::string_view("stringData") ? to_base64(value) : value;
    }
  }
  return values;
}

/// Other jobs may rely on a Secret or ConfigMap, and a submission does not look as if it could change one.
Task<> check_overwrites_nothing(kube::Client& client, JsonView request, const model::Manifest& manifest) {
  for (const model::ManifestObject& object : manifest.other_objects) {
    if (!object.is("ConfigMap") && !object.is("Secret")) continue;
    ObjectRef ref = ObjectRef::of(object.json);
    ref.ns = checked_namespace(request["namespace"].text());
    ref.name = remote::checked_name(ref.kind, ref.name);
    const std::optional<Json> existing = co_await client.get(ref);
    if (existing && values_in(*existing) != values_in(object.json))
      throw net::Unacceptable(409, fmt::format("{} {} exists already, with other values; choose another name",
                                               ref.kind, ref.name));
  }
}

std::string kubeconfig_text(const kube::Access& access, const std::string& token) {
  const auto url_text = [](const net::Url& url) {
    return fmt::format("{}://{}{}", url.scheme, url.authority(), url.path);
  };
  const kube::Pem& authorities = access.authorities;
  JsonObject cluster{{"server", url_text(access.server)},
                     {"tls-server-name", access.server_name},
                     {"insecure-skip-tls-verify", access.insecure}};
  if (!authorities.text.empty()) cluster["certificate-authority-data"] = to_base64(authorities.text);
  if (authorities.text.empty() && !authorities.file.empty())
    cluster["certificate-authority"] = absolute(authorities.file).string();
  if (access.proxy) cluster["proxy-url"] = url_text(*access.proxy);
  Json config = JsonObject{{"apiVersion", "v1"}, {"kind", "Config"}, {"current-context", "own"}};
  const auto add = [&](const std::string& kind, JsonObject fields) {
    array_at(config, {kind + "s"}).emplace_back(JsonObject{{"name", "own"}, {kind, std::move(fields)}});
  };
  add("cluster", std::move(cluster));
  add("user", {{"token", token}});
  add("context", {{"cluster", "own"}, {"user", "own"}});
  return to_json_text(config);
}

std::string env_file_text(const StringMap& variables) {
  std::string text;
  for (const auto& [name, value] : variables)
    text +=
        fmt::format("{}=\"{}\"\n", name,
                    replace_all(replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\""), "\r", "\\r"));
  return text;
}

/// The files of one command, which go when it has ended.
class Workspace {
 public:
  explicit Workspace(Call& call) : call_(call), folder_(call.site.setup.scratch) { create_directory(code()); }

  [[nodiscard]] os::Path code() const { return folder_.path() / "code"; }

  /// Returns what the command has printed: `output` and `notes`.
  Task<Json> run(const Command& command, JsonView request, std::string user) {
    os::write_private_file(folder_.path() / kManifestName, request["manifest"].text());
    if (!command.secrets.empty())
      os::write_private_file(folder_.path() / kSecretsName, env_file_text(command.secrets));
    const os::Command process{.argv = arguments_for(command),
                              .environment = environment_for(std::move(user)),
                              .error_file = folder_.path() / "errors"};
    const os::Output output =
        co_await os::capture_output(process, /*pass_standard_input=*/false, kTimeForCommand);
    const std::string printed = as_shown(os::read_file(process.error_file));
    if (output.exit_code == 0 || (output.exit_code == 1 && command.exits_1_on_findings))
      co_return JsonObject{{"output", as_shown(output.text)}, {"notes", abbreviate(printed, 4000)}};
    const size_t last = ("\n" + printed).rfind("\nError: ");
    throw Error(last == std::string::npos ? abbreviate(printed, 4000)
                                          : printed.substr(last + std::string_view("Error: ").size()));
  }

 private:
  [[nodiscard]] std::string as_shown(const std::string& text) const {
    return printable(
        replace_all(replace_all(text, code().string(), kCodeFolder), folder_.path().string() + "/", ""),
        "\n\t");
  }

  [[nodiscard]] Strings arguments_for(const Command& command) const {
    Strings arguments(1, os::own_program());
    for (const std::string& word : command.words) {
      const bool names_file = is_one_of(arguments.back(), {"-f", "--env-file"}) ||
                              (arguments.size() == 2 && arguments.back() == "lint");
      const bool names_code = arguments.back() == "--working-dir";
      arguments.push_back(names_file ? (folder_.path() / word).string() : word);
      if (names_code) arguments.back() = code();
    }
    const Strings& flags = call_.site.setup.kube_flags;
    if (command.words.front() != "lint") arguments.insert(arguments.end(), flags.begin(), flags.end());
    if (!command.entrypoint.empty()) arguments.insert(arguments.end(), {"--", command.entrypoint});
    return arguments;
  }

  /// In the cluster a command gets nothing of the server's: no variable, no account and no file.
  [[nodiscard]] StringMap environment_for(std::string user) const {
    const Setup& setup = call_.site.setup;
    StringMap environment = setup.environment;
    if (setup.is_shared && setup.access) {
      const os::Path kubeconfig = folder_.path() / "kubeconfig";
      os::write_private_file(kubeconfig, kubeconfig_text(*setup.access, call_.viewer->token()));
      environment = {{"KUBECONFIG", kubeconfig},
                     {"HOME", code()},
                     {"TMPDIR", folder_.path()},
                     {"USER", std::move(user)}};
    }
    environment[ray::kCodeRootVariable] = code();
    return environment;
  }

  Call& call_;
  os::TemporaryFolder folder_;
};

Task<Json> receive_code(Call& call, const os::Path& folder) {
  UploadReader reader(folder);
  const std::optional<net::Upload> upload = call.incoming.upload();
  for (bool has_more = upload.has_value(); upload && has_more;) {
    std::string piece;
    has_more = co_await upload->read_some(piece);
    reader.take(piece);
  }
  co_return reader.finish();
}

}  // namespace

Task<Json> show_command(Call& call) {
  const std::string& action = call.target.segments.at(2);
  Json request = co_await read_json(call.incoming);
  request = co_await completed(call, action, std::move(request));
  const Setup& setup = call.site.setup;
  co_return JsonObject{{"command", command_for(action, request, !setup.access).text(setup.kube_flags)}};
}

Task<Json> perform_action(Call& call) {
  const std::string& action = call.target.segments.at(2);
  const std::string user = co_await call.viewer->name();
  os::Semaphore::Permit room_for_code;
  if (action == "submit") room_for_code = co_await call.site.uploads.acquire(user);
  Workspace workspace(call);
  const os::Path code = workspace.code();
  Task<Json> receiving = action == "submit" ? receive_code(call, code) : read_json(call.incoming);
  Json request = co_await std::move(receiving);
  request = co_await completed(call, action, std::move(request));
  const JsonView asked = request;
  if (asked["manifest"].text().size() > kMaxManifestBytes)
    throw Error("the manifest takes more than {}", format_bytes(kMaxManifestBytes));
  const Command command = command_for(action, asked, !call.site.setup.access);
  if (asked["uid"].exists()) {
    ObjectRef shown = remote::ray_ref(asked["kind"].text(), checked_namespace(asked["namespace"].text()),
                                      asked["name"].text());
    shown.uid = asked["uid"].text();
    co_await remote::fetch(call.viewer->client(), shown);
  }
  model::Manifest submitted;
  if (action == "create") submitted = model::read_manifest(asked["manifest"].text(), kManifestName);
  const std::vector<ObjectRef> made = made_by(action, asked, submitted);
  if (!made.empty()) co_await check_are_new(call.viewer->client(), made);
  if (action == "create") co_await check_overwrites_nothing(call.viewer->client(), asked, submitted);
  const os::Semaphore::Permit turn = co_await call.site.commands.acquire(user);
  Json result = co_await workspace.run(command, asked, user);
  value_at(result, {"command"}) = command.text(call.site.setup.kube_flags);
  if (!made.empty())
    value_at(result, {"created"}) =
        JsonObject{{"kind", made.front().kind}, {"namespace", made.front().ns}, {"name", made.front().name}};
  co_return result;
}

}  // namespace helio::console
