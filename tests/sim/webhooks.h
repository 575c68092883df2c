#pragma once

#include <functional>

#include "base/json.h"
#include "sim/dice.h"

namespace helio::testing {

/// For `ModelApiServer::admit`: one of several mutating webhooks, each of which changes what the operator
/// relies on. Some do so only at creation, and others at each write.
std::function<void(Json&, bool)> random_webhook(Dice& dice);

}  // namespace helio::testing
