#include "server/convert/autoscaler_options.h"

#include "server/convert/checks.h"
#include "server/convert/messages.h"
#include "server/convert/variables.h"
#include "server/convert/volumes.h"

namespace helio::server {
namespace {

using From = proto::EnvValueFrom;

void add_variables(const proto::EnvironmentVariables& message, const FieldPath& path, Json& options) {
  for (const Variable& variable : variables_in(message, path)) {
    if (variable.source == From::CONFIGMAP || variable.source == From::SECRET) {
      Json& whole = array_at(options, {"envFrom"}).emplace_back(nullptr);
      value_at(whole, {variable.source == From::SECRET ? "secretRef" : "configMapRef", "name"}) =
          variable.holder;
    } else {
      array_at(options, {"env"}).push_back(variable.entry());
    }
  }
}

void read_variables(JsonView options, proto::AutoscalerOptions& message) {
  for (const Json& entry : options["env"].items()) Variable::from(entry).add_to(*message.mutable_envs());
  for (size_t i = 0; i < options["envFrom"].items().size(); ++i) {
    const JsonView whole = options["envFrom"][i];
    const bool is_secret = whole["secretRef"].exists();
    const Variable variable{std::to_string(i), "", is_secret ? From::SECRET : From::CONFIGMAP,
                            whole[is_secret ? "secretRef" : "configMapRef"]["name"].text()};
    variable.add_to(*message.mutable_envs());
  }
}

}  // namespace

Json autoscaler_options_of(const proto::AutoscalerOptions& message, const FieldPath& path) {
  if (message.idletimeoutseconds() < 0) refuse(path / "idleTimeoutSeconds", "it is negative");
  Json options = JsonObject();
  set_if_any(options, {"idleTimeoutSeconds"}, message.idletimeoutseconds());
  set_if_any(options, {"upscalingMode"}, Json(message.upscalingmode()));
  set_if_any(options, {"image"}, Json(message.image()));
  set_if_any(options, {"imagePullPolicy"}, Json(checked_pull_policy(message.imagepullpolicy(), path)));
  set_if_any(options, {"volumeMounts"}, mounts_of(message.volumes(), path / "volumes"));
  add_variables(message.envs(), path / "envs", options);
  if (!message.cpu().empty() || !message.memory().empty()) {
    value_at(options, {"resources"}) =
        fixed_resources(message.cpu().empty() ? "500m" : message.cpu(),
                        message.memory().empty() ? "512Mi" : message.memory(), path);
  }
  return options;
}

void read_autoscaler_options(JsonView options, proto::AutoscalerOptions& message) {
  message.set_idletimeoutseconds(int32_in(options["idleTimeoutSeconds"]));
  message.set_upscalingmode(options["upscalingMode"].text());
  message.set_image(options["image"].text());
  message.set_imagepullpolicy(options["imagePullPolicy"].text());
  message.set_cpu(quantity_in(options["resources"]["limits"]["cpu"]));
  message.set_memory(quantity_in(options["resources"]["limits"]["memory"]));
  read_variables(options, message);
  read_mounts(options["volumeMounts"], *message.mutable_volumes());
}

}  // namespace helio::server
