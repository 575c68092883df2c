#include "run/local/ports.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/error.h"

namespace helio::run::local {
namespace {

constexpr uint16_t kFirstEphemeralPort = 32768;

os::Descriptor bind_loopback(int type, uint16_t port) {
  os::Descriptor socket(::socket(AF_INET, type, 0));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return os::Descriptor();
  return socket;
}

}  // namespace

uint16_t PortClaims::claim(uint16_t preferred) {
  if (preferred != 0 && try_claim(preferred)) return preferred;
  while (next_ < kFirstEphemeralPort) {
    if (const uint16_t port = next_++; try_claim(port)) return port;
  }
  throw Error("no port is free on 127.0.0.1; check that the loopback interface is up");
}

bool PortClaims::try_claim(uint16_t port) {
  os::Descriptor claim = bind_loopback(SOCK_DGRAM, port);
  if (!claim || !bind_loopback(SOCK_STREAM, port)) return false;
  held_.push_back(std::move(claim));
  return true;
}

}  // namespace helio::run::local
