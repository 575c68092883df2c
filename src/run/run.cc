#include "run/run.h"

#include "base/document.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "ray/code/runtime_env.h"

namespace helio::run {

Run Run::from(const model::ManifestObject& object, const std::string& default_job_id, const os::Path& folder,
              const StringMap& environment, Problems& problems) {
  Run run{.name = model::name_of(object)};
  const std::optional<model::JobSpec> job = model::job_of(object);
  const FieldPath code = job ? job->path / "runtimeEnvYAML" : FieldPath() / "spec" / "serveConfigV2";
  try {
    if (job && !trim(job->entrypoint).empty()) {
      const std::string id = job->job_id.empty() ? default_job_id : job->job_id;
      run.job = PreparedJob::pack(model::submission(*job, id), folder, environment);
      run.retries = job->backoff_limit;
    } else if (job && job->mode != model::SubmissionMode::kInteractive) {
      problems.error(job->path / "entrypoint", "is required here, where there is no submitter Pod",
                     "add the command to run");
    } else if (object.is(model::kRayService)) {
      Json config = parse_yaml_field(model::ServiceSpec::from(object["spec"]).serve_config);
      if (JsonView(config)["applications"].items().empty()) {
        problems.error(code, "has nothing to serve", "add an application");
        return run;
      }
      std::vector<ray::Package> packages = ray::pack_serve_config(config, folder, environment);
      run.service = {std::move(config), std::move(packages)};
    }
  } catch (const Error& error) {
    problems.error(code, error.what());
  }
  return run;
}

}  // namespace helio::run
