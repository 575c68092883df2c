// For libFuzzer, which ./dev fuzz runs with each target in turn as FUZZ_TARGET.

#include <cstdint>

#include "fuzz/targets.h"
#include "os/system.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const helio::testing::FuzzTarget target =
      helio::testing::fuzz_targets().at(helio::lookup(helio::os::environment(), "FUZZ_TARGET"));
  target({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
