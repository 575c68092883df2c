#include "os/output.h"

#include <poll.h>

#include <climits>

#include "os/event_loop.h"
#include "os/files.h"

namespace helio::os {

Task<> drain_to(int fd, std::string& text) {
  // Asio would make the descriptor non-blocking, and so too for the shell that shares it.
  while (!text.empty()) {
    pollfd room{fd, POLLOUT, 0};
    const bool ready = ::poll(&room, 1, 0) > 0;
    if (ready) {
      write_all(fd, std::string_view(text).substr(0, PIPE_BUF));
      text.erase(0, PIPE_BUF);
    }
    co_await sleep_for(ready ? 0ms : 2ms);
  }
}

}  // namespace helio::os
