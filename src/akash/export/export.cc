#include "akash/export/export.h"

#include <algorithm>
#include <set>

#include "akash/export/parts.h"
#include "akash/ray_services.h"
#include "akash/sdl/amounts.h"
#include "akash/sdl/judges.h"
#include "base/error.h"
#include "layout/service_names.h"
#include "model/cluster/ray_version.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "model/validate.h"

namespace helio::akash {
namespace {

/// Providers append volume names and suffixes to a service's name, and the result must fit in 63 characters.
constexpr size_t kLongestServiceName = 40;

/// The default maximum price. It is generous so that providers bid; they compete below it.
int64_t usual_price(const Hardware& hardware) {
  constexpr int64_t kForCpu = 1000;
  constexpr int64_t kForGpu = 10'000;
  return (kForCpu * ((hardware.millicpus + 999) / 1000)) + (kForGpu * std::min<int64_t>(hardware.gpus, 100));
}

/// A port that only other services can reach. It needs a `to`, or Akash's TypeScript parser drops it.
Json private_port(int64_t port) {
  return JsonObject{{"port", port}, {"to", JsonArray(1, JsonObject{{"global", false}})}};
}

Json exposed_ports(const Program& head) {
  const JsonObject dashboard{{"port", head.dashboard_port},
                             {"as", 80},
                             {"to", JsonArray(1, JsonObject{{"global", true}})},
                             {"http_options", JsonObject{{"max_body_size", 100 * kMiB}}}};
  return JsonArray{private_port(head.gcs_port), dashboard};
}

class Exporter {
 public:
  Exporter(const model::ClusterSpec& spec, const model::ManifestObject& holder,
           const model::Manifest& manifest, const ExportChoices& choices)
      : spec_(spec), identity_(ObjectMeta::of(holder.json)), choices_(choices) {
    for (const model::ManifestObject& object : manifest.other_objects) objects_.push_back(object.json);
  }

  Problems build(Export& result) && {
    check_group_choices();
    list_dropped_fields(spec_, problems_);
    choose_token();
    add_placement();
    head_.host = free_name(head_name(), kLongestServiceName, names_);
    add_service(spec_.head, head_.host, 1);
    for (const model::GroupSpec& group : spec_.workers) {
      if (const int64_t count = count_of(group); count > 0)
        add_service(group, free_name(group.name, kLongestServiceName, names_), count);
    }
    expose_named_ports();
    if (!problems_.has_errors()) submit_to_judges();
    result.sdl = std::move(sdl_);
    result.token = token_;
    return std::move(problems_);
  }

 private:
  void check_group_choices() const {
    for (const auto& [name, replicas] : choices_.replicas) {
      if (std::ranges::count(spec_.workers, name, &model::GroupSpec::name) == 0)
        throw Error("--count: there is no group of workers called {:?}", name);
    }
  }

  /// The head service's name. Keeps the Kubernetes Service name if the manifest sets or refers to it.
  [[nodiscard]] std::string head_name() const {
    const std::string usual = identity_.ref.name + layout::kHeadServiceSuffix;
    const bool is_used = std::ranges::any_of(spec_.groups(), [&](const model::GroupSpec* group) {
      return contains(to_json_text(group->ray_container().json()), usual);
    });
    return spec_["headGroupSpec"]["headService"]["metadata"]["name"].text_or(is_used ? usual
                                                                                     : kUsualHeadName);
  }

  void choose_token() {
    if (choices_.without_auth) return;
    token_ = choices_.given_token;
    if (token_.empty()) token_ = trim(token_in({spec_, spec_.head, objects_}, identity_.ref.name, problems_));
    if (token_.empty()) token_ = choices_.spare_token;
    const JsonView variable = spec_.head.ray_container()["env"].item_with("name", model::kAuthModeVariable);
    if (to_lower(variable["value"].text_or(spec_["authOptions"]["mode"].text())) == "disabled")
      problems_.warn(
          kNotCarried,
          variable.exists() ? spec_.head.ray_container_path() / "env" : spec_.path / "authOptions" / "mode",
          "is overridden, as the cluster will be on the internet");
  }

  /// Rejects Ray versions before 2.52, which ignore the token and let everyone in.
  void check_can_authenticate(const Source& source) {
    const Place image = source.container()["image"];
    std::string version = model::ray_version_of_image(image.text());
    if (choices_.without_auth) return;
    const FieldPath path = version.empty() ? spec_.path / "rayVersion" : image.path;
    if (version.empty()) version = spec_.ray_version;
    if (model::ray_checks_tokens(version) || (version.empty() && model::is_floating_ray_image(image.text())))
      return;
    problems_.error(path,
                    version.empty()
                        ? "is needed to tell whether this Ray can check a token"
                        : fmt::format("Ray {} cannot check a token, so anyone could run code", version),
                    "use 2.52.0 or later, or insist with --without-auth");
  }

  int64_t count_of(const model::GroupSpec& group) {
    if (const auto chosen = choices_.replicas.find(group.name); chosen != choices_.replicas.end())
      return chosen->second * group.hosts;
    const std::string fix = fmt::format("set it with --count {}=N", group.name);
    if (spec_.autoscaling && group.desired_pods() == 0 && group.max_replicas > 0) {
      problems_.error(group.path / "replicas", "is 0, and nothing on Akash will raise it", fix);
    } else if (group.desired_pods() == 0) {
      problems_.warn(kNotCarried, group.path / "replicas", "makes no workers, so the group is left out", fix);
    } else if (spec_.autoscaling) {
      problems_.warn(kNotCarried, group.path / "replicas",
                     fmt::format("stays at {} on Akash", group.desired_replicas()), fix);
    }
    return group.desired_pods();
  }

  void add_placement() {
    sdl_ = JsonObject{
        {"version", "2.0"}, {"services", JsonObject()}, {"profiles", JsonObject{{"compute", JsonObject()}}}};
    Json& placement = value_at(sdl_, {"profiles", "placement", choices_.placement});
    if (!choices_.placement_attributes.empty())
      value_at(placement, {"attributes"}) = to_json(choices_.placement_attributes);
    if (!choices_.auditors.empty()) value_at(placement, {"signedBy", "anyOf"}) = to_json(choices_.auditors);
  }

  void add_service(const model::GroupSpec& group, const std::string& name, int64_t count) {
    const std::string image = group.ray_container()["image"].text();
    const Source source{spec_, group, objects_, !token_.empty() && model::ray_version_of_image(image).empty(),
                        !choices_.is_for_lease};
    check_can_authenticate(source);
    list_dropped_fields(source, problems_);
    const Hardware hardware = hardware_of(source, choices_.gpu_models, choices_.storage_class, problems_);
    Program program = program_of(source, hardware, head_, identity_, problems_);
    program.environment.emplace_back(token_.empty() ? "RAY_AUTH_MODE=disabled" : "RAY_AUTH_MODE=token");
    if (!token_.empty()) program.environment.push_back("RAY_AUTH_TOKEN=" + as_literal(token_));

    Json service = JsonObject{
        {"image", image}, {"command", to_json(program.command)}, {"args", to_json(Strings{program.script})}};
    value_at(service, {"env"}) = to_json(program.environment);
    if (Json credentials = credentials_of(source, problems_); !credentials.is_null())
      value_at(service, {"credentials"}) = std::move(credentials);
    if (group.is_head) {
      head_.port = std::to_string(program.gcs_port);
      value_at(service, {"expose"}) = exposed_ports(program);
    }
    value_at(service, {"params", "storage"}) = hardware.mounts;
    value_at(sdl_, {"services", name}) = std::move(service);
    value_at(sdl_, {"profiles", "compute", name, "resources"}) = hardware.resources;
    const Json amount = choices_.price.empty() ? Json(usual_price(hardware)) : Json(choices_.price);
    value_at(sdl_, {"profiles", "placement", choices_.placement, "pricing", name}) =
        JsonObject{{"denom", choices_.denomination}, {"amount", amount}};
    value_at(sdl_, {"deployment", name, choices_.placement}) =
        JsonObject{{"profile", name}, {"count", count}};
    places_[name] = group.path;
  }

  /// Exposes every port used as `<head>:<port>`, because a service's name only reaches the ports it lists.
  void expose_named_ports() {
    const std::string text = to_json_text(JsonView(sdl_)["services"].json());
    const std::string prefix = head_.host + ":";
    std::set<int64_t> listed = {0, 80, parse_integer(head_.port).value_or(0)};
    for (size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1)) {
      const std::string_view before = std::string_view(text).substr(0, at);
      const bool is_image =
          before.ends_with(R"("image":")") || (before.ends_with('/') && !before.ends_with("//"));
      if (is_image) continue;
      const size_t start = at + prefix.size();
      const int64_t port =
          parse_integer(text.substr(start, text.find_first_not_of("0123456789", start) - start)).value_or(0);
      if (port <= UINT16_MAX && listed.insert(port).second)
        array_at(sdl_, {"services", head_.host, "expose"}).push_back(private_port(port));
    }
  }

  /// Validates the SDL, and reports each problem, such as too many GPUs, at the group that caused it.
  void submit_to_judges() {
    Problems objections = judge(sdl_);
    advise({sdl_}, objections);
    for (Problem problem : objections.all()) {
      if (problem.severity == Severity::kNote || problem.rule == "exposed-dashboard") continue;
      FieldPath path = spec_.path;
      for (const FieldPath::Step& step : problem.path.steps()) {
        const auto* key = std::get_if<std::string>(&step);
        if (key != nullptr && places_.contains(*key)) path = places_.at(*key);
      }
      problem.cause = fmt::format("in the SDL, {}: {}", problem.path.text(), problem.cause);
      problem.path = path;
      // Only a warning: the user may have chosen the denomination for another network.
      if (problem.rule == "sdl-denomination") problem.severity = Severity::kWarning;
      if (problem.rule == "version-mismatch") problem.severity = Severity::kError;
      problems_.add(std::move(problem));
    }
  }

  const model::ClusterSpec& spec_;
  ObjectMeta identity_;
  const ExportChoices& choices_;
  std::vector<Json> objects_;
  layout::HeadAddress head_ = layout::HeadAddress::at("", spec_);
  std::string token_;
  Strings names_;
  std::map<std::string, FieldPath> places_;  ///< The manifest group of each SDL service.
  Json sdl_;
  Problems problems_;
};

}  // namespace

std::string free_name(std::string_view wanted, size_t longest, Strings& taken) {
  std::string stem = to_lower(wanted);
  std::ranges::replace_if(stem, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; }, '-');
  if (stem.empty() || stem.front() < 'a') stem.insert(0, "ray-");
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format("-{}", number);
    std::string name = stem.substr(0, longest - suffix.size());
    name.erase(name.find_last_not_of('-') + 1).append(suffix);
    if (std::ranges::count(taken, name) == 0) return taken.emplace_back(name);
  }
}

Export export_sdl(const model::Manifest& manifest, const ExportChoices& choices) {
  Export result;
  const model::ManifestObject& chosen = model::object_to_run(manifest, choices.name);
  const model::ManifestObject& holder = model::cluster_holder(manifest, chosen);
  Problems own;
  if (!choices.is_for_lease) list_dropped_fields(chosen, own);
  if (const std::optional<model::ClusterSpec> spec = model::cluster_spec_in(holder.json)) {
    holder.locate(Exporter(*spec, holder, manifest, choices).build(result), result.findings);
  } else {
    own.error(model::job_of(chosen).value_or(model::JobSpec()).path / "clusterSelector",
              "names a RayCluster that is not in this file", "add it");
  }
  chosen.locate(own, result.findings);
  for (const model::ManifestObject& other : manifest.other_objects) {
    Problems problems;
    list_dropped_fields(other, problems);
    other.locate(problems, result.findings);
  }
  return result;
}

}  // namespace helio::akash
