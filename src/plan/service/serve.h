#pragma once

#include <optional>
#include <string>

#include "plan/service/pass.h"

namespace helio::plan {

/// What a cluster is to remember of the spec's Serve configuration. Nothing if it will never need that.
std::optional<std::string> config_record(const ServicePass& pass);

/// Lets the pending cluster take requests without the applications that nobody is being served anyway.
void excuse_failed_applications(ServicePass& pass);

/// Keeps Serve on the member running the spec's configuration or, unless it `follows_spec`, the last that it
/// was given. Mirrors its applications, and keeps requests off a head that cannot take them.
void keep_serving(ServicePass& pass, Member& member, bool follows_spec);

}  // namespace helio::plan
