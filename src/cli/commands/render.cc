#include <algorithm>

#include "cli/flags/akash_flags.h"
#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "cli/verb.h"
#include "model/kinds.h"
#include "model/name_rules.h"
#include "operator/settings.h"
#include "render/all_objects.h"
#include "render/job/cron_job.h"
#include "render/names.h"
#include "render/pool.h"
#include "render/support.h"

namespace helio::cli {
namespace {

constexpr const char* kKubernetesFlags = "For Kubernetes";

void warn_if_suspended(bool suspended, const FieldPath& spec, Problems& problems) {
  if (suspended)
    problems.warn("nothing-made", spec / "suspend", "is true, so the operator creates nothing yet");
}

class Render final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "render",
        .summary =
            "Print the objects that the operator would create for a manifest, or convert it to an Akash SDL",
        .footer =
            "It needs no cluster. The operator's environment variables, such as CLUSTER_DOMAIN, apply here "
            "too.",
        .examples = {"helio render cluster.yaml",
                     "helio render cluster.yaml --to akash --gpu-model a100 > deploy.yaml"}};
  }

  void declare(Flags& flags) override {
    flags.argument("FILE", file_, "A manifest or an SDL, or - for standard input");
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format; JSON prints one List");
    flags.choice("--to", target_, {"kubernetes", "akash"}, "The platform to render for");
    flags.heading(kKubernetesFlags);
    flags.option("-n,--namespace", namespace_, "NAME", "The namespace for objects that have none");
    flags.option("--batch-scheduler", batch_scheduler_, "NAME",
                 "Render as an operator with this --batch-scheduler would");
    akash_.declare(flags);
    flags_ = &flags;
  }

  int run(const StringMap& environment) override {
    const bool is_for_akash = target_ == "akash";
    const Strings misplaced = flags_->given_under(is_for_akash ? kKubernetesFlags : AkashFlags::kHeading);
    if (!misplaced.empty())
      throw UsageError("{} is for --to {}", misplaced.front(), is_for_akash ? "kubernetes" : "akash");
    if (!is_for_akash) return render_for_kubernetes(environment);
    akash_.check();
    const auto manifest = load_manifest(file_);
    return manifest ? akash_.render(*manifest, format_) : 1;
  }

 private:
  int render_for_kubernetes(const StringMap& environment) {
    if (!model::is_dns_label(namespace_))
      throw Error("--namespace: {:?} is not a namespace's name", namespace_);
    op::apply_batch_scheduler(batch_scheduler_, /*enabled=*/false, settings_);
    op::apply_environment(environment, settings_);
    auto manifest = load_manifest(file_);
    if (!manifest) return 1;

    for (model::ManifestObject& object : manifest->ray_objects) name_as_stored(object.json);
    model::Findings findings;
    for (const model::ManifestObject& object : manifest->ray_objects) {
      Problems problems = render::check_for_kubernetes(object.json, settings_.planning.render);
      if (!problems.has_errors()) add_objects(object.json, *manifest, problems);
      object.locate(problems, findings);
    }
    if (!report(findings)) return 1;
    print_objects(objects_, format_);
    return 0;
  }

  void name_as_stored(Json& object) const {
    const JsonView metadata = JsonView(object)["metadata"];
    const std::string name =
        metadata["name"].text_or(metadata["generateName"].text() + std::string(render::kSuffixLength, 'x'));
    const std::string ns = metadata["namespace"].text_or(namespace_);
    value_at(object, {"metadata", "name"}) = name;
    value_at(object, {"metadata", "namespace"}) = ns;
  }

  void add_objects(JsonView object, const model::Manifest& manifest, Problems& problems) {
    const render::Settings& settings = settings_.planning.render;
    if (!model::is_ours_to_manage(object["spec"])) {
      problems.warn("nothing-made", FieldPath() / "spec" / "managedBy",
                    "names another controller, so the operator creates nothing");
    }
    const std::string kind = object["kind"].text();
    if (kind == model::kRayCluster) {
      const auto cluster = model::RayCluster::from(object);
      if (!problems.has_errors()) append(render::all_objects(cluster, settings));
    } else if (kind == model::kRayService) {
      const auto service = model::RayService::from(object);
      warn_if_suspended(service.spec.suspended, FieldPath() / "spec", problems);
      if (!problems.has_errors()) append(render::all_objects(service, settings));
    } else if (kind == model::kRayClusterPool) {
      const auto pool = model::RayClusterPool::from(object);
      // All spare clusters are alike, so show one.
      objects_.push_back(render::spare_cluster(pool, std::string(render::kSuffixLength, 'x')));
      if (!problems.has_errors())
        append(render::all_objects(model::RayCluster::from(objects_.back()), settings));
    } else if (kind == model::kRayCronJob) {
      // All scheduled jobs are alike, so show the one for the first minute of 1970.
      const auto cron = model::RayCronJob::from(object);
      warn_if_suspended(cron.suspended, FieldPath() / "spec", problems);
      if (cron.suspended) return;
      objects_.push_back(render::scheduled_job(cron, Time()));
      auto job = model::RayJob::from(objects_.back());
      job.spec = cron.job;
      add_job(job, manifest, problems);
    } else if (kind == model::kRayJob) {
      add_job(model::RayJob::from(object), manifest, problems);
    }
  }

  void add_job(const model::RayJob& job, const model::Manifest& manifest, Problems& problems) {
    std::optional<model::RayCluster> selected;
    for (const model::ManifestObject& other : manifest.ray_objects) {
      const ObjectRef ref = ObjectRef::of(other.json);
      if (ref.kind == model::kRayCluster && ref.ns == job.meta.ref.ns &&
          ref.name == job.spec.selected_cluster) {
        selected = model::RayCluster::from(other.json);
      }
    }
    if (job.spec.selects_cluster && !selected && job.spec.mode == model::SubmissionMode::kKubernetesJob) {
      problems.warn("nothing-made", job.spec.path / "clusterSelector",
                    "names a RayCluster that is not in this file",
                    "add it to see the submitter Job, which is made from its head");
    }
    warn_if_suspended(job.spec.suspended, job.spec.path, problems);
    if (!problems.has_errors())
      append(render::all_objects(job, selected ? &*selected : nullptr, settings_.planning.render));
  }

  void append(std::vector<Json> objects) { std::ranges::move(objects, std::back_inserter(objects_)); }

  const Flags* flags_ = nullptr;
  AkashFlags akash_;
  std::string file_;
  std::string target_ = "kubernetes";
  std::string format_ = "yaml";
  std::string namespace_ = "default";
  std::string batch_scheduler_;
  op::Settings settings_;
  std::vector<Json> objects_;
};

}  // namespace

void add_render(Verbs& verbs) { verbs.push_back(std::make_unique<Render>()); }

}  // namespace helio::cli
