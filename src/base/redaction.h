#pragma once

#include <string>
#include <string_view>

namespace helio {

/// With `***` for what stands before the `@` of each URL. Ray's errors quote the URLs of private code.
std::string without_url_credentials(std::string_view text);

}  // namespace helio
