#include "os/output.h"

#include <absl/cleanup/cleanup.h>
#include <poll.h>

#include <climits>

#include "os/event_loop.h"
#include "os/files.h"

namespace helio::os {

Task<> drain_to(int fd, std::string& text) {
  size_t written = 0;
  // Erase once, on exit: erasing after each write would move the rest of the text each time.
  const absl::Cleanup erase_written = [&] { text.erase(0, written); };
  // Poll instead of using Asio, which would make the descriptor non-blocking for the parent shell too.
  while (written < text.size()) {
    pollfd room{fd, POLLOUT, 0};
    const bool ready = ::poll(&room, 1, 0) > 0;
    if (ready) {
      const std::string_view piece = std::string_view(text).substr(written, PIPE_BUF);
      write_all(fd, piece);
      written += piece.size();
    }
    co_await sleep_for(ready ? 0ms : 2ms);
  }
}

}  // namespace helio::os
