#include "remote/dashboard_login.h"

#include "base/encoding.h"
#include "os/system.h"

namespace helio::remote {

DashboardLogin::DashboardLogin(uint16_t dashboard_port, std::string token)
    : dashboard_url_(fmt::format("http://127.0.0.1:{}/", dashboard_port)),
      token_(std::move(token)),
      path_(fmt::format("/{}", to_hex(os::random_bytes(16)))),
      server_("127.0.0.1:0",
              net::HttpServer::Handler([this](net::Request request) { return answer(std::move(request)); })) {
}

std::string DashboardLogin::link() const {
  return token_.empty() ? dashboard_url_ : fmt::format("http://127.0.0.1:{}{}", server_.port(), path_);
}

Task<net::Response> DashboardLogin::answer(net::Request request) {
  if (request.target != path_) co_return net::Response{.status = 404};
  net::Response response{.status = 303,
                         .headers = {{"Location", dashboard_url_}, {"Cache-Control", "no-store"}}};
  // Cookies are kept by host, whatever the port.
  if (!token_.empty())
    response.headers.emplace_back(
        "Set-Cookie", fmt::format("ray-authentication-token={}; Path=/; HttpOnly; SameSite=Strict",
                                  printable(std::exchange(token_, ""))));
  co_return response;
}

}  // namespace helio::remote
