// Asio's non-template code, compiled once.
#include <utility>

#include <boost/asio/impl/src.hpp>
