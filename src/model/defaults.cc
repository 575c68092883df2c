#include "model/defaults.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/document.h"
#include "base/error.h"
#include "model/annotations.h"
#include "model/cluster/cluster.h"
#include "model/cluster/ray_version.h"
#include "model/kinds.h"
#include "model/name_rules.h"
#include "model/schema/shape_check.h"
#include "model/validate.h"

namespace helio::model {
namespace {

/// Where the defaults go in one object.
struct Places {
  Json& object;
  Json* job = nullptr;      ///< The spec, if it is a RayJob.
  Json* cluster = nullptr;  ///< Null if it makes no cluster.
  std::vector<Json*> pods = {};
};

Places places_in(Json& object) {
  Places places{object};
  const std::optional<ClusterSpec> spec = cluster_spec_in(object);
  const auto add_pod = [&](Json& holder, std::string_view field) {
    if (JsonView(holder)[field]["spec"]["containers"][0].exists())
      places.pods.push_back(&value_at(holder, {field, "spec"}));
  };
  if (ObjectRef::of(object).kind == kRayJob) places.job = &value_at(object, {"spec"});
  if (places.job != nullptr) add_pod(*places.job, "submitterPodTemplate");
  if (!spec || !(*spec)["headGroupSpec"].exists()) return places;
  places.cluster = &object;
  for (const FieldPath::Step& step : spec->path.steps())
    places.cluster = &value_at(*places.cluster, {std::get<std::string>(step)});
  add_pod(value_at(*places.cluster, {"headGroupSpec"}), "template");
  for (size_t i = 0; i < spec->workers.size(); ++i)
    add_pod(array_at(*places.cluster, {"workerGroupSpecs"}).at(i), "template");
  return places;
}

/// A block in YAML ends in a line break.
std::string value_of(const StringMap& defaults, const char* key) {
  return std::string(trim(lookup(defaults, key)));
}

StringMap recorded_in(JsonView object) {
  const Json record =
      parsed_or_null(parse_json, object["metadata"]["annotations"][annotation::kDefaults].text());
  return JsonView(record).text_map();
}

void fill(Json& holder, JsonPath path, Json value) {
  if (Json& field = value_at(holder, path); field.is_null()) field = std::move(value);
}

int64_t seconds_of(const std::string& text) {
  return std::min<int64_t>(std::chrono::ceil<std::chrono::seconds>(parse_duration(text).value_or(0s)).count(),
                           INT32_MAX);
}

void fill_idle_timeout(Places& places, const std::string& value) {
  if (places.cluster != nullptr && is_one_of(ObjectRef::of(places.object).kind, {kRayCluster, kRayJob}))
    fill(places.object, {"metadata", "annotations", annotation::kIdleTimeout}, Json(value));
}

void fill_cleanup(Places& places, const std::string& value) {
  if (places.job == nullptr) return;
  const JsonView job = *places.job;
  if (job["shutdownAfterJobFinishes"].exists() || job["deletionStrategy"].exists() ||
      !job["clusterSelector"].members().empty())
    return;
  // The CRD fills in 0.
  if (job["ttlSecondsAfterFinished"].integer().value_or(0) == 0)
    value_at(*places.job, {"ttlSecondsAfterFinished"}) = seconds_of(value);
  value_at(*places.job, {"shutdownAfterJobFinishes"}) = true;
}

void fill_deadline(Places& places, const std::string& value) {
  if (places.job != nullptr) fill(*places.job, {"activeDeadlineSeconds"}, seconds_of(value));
}

void fill_auth(Places& places, const std::string& value) {
  const auto chooses_mode = [](const Json* pod) {
    return JsonView(*pod)["containers"][0]["env"].item_with("name", kAuthModeVariable).exists();
  };
  if (places.cluster != nullptr && !JsonView(*places.cluster)["authOptions"].exists() &&
      std::ranges::none_of(places.pods, chooses_mode))
    value_at(*places.cluster, {"authOptions", "mode"}) = value == "true" ? "token" : "disabled";
}

/// It describes the default image, so a head that has another does not get it.
void fill_ray_version(Places& places, const std::string& value) {
  if (places.cluster == nullptr) return;
  const std::string image =
      JsonView(*places.cluster)["headGroupSpec"]["template"]["spec"]["containers"][0]["image"].text();
  if (image.empty() || image == value_of(recorded_in(places.object), kDefaultImage))
    fill(*places.cluster, {"rayVersion"}, Json(value));
}

void fill_image(Places& places, const std::string& value) {
  for (Json* pod : places.pods) {
    Json& ray = array_at(*pod, {"containers"}).at(0);
    if (JsonView(ray)["image"].text().empty()) value_at(ray, {"image"}) = value;
  }
}

Strings names_in(const std::string& list) { return split(replace_all(list, "\n", ","), ','); }

void fill_pull_secrets(Places& places, const std::string& value) {
  JsonArray secrets;
  for (const std::string& name : names_in(value)) secrets.emplace_back(JsonObject{{"name", name}});
  for (Json* pod : places.pods) fill(*pod, {"imagePullSecrets"}, secrets);
}

void fill_pod_context(Places& places, const std::string& value) {
  const Json context = parsed_or_null(parse_yaml_field, value);
  for (Json* pod : places.pods) {
    for (const auto& field : JsonView(context).members())
      fill(*pod, {"securityContext", field.key()}, field.value());
  }
}

void fill_container_contexts(Places& places, const std::string& value) {
  const Json context = parsed_or_null(parse_yaml_field, value);
  for (Json* pod : places.pods) {
    for (const std::string_view list : {"initContainers", "containers"}) {
      for (size_t i = 0; i < JsonView(*pod)[list].items().size(); ++i) {
        for (const auto& field : JsonView(context).members()) {
          // A container's value would override the one that the manifest gives for the whole Pod.
          if (!JsonView(*pod)["securityContext"][field.key()].exists())
            fill(array_at(*pod, {list}).at(i), {"securityContext", field.key()}, field.value());
        }
      }
    }
  }
}

using Check = void (*)(const std::string& value, const FieldPath& path, Problems& problems);

void refuse(const std::string& value, const FieldPath& path, std::string fix, Problems& problems) {
  problems.error(path, fmt::format("cannot be {:?}", abbreviate(value, 100)), std::move(fix));
}

template <bool kMayBeZero>
void check_time(const std::string& value, const FieldPath& path, Problems& problems) {
  const std::optional<Duration> time = parse_duration(value);
  if (!time || (*time == 0s && !kMayBeZero))
    refuse(value, path, "write a time such as 90s, 30m or 2h", problems);
}

void check_switch(const std::string& value, const FieldPath& path, Problems& problems) {
  if (!is_one_of(value, {"true", "false"})) refuse(value, path, R"(write "true" or "false")", problems);
}

void check_image(const std::string& value, const FieldPath& path, Problems& problems) {
  if (!is_alphanumeric_or("._-/:@", value))
    refuse(value, path, "write an image such as rayproject/ray:2.61.0", problems);
}

void check_default_version(const std::string& value, const FieldPath& path, Problems& problems) {
  if (!ray_version_at_least(value, 2, 0)) refuse(value, path, "write a version such as 2.61.0", problems);
}

void check_secrets(const std::string& value, const FieldPath& path, Problems& problems) {
  if (!std::ranges::all_of(names_in(value),
                           [](const std::string& name) { return is_alphanumeric_or(".-", name); }))
    refuse(value, path, "write the names of Secrets, separated by commas", problems);
}

void check_queue(const std::string& value, const FieldPath& path, Problems& problems) {
  if (!is_alphanumeric_or("._-", value) || value.size() > kMaxLabelLength)
    refuse(value, path, "write a queue's name", problems);
}

template <bool kIsOfPod>
void check_context(const std::string& value, const FieldPath& path, Problems& problems) {
  try {
    check_shape(shape::kubernetes(kIsOfPod ? "PodSecurityContext" : "SecurityContext"),
                parse_yaml_field(value), path, Severity::kError, problems);
  } catch (const Error& error) {
    problems.error(path, fmt::format("is not valid YAML: at its {}", error.what()));
  }
}

struct Default {
  const char* key;
  Check check;
  void (*fill)(Places&, const std::string& value);
};

/// The containers' context comes before the Pod's, so that it gives way only to what the manifest says.
constexpr auto kDefaults = std::to_array<Default>({
    {"idle-timeout", check_time<false>, fill_idle_timeout},
    {"clean-up-after", check_time<true>, fill_cleanup},
    {"longest-run", check_time<false>, fill_deadline},
    {"token-auth", check_switch, fill_auth},
    {"ray-version", check_default_version, fill_ray_version},
    {kDefaultImage, check_image, fill_image},
    {"image-pull-secrets", check_secrets, fill_pull_secrets},
    {"security-context", check_context<false>, fill_container_contexts},
    {"pod-security-context", check_context<true>, fill_pod_context},
    {kDefaultQueue, check_queue, nullptr},
});

void fill_in(Json& object, const Default& entry, const std::string& value) {
  if (value.empty() || entry.fill == nullptr) return;
  // Each default finds its places anew, since an added member may move the others.
  Places places = places_in(object);
  entry.fill(places, value);
}

}  // namespace

Problems check_defaults(const StringMap& defaults) {
  Problems problems;
  Strings keys;
  for (const Default& entry : kDefaults) {
    keys.emplace_back(entry.key);
    if (const std::string value = value_of(defaults, entry.key); !value.empty())
      entry.check(value, FieldPath() / "data" / entry.key, problems);
  }
  for (const auto& [key, value] : defaults) {
    if (std::ranges::count(keys, key) > 0) continue;
    const std::optional<std::string> guess = closest_word(key, keys);
    problems.error(FieldPath() / "data" / key, "is not a default",
                   guess ? fmt::format("did you mean {}?", *guess) : "use one of " + join(keys, ", "));
  }
  return problems;
}

std::optional<Json> with_recorded_defaults(JsonView object) {
  if (!object["metadata"]["annotations"][annotation::kDefaults].exists() ||
      find_kind(object["kind"].text()) == nullptr)
    return std::nullopt;
  const StringMap recorded = recorded_in(object);
  Json completed = object.json();
  for (const Default& entry : kDefaults) fill_in(completed, entry, value_of(recorded, entry.key));
  return completed;
}

StringMap defaults_in_effect(JsonView object) {
  const StringMap recorded = recorded_in(object);
  StringMap in_effect;
  for (const Default& entry : kDefaults) {
    const std::string value = value_of(recorded, entry.key);
    if (value.empty()) continue;
    Json completed = object.json();
    fill_in(completed, entry, value);
    if (entry.fill != nullptr && completed == object.json()) continue;
    const bool is_yaml = std::string_view(entry.key).ends_with("context");
    in_effect[entry.key] =
        is_yaml ? to_json_text(parsed_or_null(parse_yaml_field, value)) : join(names_in(value), ", ");
  }
  return in_effect;
}

}  // namespace helio::model
