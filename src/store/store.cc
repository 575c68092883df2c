#include "store/store.h"

#include <fstream>

#include "base/error.h"
#include "os/event_loop.h"

namespace helio::store {

void check_key(std::string_view key) {
  const std::string path = "/" + std::string(key);
  if (!is_alphanumeric_or("/._-~%", key) || contains(path, "/.") || contains(path, "//"))
    throw Error("{:?} is not a key of the store", abbreviate(key, 200));
}

uint64_t Store::room_for(const std::vector<Entry>& files) const {
  uint64_t bytes = 0;
  for (const Entry& file : files) bytes += file.bytes;
  return bytes;
}

Task<> read_in_turns(os::Path file, std::function<void(std::string_view)> consume) {
  constexpr size_t kPieceBytes = size_t{256} << 10U;
  // The file is opened once, since another may take its name between two pieces.
  std::ifstream stream(file, std::ios::binary);
  std::string piece(kPieceBytes, '\0');
  while (stream.read(piece.data(), std::ssize(piece))) {
    consume(piece);
    co_await os::sleep_for(0s);
  }
  if (stream.bad() || !stream.eof())
    throw Error("cannot read {}: {}", file.string(), os::last_system_error());
  consume(std::string_view(piece).substr(0, static_cast<size_t>(stream.gcount())));
}

}  // namespace helio::store
