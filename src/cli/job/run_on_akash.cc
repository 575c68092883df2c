// The part of RunVerb that leases a cluster from Akash.

#include "akash/export/parts.h"
#include "akash/lease/mending.h"
#include "akash/lease/money.h"
#include "cli/job/run_verb.h"
#include "cli/manifest_file.h"
#include "layout/ports.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "ray/code/secret_files.h"

namespace helio::cli {
namespace {

/// A shorter one is no real key, and may be part of any text by chance.
constexpr size_t kShortestKey = 8;

std::string key_to_withhold(const StringMap& environment) {
  const std::string key = akash_api::api_key_in(environment);
  return key.size() < kShortestKey ? "" : key;
}

void print_most_cost(const run::Run& planned, const run::lease::Tender& tender,
                     const run::lease::LeaseChoices& choices) {
  using akash::format_dollars;
  const double price = tender.order.ceiling();
  const double whole = akash::cost_of(price, choices.hours * 1h);
  const double false_starts = akash::cost_of(price, choices.patience() * (run::lease::kMostProviders - 1));
  print_note(fmt::format("At most {} an hour for {}: {}", format_dollars(price),
                         counted(choices.hours, "hour"), format_dollars(whole)));
  print_note(fmt::format("Providers on which Ray does not start could add {}", format_dollars(false_starts)));
  if (planned.retries > 0)
    print_note(
        fmt::format("With the job's {}, all that could come to {}", counted(planned.retries + 1, "attempt"),
                    format_dollars((whole + false_starts) * static_cast<double>(planned.retries + 1))));
}

}  // namespace

void RunVerb::prepare_for_akash() {
  lease_.check();
  if (!settings.mounts.empty())
    throw UsageError("--mount is not for Akash, where storage starts empty; let the job download its data");
  if (!lifetime_.keep.empty())
    throw UsageError(
        "--keep is not for Akash; to run many jobs on one lease, run a RayCluster and submit them to it");
  if (never_waits_) throw UsageError("--no-wait is for --on kubernetes");
  if (file.empty() && !sizing_.sizing().autoscaler.empty())
    throw UsageError("--autoscaler is not for Akash, where a lease has a fixed size; give --worker-replicas");
  const std::string key = key_to_withhold(environment());
  if (!lease_.is_dry_run) akash_api::Console(environment()).require_key();
  ray::never_upload(key);
  for (StringMap* values : {&settings.variables, &settings.secrets}) {
    std::erase_if(*values, [&](const auto& variable) {
      const bool is_key = is_one_of(variable.first, {"AKASH_API_KEY", "AKT_CONSOLE_API_KEY"}) ||
                          (!key.empty() && contains(variable.second, key));
      if (is_key) print_note(variable.first + " is not passed on, since a provider must not get the API key");
      return is_key;
    });
  }
}

std::optional<run::lease::Tender> RunVerb::tender_for(const model::Manifest& manifest,
                                                      const run::Run& planned) {
  const model::ManifestObject& chosen = manifest.ray_objects.front();
  akash::ExportChoices& choices = lease_.hardware.choices;
  choices.is_for_lease = true;
  choices.without_auth = sizing_.is_without_auth();
  if (sdl_) choices.placement = akash::placement_of(*sdl_);
  akash::Export exported = akash::export_sdl(manifest, choices);
  // The user has not seen the fields of a cluster that is made from flags.
  std::erase_if(exported.findings, [&](const model::Finding& finding) {
    return file.empty() && finding.problem.rule == akash::kNotCarried;
  });
  if (!report(exported.findings)) return std::nullopt;
  if (sdl_) akash::keep_placement(*sdl_, exported.sdl);
  if (lease_.is_public && planned.job) throw UsageError("--public is for a RayService or a RayCluster");
  const int64_t serve_port = planned.service ? planned.service->port() : layout::kServePort;
  akash::Order order(std::move(exported.sdl),
                     {lease_.max_price, lease_.is_public ? serve_port : 0, secret_values_in(manifest)});
  if (!choices.gpu_models.empty() && order.gpus() == 0)
    throw UsageError(
        "--gpu-model is given, but no node asks for a GPU; {}",
        file.empty() ? "add --worker-gpu 1 or --head-gpu 1" : "add nvidia.com/gpu to a container's limits");
  if (sdl_) report(akash::list_changes(*sdl_, order.sdl({})));
  if (!order.secrets().empty())
    print_note("Akash Console and the provider can read the secrets that the nodes get");
  return run::lease::Tender{chosen["kind"].text(), std::move(order), exported.token};
}

Task<int> RunVerb::run_on_akash(model::Manifest& manifest) {
  co_await fetch_secrets(manifest);
  const model::ManifestObject& chosen = manifest.ray_objects.front();
  if (!is_one_of(chosen["kind"].text(),
                 {model::kRayJob, model::kRayCronJob, model::kRayService, model::kRayCluster}))
    throw Error("a {} cannot run on Akash", chosen["kind"].text());
  Problems problems;
  run::Run planned = run::Run::from(chosen, run::new_submission_id(), folder, environment(), problems);
  model::Findings findings;
  chosen.locate(problems, findings);
  if (!report(findings)) co_return 1;
  if (const std::optional<model::JobSpec> job = model::job_of(chosen))
    planned.deadline = job->active_deadline;
  std::optional<run::lease::Tender> tender = tender_for(manifest, planned);
  if (!tender) co_return 1;

  const std::string key = key_to_withhold(environment());
  const Json sent = JsonArray{tender->order.sdl({}), chosen.json};
  if (!key.empty() && contains(to_json_text(sent), key))
    throw Error("the manifest or the command holds the Akash API key, which a provider must not get");
  run::lease::LeaseChoices choices = lease_.choices(planned.deadline, tender->order.ceiling());
  choices.detaches = lifetime_.detaches;
  choices.is_named = !name.empty();
  choices.replaces = lifetime_.replaces;
  if (lease_.is_dry_run) {
    print_object(tender->order.shown_sdl(), "yaml");
    print_most_cost(planned, *tender, choices);
    co_return 0;
  }
  finish(planned);
  planned.outputs = outputs_.choices_for_lease();
  planned.provenance = provenance_of(manifest, planned);
  if (planned.provenance) planned.provenance->secret_values.push_back(key);
  const run::Context context{environment(), console};
  co_return co_await run::lease::run_on_new_lease(std::move(planned), std::move(*tender), std::move(choices),
                                                  context);
}

}  // namespace helio::cli
