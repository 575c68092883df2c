#include "ray/code/secret_files.h"

#include <algorithm>
#include <array>

#include "base/unicode.h"
#include "ray/code/ignore_rules.h"

namespace helio::ray {
namespace {

bool has_secret_name(const os::Path& path) {
  static const IgnoreRules names(split(
      ".env .env.* *.env .envrc ray.token deploy.yaml .ssh .aws .azure .kube .gnupg kubeconfig *.kubeconfig "
      "id_rsa id_dsa id_ecdsa id_ed25519 *.p12 *.pfx .netrc .pgpass .pypirc .npmrc .s3cfg .boto "
      ".git-credentials "
      "credentials.json application_default_credentials.json kaggle.json secrets.toml secrets.yaml "
      "secrets.yml "
      "secrets.json *.tfstate *.tfstate.backup *.tfvars !*.example !*.sample !*.template",
      ' '));
  static const IgnoreRules in_folders({"/.ray/auth_token", "/.docker/config.json", "/*huggingface/token"});
  return names.excludes({path.filename()}) ||
         in_folders.excludes({path.parent_path().filename(), path.filename()});
}

std::string& forbidden_key() {
  static std::string key;
  return key;
}

/// Empty for a file that is too large to be a key, a script or a configuration.
std::string text_of_small_file(const os::Path& path, uintmax_t max_bytes) {
  if (std::error_code is_no_file; file_size(path, is_no_file) > max_bytes) return "";
  std::string bytes;
  os::read_in_pieces(path, [&](std::string_view piece) { bytes += piece; });
  return to_utf8(std::move(bytes)).value_or("");
}

/// Recognizes keys, cloud service accounts, kubeconfigs, Secrets and Akash SDLs, which can have any name.
bool has_secret_content(const os::Path& path) {
  constexpr uintmax_t kMaxBytes = uintmax_t{64} << 10U;
  constexpr std::array kEndings = {"", ".pem", ".key", ".json", ".yaml", ".yml", ".sdl"};
  if (std::ranges::count(kEndings, path.extension()) == 0) return false;
  const std::string text = text_of_small_file(path, kMaxBytes);
  // Files with no extension are checked only for keys: a script or Dockerfile may mention the other markers.
  if (!path.has_extension()) return text.starts_with("-----BEGIN") && contains(text, "PRIVATE KEY-----");
  const auto begins_secret = [](const std::string& line) {
    return line.starts_with("kind:") && trim(line) == "kind: Secret";
  };
  return std::ranges::any_of(std::array{"PRIVATE KEY-----", "RAY_AUTH_TOKEN=", "client-key-data:"},
                             [&](const char* mark) { return contains(text, mark); }) ||
         std::ranges::any_of(split(text, '\n'), begins_secret);
}

}  // namespace

bool holds_secrets(const os::Path& path) { return has_secret_name(path) || has_secret_content(path); }

void never_upload(std::string key) { forbidden_key() = std::move(key); }

bool holds_forbidden_key(const os::Path& path) {
  constexpr uintmax_t kMaxBytes = uintmax_t{4} << 20U;
  return !forbidden_key().empty() && contains(text_of_small_file(path, kMaxBytes), forbidden_key());
}

}  // namespace helio::ray
