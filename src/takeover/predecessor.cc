#include <algorithm>

#include "base/error.h"
#include "operator/settings.h"
#include "render/labels.h"
#include "takeover/preflight.h"

namespace helio::takeover {
namespace {

namespace label = render::label;

/// Parses flags as Go does: one dash or two, and the value after `=` or as the next word.
StringMap flags_in(const Strings& arguments) {
  StringMap flags;
  std::string last;
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('-')) {
      flags[last] = argument;
      continue;
    }
    const std::string flag = argument.substr(std::min(argument.find_first_not_of('-'), argument.size()));
    last = flag.substr(0, flag.find('='));
    flags[last] = last == flag ? "true" : flag.substr(last.size() + 1);
  }
  return flags;
}

/// Whether `apply` changes the default settings. Also true if it throws.
template <class Apply>
bool changes_settings(const Apply& apply) {
  op::Settings changed;
  try {
    apply(changed);
  } catch (const Error&) {
    return true;
  }
  return changed != op::Settings();
}

void compare_flags(const StringMap& flags, const render::Installation& installation, Strings& notes) {
  if (flags.contains("config"))
    notes.emplace_back("has a config file; install with the chart, which takes the same settings");
  const std::string scheduler =
      lookup(flags, "enable-batch-scheduler") == "true" ? "volcano" : lookup(flags, "batch-scheduler");
  if (!scheduler.empty() && scheduler != installation.batch_scheduler)
    notes.push_back("uses a batch scheduler; add --batch-scheduler " + scheduler);
  if (lookup(flags, "enable-leader-election") == "false")
    notes.emplace_back("holds no Lease; stop it before installing");
  if (lookup(flags, "use-kubernetes-proxy") == "true" && !installation.use_kubernetes_proxy) {
    notes.emplace_back("reaches dashboards through the API server; add --use-kubernetes-proxy");
  }
  if (const std::string watched = lookup(flags, "watch-namespace");
      !watched.empty() && installation.watched_namespaces.empty()) {
    notes.push_back("watches only some namespaces; add --watch-namespace " + watched);
  }
  for (const std::string& gate : split(lookup(flags, "feature-gates"), ',')) {
    if (!contains(installation.feature_gates, gate) &&
        changes_settings([&](op::Settings& settings) { op::apply_feature_gates(gate, settings); })) {
      notes.push_back(fmt::format("has the gate {}; add it to --feature-gates", gate));
    }
  }
}

}  // namespace

bool is_kuberay(JsonView deployment) {
  // KubeRay's chart puts the component label only on the Pod template.
  const JsonView labels = deployment["spec"]["template"]["metadata"]["labels"];
  return labels[label::kComponent].text() == label::kCreatedByValue &&
         labels[label::kPartOf].text() != "heliostat";
}

Strings differences_from(JsonView deployment, const render::Installation& installation) {
  const JsonView container = deployment["spec"]["template"]["spec"]["containers"][0];
  const StringMap flags = flags_in(container["args"].texts());
  Strings notes;
  const std::string chosen = lookup(flags, "leader-election-namespace");
  if (const std::string ns = chosen.empty() ? deployment["metadata"]["namespace"].text() : chosen;
      ns != installation.ns) {
    notes.push_back(
        fmt::format("holds its Lease in {0}, so both operators could act at once; add --namespace {0}", ns));
  }
  for (const JsonView variable : container["env"].items()) {
    const std::string name = variable["name"].text();
    const std::string value = variable["value"].text();
    if (lookup(installation.environment, name) != value &&
        changes_settings([&](op::Settings& settings) { op::apply_environment({{name, value}}, settings); })) {
      notes.push_back(fmt::format("sets {0}; add --env {0}={1}", name, value));
    }
  }
  compare_flags(flags, installation, notes);
  return notes;
}

}  // namespace helio::takeover
