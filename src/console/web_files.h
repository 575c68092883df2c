#pragma once

#include "net/http.h"

namespace helio::console {

/// False for a program that was built without Node.
bool has_web_files();

/// One of the scripts and styles that are built into the program or, for any other path, the console's page.
net::Response web_file(const std::string& path);

}  // namespace helio::console
