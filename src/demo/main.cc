// What `./dev demo` runs: the local target of `helio run` and nothing else, which builds in a quarter of the
// time.
#include <exception>

#include "base/error.h"
#include "cli/terminal.h"
#include "os/event_loop.h"
#include "os/guard/guard.h"
#include "os/system.h"
#include "run/local/target.h"
#include "run/loop.h"

namespace helio {
namespace {

int run_manifest(const os::Path& file) {
  const StringMap environment = os::environment();
  const os::Console console = cli::terminal_console();
  const model::Manifest manifest = model::read_manifest(os::read_file(file), file);
  throw_first_error(manifest.findings);
  run::local::Preparation prepared = run::local::prepare(
      manifest, {.manifest_folder = absolute(file).parent_path()}, os::inspect_machine(), environment);
  throw_first_error(prepared.findings);
  const auto target = run::local::new_cluster(prepared, {}, {environment, console});
  return os::block_on(run::execute(prepared.run, *target));
}

}  // namespace
}  // namespace helio

int main(int argc, char** argv) {
  try {
    const helio::Strings arguments(argv + 1, argv + argc);
    if (argv[0] == helio::os::kGuardName) return helio::os::run_as_guard(arguments);
    if (arguments.size() != 1) throw helio::Error("usage: helio-demo MANIFEST");
    return helio::run_manifest(arguments.front());
  } catch (const std::exception& error) {
    helio::cli::print_error(error.what());
    return 1;
  }
}
