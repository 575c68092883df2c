#include "ray/code/confinement.h"

#include <algorithm>

#include "base/error.h"

namespace helio::ray {
namespace {

os::Path& code_root() {
  static os::Path root;
  return root;
}

}  // namespace

void confine_code_to(const os::Path& root) { code_root() = root.empty() ? root : canonical(root); }

void check_confined(const os::Path& path) {
  if (code_root().empty()) return;
  std::error_code unreadable;
  const os::Path real = weakly_canonical(absolute(path), unreadable);
  if (std::ranges::mismatch(code_root(), real).in1 != code_root().end())
    throw Error("{} is not among the uploaded files; upload the code, or name it by a URL", path.string());
}

}  // namespace helio::ray
