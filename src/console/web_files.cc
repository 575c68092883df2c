#include "console/web_files.h"

#include <map>

#include <fmt/format.h>

#include "base/encoding.h"
#include "os/files.h"
#include "os/system.h"

namespace helio::console {
namespace {

const std::map<std::string_view, std::string_view>& built_files() {
  static const std::map<std::string_view, std::string_view> files = {
#include <web_files.inc>
  };
  return files;
}

net::Response index_page() {
  // The editor adds its styles to the page, and shows this nonce for them.
  const std::string nonce = to_hex(os::random_bytes(16));
  const std::string policy = fmt::format(
      "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self' data:; "
      "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
      "require-trusted-types-for 'script'",
      nonce);
  return {200,
          {{"Content-Type", "text/html; charset=utf-8"},
           {"Cache-Control", "no-store"},
           {"Content-Security-Policy", policy}},
          replace_all(built_files().at("/index.html"), "STYLE_NONCE", nonce)};
}

}  // namespace

bool has_web_files() { return !built_files().empty(); }

net::Response web_file(const std::string& path) {
  static const StringMap types = {{".js", "text/javascript"},
                                  {".css", "text/css"},
                                  {".svg", "image/svg+xml"},
                                  {".txt", "text/plain; charset=utf-8"}};
  const net::Headers plain = {{"Content-Type", "text/plain"}};
  if (!has_web_files()) return {501, plain, "This helio was built without Node.js, so it has no console.\n"};
  const auto file = built_files().find(path);
  const std::string type = lookup(types, os::Path(path).extension().string());
  if (file == built_files().end() || type.empty())
    return path.starts_with("/assets/") ? net::Response{404, plain, "There is no such file.\n"}
                                        : index_page();
  // The name of each asset has a hash of its content.
  const char* caching = path.starts_with("/assets/") ? "max-age=31536000, immutable" : "no-cache";
  return {200,
          {{"Content-Type", type}, {"Content-Encoding", "gzip"}, {"Cache-Control", caching}},
          std::string(file->second)};
}

}  // namespace helio::console
