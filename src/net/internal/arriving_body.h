#pragma once

#include <string>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_dynamic_body.hpp>

/// For the files of this folder alone.
namespace helio::net {

/// Unlike Beast's string body, it reserves no memory on the strength of a declared length.
using ArrivingBody = boost::beast::http::basic_dynamic_body<boost::beast::flat_buffer>;

/// Empties `from` onto the end of `to`. Returns whether there was anything.
inline bool move_bytes(boost::beast::flat_buffer& from, std::string& to) {
  const size_t size = from.size();
  if (size > 0) to.append(static_cast<const char*>(from.data().data()), size);
  from.clear();
  return size > 0;
}

}  // namespace helio::net
