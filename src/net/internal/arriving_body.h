#pragma once

#include <string>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_dynamic_body.hpp>

/// Internal to net/.
namespace helio::net {

/// Unlike Beast's string body, this does not reserve memory for whatever Content-Length the peer claims.
using ArrivingBody = boost::beast::http::basic_dynamic_body<boost::beast::flat_buffer>;

/// Moves all bytes of `from` to the end of `to`. Returns whether there were any.
inline bool move_bytes(boost::beast::flat_buffer& from, std::string& to) {
  const size_t size = from.size();
  if (size > 0) to.append(static_cast<const char*>(from.data().data()), size);
  from.clear();
  return size > 0;
}

}  // namespace helio::net
