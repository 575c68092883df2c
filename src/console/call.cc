#include "console/call.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "history/archive.h"
#include "model/name_rules.h"
#include "remote/objects.h"

namespace helio::console {

int64_t Call::number(std::string_view name, int64_t least, int64_t most) const {
  return std::clamp(parse_integer(parameter(name)).value_or(least), least, most);
}

std::string Call::chosen_namespace() const {
  const std::string ns = parameter("namespace");
  return ns.empty() || !site.setup.access ? "" : checked_namespace(ns);
}

std::optional<Time> Call::since() const {
  const std::string text = parameter("since");
  if (text.empty()) return std::nullopt;
  const std::optional<Duration> age = history::parse_age(text);
  if (!age) throw Error("{:?} is not a time such as 12h or 7d", abbreviate(text, 100));
  return os::wall_now() - *age;
}

ObjectRef Call::object_ref() const {
  const Strings& path = target.segments;
  if (!site.setup.access) throw remote::NotFound("this machine's history has no run of that name");
  return remote::ray_ref(path.at(3), checked_namespace(path.at(2)), path.at(4));
}

std::string checked_namespace(std::string ns) {
  if (!model::is_dns_label(ns)) throw Error("{:?} is not a namespace's name", abbreviate(ns, 100));
  return ns;
}

Task<Json> read_json(net::ServerRequest& incoming) {
  constexpr size_t kMaxBodyBytes = size_t{2} << 20U;
  const std::string body = co_await incoming.read_body(kMaxBodyBytes);
  co_return parse_untrusted_json(body);
}

Task<> reply_with_json(net::ServerRequest& incoming, const Json& value) {
  const net::Response response{200, {{"Content-Type", "application/json"}}, to_json_text(value)};
  co_await incoming.reply(response);
}

net::Response download_head(const std::string& name) {
  const std::string last = printable(name.substr(name.rfind('/') + 1));
  return {200,
          {{"Content-Type", "application/octet-stream"},
           {"Content-Disposition", "attachment; filename*=UTF-8''" + url_escape(last)}}};
}

}  // namespace helio::console
