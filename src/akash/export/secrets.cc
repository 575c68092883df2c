#include "akash/export/parts.h"
#include "base/encoding.h"
#include "base/error.h"
#include "layout/references.h"

namespace helio::akash {
namespace {

/// The registry host of an image name, or of a key in Docker's config.json, which may be a URL.
std::string registry_of(std::string_view name, bool is_image) {
  if (const size_t scheme = name.find("://"); scheme != std::string_view::npos)
    name.remove_prefix(scheme + 3);
  const std::string_view first = name.substr(0, name.find('/'));
  const bool is_host =
      !is_image ||
      (first != name && (first.find_first_of(".:") != std::string_view::npos || first == "localhost"));
  return !is_host || first.ends_with(".docker.io") ? "docker.io" : std::string(first);
}

Json credentials_in(const std::string& docker_config, const std::string& registry) {
  const Json config = parse_json(docker_config);
  for (const auto& member : JsonView(config)["auths"].members()) {
    if (registry_of(member.key(), false) != registry) continue;
    const JsonView entry = member.value();
    const std::string pair = from_base64(entry["auth"].text()).value_or("");
    const size_t colon = pair.find(':');
    return JsonObject{{"host", member.key()},
                      {"username", entry["username"].text_or(pair.substr(0, colon))},
                      {"password", entry["password"].text_or(pair.substr(colon + 1))}};
  }
  return nullptr;
}

}  // namespace

Json credentials_of(const Source& source, Problems& problems) {
  const std::string registry = registry_of(source.container()["image"].text(), true);
  Problems missing;
  for (const Place& entry : source.pod()["imagePullSecrets"].items()) {
    const std::optional<StringMap> data = layout::data_of(source.objects, "Secret", entry["name"].text());
    try {
      Json credentials = credentials_in(lookup(data.value_or(StringMap()), ".dockerconfigjson"), registry);
      if (credentials.is_null()) continue;
      problems.warn(kNotCarried, entry.path, "goes into the SDL as plain text, which the provider can read",
                    "use a password that can only pull");
      return credentials;
    } catch (const Error&) {
      missing.error(entry.path, "is not in this file as a Secret with a .dockerconfigjson",
                    "add it, or remove this if the image is public");
    }
  }
  problems.append(missing);
  return nullptr;
}

std::string token_in(const Source& head, const std::string& cluster_name, Problems& problems) {
  constexpr const char* kToken = "RAY_AUTH_TOKEN";
  StringMap known;
  for (const JsonView entry : head.container()["envFrom"].value.items()) {
    const bool is_secret = entry["secretRef"].exists();
    const std::string name = entry[is_secret ? "secretRef" : "configMapRef"]["name"].text();
    for (const auto& [key, value] :
         layout::data_of(head.objects, is_secret ? "Secret" : "ConfigMap", name).value_or(StringMap()))
      known[entry["prefix"].text() + key] = value;
  }
  for (const Place& entry : head.container()["env"].items()) {
    const std::string name = entry["name"].text();
    const std::string written = entry["value"].text();
    const std::optional<std::string> value =
        entry["valueFrom"].exists() ? layout::stored_value(entry.value["valueFrom"], head.group, head.objects)
                                    : layout::expand_references(written, known);
    if (value) known[name] = *value;
    if (name == kToken && contains(written, "$(") && contains(value.value_or(""), "$("))
      problems.error(entry.path, "refers to a variable that is not known, and would be easy to guess",
                     "see --token-file");
  }
  if (known.contains(kToken)) return known.at(kToken);
  const model::AuthSpec& auth = head.spec.auth;
  const std::optional<StringMap> data =
      layout::data_of(head.objects, "Secret", auth.secret_name.empty() ? cluster_name : auth.secret_name);
  return auth.uses_secret() && data ? lookup(*data, "auth_token") : "";
}

std::string as_literal(const std::string& value) {
  return contains(value, "$(") || contains(value, "$$") ? replace_all(value, "$", "$$") : value;
}

}  // namespace helio::akash
