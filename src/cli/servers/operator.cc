#include "operator/operator.h"

#include "cli/verb.h"
#include "os/event_loop.h"
#include "os/log.h"

namespace helio::cli {
namespace {

log::Encoding encoding_named(std::string_view name) {
  return name == "console" ? log::Encoding::kConsole : log::Encoding::kJson;
}

/// As zap reads it: a name, or a number that is more verbose the higher it is.
log::Level level_named(const std::string& name) {
  if (name == "debug" || parse_integer(name).value_or(0) > 0) return log::Level::kDebug;
  if (name == "info" || name == "0") return log::Level::kInfo;
  if (name == "warn") return log::Level::kWarning;
  if (name == "error" || name == "panic") return log::Level::kError;
  throw Error("--zap-log-level is {:?}; use debug, info, warn or error", name);
}

void declare_setting(const op::Setting& setting, Flags& flags) {
  const Strings words = split(setting.flag, ' ');
  const std::string help(setting.help);
  const Strings choices = split(words.back(), '|');
  if (auto* const* value = std::get_if<bool*>(&setting.value)) flags.toggle(words[0], **value, help);
  if (auto* const* value = std::get_if<int64_t*>(&setting.value)) flags.option(words[0], **value, help);
  if (auto* const* value = std::get_if<double*>(&setting.value)) flags.option(words[0], **value, help);
  auto* const* text = std::get_if<std::string*>(&setting.value);
  if (text != nullptr && choices.size() > 1) flags.choice(words[0], **text, choices, help);
  if (text != nullptr && choices.size() == 1) flags.option(words[0], **text, words.back(), help);
}

class Operator final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "operator",
        .summary = "Run the operator, which manages Ray's clusters, jobs and services on Kubernetes",
        .footer = "It takes KubeRay's flags, config file and environment variables.",
        .examples = {"helio operator", "helio operator --watch-namespace team-a,team-b --enable-metrics"}};
  }

  void declare(Flags& flags) override {
    flags.option("--kubeconfig", kubeconfig_, "FILE",
                 "Default KUBECONFIG, the Pod's service account, or ~/.kube/config");
    flags.option("--context", context_, "NAME", "Default the kubeconfig's current context");
    flags.option("--config", config_file_, "FILE",
                 "A file of settings that replaces the flags below, except --feature-gates");
    for (const op::Setting& setting : op::table_of(settings_)) {
      if (!setting.flag.empty()) declare_setting(setting, flags);
    }
    flags.option("--feature-gates", feature_gates_, "A=true,B=false", "KubeRay's feature gates");
    flags.option("--batch-scheduler", batch_scheduler_, "NAME",
                 "volcano, yunikorn, kai-scheduler or scheduler-plugins");
    flags.toggle("--enable-batch-scheduler", enable_batch_scheduler_, "The older way to choose volcano");
    flags.option("--zap-log-level", log_level_, "LEVEL", "debug, info, warn or error");
    flags.ignored_option("--zap-stacktrace-level,--zap-time-encoding,--collector-image");
    flags.ignored_toggle("--zap-devel,--forced-cluster-upgrade");
  }

  int run(const StringMap& environment) override {
    op::apply_batch_scheduler(batch_scheduler_, enable_batch_scheduler_, settings_);
    if (!config_file_.empty()) settings_ = op::read_config(os::read_file(config_file_), config_file_);
    op::apply_feature_gates(feature_gates_, settings_);
    op::apply_environment(environment, settings_);
    op::check(settings_);
    log::configure({.level = level_named(log_level_),
                    .stdout_encoding = encoding_named(settings_.log_stdout_encoder),
                    .file = settings_.log_file,
                    .file_encoding = encoding_named(settings_.log_file_encoder)});
    os::block_on(op::run_operator(
        settings_, kube::find_access({.kubeconfig = kubeconfig_, .context = context_}, environment)));
    return 0;
  }

 private:
  op::Settings settings_;
  std::string kubeconfig_;
  std::string context_;
  std::string config_file_;
  std::string feature_gates_;
  std::string batch_scheduler_;
  bool enable_batch_scheduler_ = false;
  std::string log_level_ = "info";
};

}  // namespace

void add_operator(Verbs& verbs) { verbs.push_back(std::make_unique<Operator>()); }

}  // namespace helio::cli
