#include "cli/job/verb.h"

#include "cli/job/request.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "run/kubernetes/target.h"

namespace helio::cli {

void JobVerb::declare_dashboard(Flags& flags) {
  flags.heading("A cluster that is running");
  flags.option("--cluster-name", cluster_name_, "NAME",
               "Use this RayCluster, or the cluster of rayjob/NAME or rayservice/NAME");
  flags.option("--address", address_, "URL",
               "Use the Ray dashboard at this URL, with the token in RAY_AUTH_TOKEN or ~/.ray/auth_token");
  flags.option("--headers", headers_, "JSON",
               "HTTP headers to send to the dashboard; RAY_JOB_HEADERS by default");
  flags.option("--verify", verify_, "true|false|PATH",
               "Whether to check the dashboard's certificate, or the CA file or folder to check it with");
}

Task<> JobVerb::resolve_cluster_name() {
  if (contains(cluster_name_, "/"))
    cluster_name_ = co_await remote::resolve_cluster_name(client(), cluster_name_, ns());
}

net::Headers JobVerb::extra_headers() const {
  const std::string text = headers_.empty() ? lookup(environment(), "RAY_JOB_HEADERS") : headers_;
  const char* source = headers_.empty() ? "RAY_JOB_HEADERS" : "--headers";
  const Json fields = json_object_in(text.empty() ? "{}" : text, source);
  net::Headers headers;
  for (const auto& field : fields.get_object()) {
    const std::string line = std::string(field.key()) + JsonView(field.value()).text();
    if (!field.value().is_string() || field.key().empty() || line != printable(line))
      throw UsageError("{}: {:?} must be one line of text", source, std::string_view(field.key()));
    headers.emplace_back(field.key(), field.value().get_string());
  }
  return headers;
}

void JobVerb::check_dashboard_flags() const {
  static_cast<void>(extra_headers());
  if (!address_.empty()) static_cast<void>(ray::Dashboard::at(address_, verify_, environment()));
}

run::Address JobVerb::address_of(JsonView ray_job) {
  run::Address address{address_, verify_, extra_headers()};
  if (ray_job.exists()) {
    address.flags = place(ObjectRef::of(ray_job).ns);
    return address;
  }
  if (!cluster_name_.empty()) address.flags += " --cluster-name " + cluster_name_ + place(ns());
  if (!address_.empty()) address.flags += " --address " + shell_word(address_);
  if (verify_ != "true") address.flags += " --verify " + shell_word(verify_);
  // The headers may hold a secret, so they are never printed.
  if (!headers_.empty()) address.flags += " --headers HEADERS";
  return address;
}

std::unique_ptr<run::Target> JobVerb::target_of(const Json& ray_job) {
  if (ray_job.is_null() && cluster_name_.empty())
    return std::make_unique<run::AddressTarget>(address_of(ray_job), run::Context{environment(), console});
  const ObjectRef ref =
      ray_job.is_null() ? remote::ray_ref(model::kRayCluster, ns(), cluster_name_) : ObjectRef::of(ray_job);
  return run::kubernetes::existing(client(), ref, ray_job, address_of(ray_job), {environment(), console});
}

}  // namespace helio::cli
