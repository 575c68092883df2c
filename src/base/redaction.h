#pragma once

#include <string>
#include <string_view>

namespace helio {

/// Replaces the credentials in each URL with `***`. Ray's errors quote the URLs of private repositories.
std::string without_url_credentials(std::string_view text);

}  // namespace helio
