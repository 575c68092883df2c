#include <exception>

#include "cli/command_line.h"
#include "cli/terminal.h"
#include "os/guard/guard.h"
#include "os/platform.h"
#include "os/system.h"
#include "run/local/kept_cluster.h"

int main(int argc, char** argv) {
  helio::os::prepare_host_lookup();
  try {
    const helio::Strings arguments(argv + 1, argv + argc);
    if (argv[0] == helio::os::kGuardName) return helio::os::run_as_guard(arguments);
    if (argv[0] == helio::run::local::kKeeperName)
      return helio::run::local::run_as_keeper(helio::os::environment());
    return helio::cli::run_command_line(argv[0], arguments, helio::os::environment());
  } catch (const std::exception& error) {
    helio::cli::print_error(error.what());
    return 1;
  }
}
