#include "cli/browser.h"

#include "os/platform.h"
#include "os/process.h"
#include "os/system.h"

namespace helio::cli {

Task<bool> open_browser(std::string link, const StringMap& environment) {
  for (const std::string& name : split(lookup(environment, "BROWSER") + ":" + os::link_opener(), ':')) {
    const std::optional<os::Path> program = os::find_program(name, lookup(environment, "PATH"));
    if (!program) continue;
    // The shell leaves the browser in the background, where it outlives this command.
    const os::Command command{{"/bin/sh", "-c", R"("$0" "$1" >/dev/null 2>&1 &)", *program, link},
                              environment};
    co_await os::capture_output(command, /*pass_standard_input=*/false, std::nullopt);
    co_return true;
  }
  co_return false;
}

}  // namespace helio::cli
