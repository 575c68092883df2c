#include "model/stored_code.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/encoding.h"

namespace helio::model::stored_code {
namespace {

void add_packages(JsonView runtime_env, Strings& names) {
  constexpr std::string_view kScheme = "gcs://";
  Strings uris = runtime_env["py_modules"].texts();
  uris.push_back(runtime_env["working_dir"].text());
  for (const std::string& uri : uris) {
    if (uri.starts_with(kScheme) && std::ranges::count(names, uri.substr(kScheme.size())) == 0)
      names.push_back(uri.substr(kScheme.size()));
  }
}

}  // namespace

std::string index_name(const std::string& prefix, const std::string& package) {
  return fmt::format("{}-{}", prefix, to_hex(Sha1().add(package).digest().substr(0, 5)));
}

std::string part_name(const std::string& index, size_t number) { return fmt::format("{}-{}", index, number); }

Strings packages_in(JsonView request_or_config) {
  Strings names;
  add_packages(request_or_config["runtime_env"], names);
  for (const JsonView application : request_or_config["applications"].items())
    add_packages(application["runtime_env"], names);
  return names;
}

}  // namespace helio::model::stored_code
