#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace helio {

std::string to_base64(std::string_view bytes);
/// Line breaks are skipped; anything else that is not base64 gives no result.
std::optional<std::string> from_base64(std::string_view text);
std::string to_hex(std::string_view bytes);

/// Escapes all but unreserved characters, so that `text` stays one segment or one query value of a URL.
std::string url_escape(std::string_view text);

/// For naming things, not for security.
class Sha1 {
 public:
  Sha1();
  Sha1& add(std::string_view bytes);
  /// Returns the 20 raw bytes of the hash. The object cannot be used afterwards.
  std::string digest();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace helio
