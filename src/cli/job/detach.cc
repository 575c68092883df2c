#include "cli/job/detach.h"

#include "model/kinds.h"
#include "remote/objects.h"
#include "run/kubernetes/job_lifetime.h"
#include "run/loop.h"

namespace helio::cli {

using run::kubernetes::Applied;
using run::kubernetes::Launch;

Task<bool> detach(kube::Client& client, Launch launch, std::string place, run::Context context) {
  const os::Console& console = context.console;
  if (const std::string why = run::kubernetes::why_not_storable(launch.code); !why.empty()) {
    console.note(fmt::format("This command stays until the cluster can take the code, since {}", why));
    co_return false;
  }
  run::describe_uploads(launch.code, console);
  const Json stored = co_await run::kubernetes::start_detached(client, std::move(launch), context);
  const ObjectRef ref = ObjectRef::of(stored);
  console.result(fmt::format("Submitted RayJob {}.", ref.name));
  run::say_how_to_come_back({ref.name, place}, console);
  console.note(run::kubernetes::describe_wait_for_outputs(stored));
  co_return true;
}

Task<> apply(kube::Client& client, Launch launch, std::string place, run::Context context) {
  const os::Console& console = context.console;
  const ObjectRef ref = ObjectRef::of(launch.object);
  run::describe_uploads(launch.code, console);
  const bool keeps_outputs = ObjectMeta::of(launch.object).annotations.contains(annotation::kKeepOutputs);
  const Applied applied = co_await run::kubernetes::apply(client, std::move(launch), context);
  const std::string reference = remote::reference_to(ref);
  const char* word = applied == Applied::kCreated ? "created" : "configured";
  console.result(fmt::format("{} {}", reference, applied == Applied::kUnchanged ? "unchanged" : word));
  if (ref.kind == model::kRayJob && applied == Applied::kUnchanged) {
    console.note("To run the job again as it is: helio run FILE --on kubernetes --detach");
  } else if (ref.kind == model::kRayJob) {
    run::say_how_to_come_back({ref.name, place}, console);
  } else if (ref.kind == model::kRayCronJob && !keeps_outputs) {
    console.note(
        "Files in a scheduled job's working directory go with its cluster; write results to a --mount");
  } else if (ref.kind == model::kRayService) {
    console.note(
        fmt::format("Next:\n  helio get service {0}{1} --watch    # until it is ready\n  helio why {2}{1}    "
                    "# if it is not\n  helio session {2}{1}    # to call it from here",
                    ref.name, place, reference));
  }
}

void add_settings(const run::Settings& settings, Launch& launch) {
  launch.settings = settings;
  if (Json secret = settings.apply_to(launch.object); !secret.is_null())
    launch.resources.push_back(std::move(secret));
  settings.add_volumes_to(launch.object);
}

}  // namespace helio::cli
