
#include <fmt/format.h>

#include "akash/export/parts.h"
#include "akash/ray_start.h"
#include "layout/ports.h"
#include "layout/start_flags.h"

namespace helio::akash {
namespace {

constexpr const char* kEveryInterface = "0.0.0.0";

/// Fails at the start, and not hours later when the job saves its first checkpoint.
std::string require_folder(const std::string& path) {
  return fmt::format("if ! mkdir -p {0} || ! test -w {0}; then echo Only root can write to {0}; exit 1; fi",
                     shell_word(path));
}

/// Builds a service's start script. A command that does more after `ray start` is kept as written, as far as
/// possible. Any other command is parsed and rebuilt with our flags.
class StartCommandExporter {
 public:
  StartCommandExporter(const Source& source, const Hardware& hardware, const layout::HeadAddress& head,
                       Problems& problems)
      : source_(source), hardware_(hardware), head_(head), problems_(problems), group_(source.group) {
    object_at(array_at(group_.pod_template, {"spec", "containers"}).at(0), {"resources"}) =
        JsonObject{{"limits", hardware.limits}};
  }

  Program build(const ObjectMeta& identity) && {
    read_command(identity);
    if (const std::string folder = source_.container()["workingDir"].text(); !folder.empty())
      script_.text = trim(fmt::format("cd {} || exit\n{}", shell_word(folder), script_.text));
    for (const std::string& folder : hardware_.folders) {
      // An imported SDL has the line already.
      if (const std::string line = require_folder(folder); !contains(script_.text, line))
        script_.text = trim(line + "\n" + script_.text);
    }
    const std::string guard(group_.is_head && source_.must_check_version ? kRefuseOldRay : "");
    if (is_verbatim_) {
      fit_own_start();
      script_.text = guard + script_.text;
    } else {
      script_.text = trim(fmt::format("{}\n{}{}exec {}", script_.text, guard, kRaiseFileLimit, our_start()));
    }
    const RayStart start =
        RayStart::in(script_.text).value_or(RayStart{.flags = group_.ray_start_params, .before = ""});
    check(start);
    return {{"/bin/bash", script_.needs_login ? "-lc" : "-c"},
            (group_.is_head ? "" : wait_for(head_)) + script_.text,
            {},
            start.number("port", layout::kGcsPort),
            start.number("dashboard-port", layout::kDashboardPort)};
  }

 private:
  [[nodiscard]] std::string our_start() const {
    model::ClusterSpec fixed = source_.spec;
    fixed.autoscaling = false;
    layout::StartFlags flags = layout::start_flags(fixed, group_, head_);
    flags.emplace("object-store-memory", std::to_string(hardware_.object_store_bytes));
    flags[group_.is_head ? "dashboard-host" : "address"] = group_.is_head ? kEveryInterface : head_.text();
    // Ray detects the node's IP address by itself.
    flags.erase("node-ip-address");
    return layout::start_command(group_.is_head, flags);
  }

  void read_command(const ObjectMeta& identity) {
    const Strings words = layout::command_words(source_.container().value);
    script_.text = from_one_command(trim(join(words, " ")));
    const JsonView annotations = JsonView(group_.pod_template)["metadata"]["annotations"];
    is_verbatim_ = contains(script_.text, "ray start") ||
                   to_lower(lookup(identity.annotations, model::kOverwriteCommand)) == "true" ||
                   to_lower(annotations[model::kOverwriteCommand].text()) == "true";
    if (!is_verbatim_) {
      script_.text = from_one_command(layout::setup_script(words));
      return;
    }
    script_ = Script::of(words);
    for (const char* form :
         {"$KUBERAY_GEN_RAY_START_CMD", "${KUBERAY_GEN_RAY_START_CMD}", "$(KUBERAY_GEN_RAY_START_CMD)"})
      script_.text = replace_all(script_.text, form, our_start());
    if (script_.text.empty())
      problems_.error(source_.container()["command"].path,
                      "is required, since the operator's own is turned off");
    if (const std::optional<RayStart> own = RayStart::in(script_.text); own && own->is_plain) {
      is_verbatim_ = false;
      group_.ray_start_params = own->flags;
      script_.text = without_added_lines(own->before, head_);
    }
  }

  void fit_own_start() {
    const std::optional<RayStart> own = RayStart::in(script_.text);
    if (!own) {
      problems_.warn(
          kNotCarried, source_.container()["command"].path, "has no ray start that can be checked",
          group_.is_head ? "see that it has --dashboard-host=0.0.0.0" : "see that it joins " + head_.text());
    } else if (own->is_head && !own->flags.contains("dashboard-host")) {
      script_.text.insert(own->flags_at, fmt::format(" --dashboard-host={}", kEveryInterface));
    } else {
      script_.text = own->joining(head_, script_.text);
    }
  }

  void check(const RayStart& start) {
    const auto refuse = [&](const char* flag, std::string_view cause) {
      const bool is_param = source_.group.ray_start_params.contains(flag) && !is_verbatim_;
      problems_.error(is_param ? group_.path / "rayStartParams" / flag : source_.container().path,
                      fmt::format("--{} {}", flag, cause));
    };
    if (to_lower(start.flag("include-dashboard")) == "false")
      refuse("include-dashboard", "turns off the only way into the cluster on Akash");
    if (start.is_head && start.flag("dashboard-host") != kEveryInterface)
      refuse("dashboard-host", "must be 0.0.0.0, as the dashboard is the only way in");
    if (start.flags.contains("enable-resource-isolation"))
      refuse("enable-resource-isolation", "needs control groups that a provider does not let Ray write");
    for (const char* flag : {"port", "dashboard-port"}) {
      if (start.is_head && start.flags.contains(flag) && start.number(flag, 0) == 0)
        refuse(flag, "must be a plain number, as the SDL has to list it");
    }
  }

  const Source& source_;
  const Hardware& hardware_;
  const layout::HeadAddress& head_;
  Problems& problems_;
  model::GroupSpec group_;  ///< A copy of the group, with the limits it will have on Akash.
  Script script_;
  bool is_verbatim_ = false;
};

}  // namespace

Program start_of(const Source& source, const Hardware& hardware, const layout::HeadAddress& head,
                 const ObjectMeta& identity, Problems& problems) {
  return StartCommandExporter(source, hardware, head, problems).build(identity);
}

}  // namespace helio::akash
