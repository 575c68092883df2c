#pragma once

// Asio 1.24's header uses std::exchange without including this.
#include <utility>

#include <boost/asio/awaitable.hpp>

namespace helio {

/// A coroutine on the event loop. Once cancelled, it throws from its next `co_await`; that exception is not
/// an Error, so handlers for Error let it pass.
///
/// GCC 12 miscompiles `co_await` in a condition, and braced temporaries and lambdas inside a `co_await`
/// expression. Give the result or the argument a name first; tools/check_layers.py checks the former.
template <class T = void>
using Task = boost::asio::awaitable<T>;

}  // namespace helio
