#pragma once

#include <optional>
#include <string>

#include "plan/service/pass.h"

namespace helio::plan {

/// The Serve configuration to store on a cluster for upgrades. Nothing if upgrades are off or it is too big.
std::optional<std::string> config_record(const ServicePass& pass);

/// Lets the pending cluster take requests despite failed applications that the service does not serve anyway.
void excuse_failed_applications(ServicePass& pass);

/// Keeps the spec's Serve configuration deployed on the member or, unless it `follows_spec`, the recorded
/// one. Copies application statuses, and keeps requests off a head that cannot take them.
void keep_serving(ServicePass& pass, Member& member, bool follows_spec);

}  // namespace helio::plan
