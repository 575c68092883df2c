#pragma once

// Asio 1.24's header uses std::exchange without including this.
#include <utility>

#include <boost/asio/awaitable.hpp>

namespace helio {

/// A coroutine on the event loop. Once cancelled, it throws from its next `co_await`. That exception is not
/// an Error, so `catch (const Error&)` does not swallow it.
///
/// GCC 12 miscompiles `co_await` in a condition, and braced temporaries and lambdas inside a `co_await`
/// expression. Store the result or argument in a variable first; tools/check_layers.py checks conditions.
template <class T = void>
using Task = boost::asio::awaitable<T>;

}  // namespace helio
