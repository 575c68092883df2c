#include "base/encoding.h"
#include "base/error.h"
#include "cli/verb.h"
#include "kube/auth/access.h"
#include "model/name_rules.h"
#include "os/event_loop.h"
#include "os/log.h"
#include "webhook/server.h"

namespace helio::cli {
namespace {

std::string decoded(std::string_view flag, const std::string& text) {
  std::optional<std::string> bytes = from_base64(text);
  if (!bytes) throw Error("{} is not base64", flag);
  return std::move(*bytes);
}

class Webhook final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "webhook",
            .summary = "Serve the webhook that configures KubeRay's TPU Pods, in place of Google's webhook",
            .footer = "Heliostat's operator does not need it. Without a certificate flag, it reads\n" +
                      settings_.certificate_file + " and tls.key.",
            .examples = {"helio webhook --self-signed tpu-webhook",
                         "helio webhook --tls-cert-file tls.crt --tls-private-key-file tls.key"}};
  }

  void declare(Flags& flags) override {
    flags.option("--bind-address", settings_.address, "ADDR", "The address to serve HTTPS on");
    flags.option("--kube-config-path", kubeconfig_, "FILE",
                 "The kubeconfig; by default KUBECONFIG, the Pod's service account, or ~/.kube/config");
    flags.option("--tls-cert-file", certificate_file_, "FILE",
                 "The TLS certificate; it is read again whenever it changes");
    flags.option("--tls-private-key-file", key_file_, "FILE", "The private key for --tls-cert-file");
    flags.option("--server-cert", certificate_, "BASE64", "The TLS certificate itself, in place of a file");
    flags.option("--server-key", key_, "BASE64", "The private key for --server-cert");
    flags.option("--self-signed", settings_.self_signed_name, "NAME",
                 "Make a certificate for this Service, store it in the Secret of the same name, and have the "
                 "webhook configurations of that name trust it");
    flags.option("-v,--v", verbosity_, "Verbosity; above 0, every admission review is logged");
    flags.ignored_option("--ca-cert");
  }

  int run(const StringMap& environment) override {
    choose_certificate();
    settings_.find_access = [&] { return kube::find_access({.kubeconfig = kubeconfig_}, environment); };
    // Fail now if the named kubeconfig is unusable, not when the first Pod needs it.
    if (!kubeconfig_.empty()) settings_.find_access();
    log::configure({.level = verbosity_ > 0 ? log::Level::kDebug : log::Level::kInfo, .file = ""});
    os::block_on(webhook::run_webhook(settings_));
    return 0;
  }

 private:
  void choose_certificate() {
    const std::string& name = settings_.self_signed_name;
    if (certificate_.empty() != key_.empty()) throw Error("--server-cert and --server-key need each other");
    if (certificate_file_.empty() != key_file_.empty())
      throw Error("--tls-cert-file and --tls-private-key-file need each other");
    if (std::ranges::count(Strings{key_, key_file_, name}, "") < 2)
      throw Error("give only one of --server-cert, --tls-cert-file and --self-signed");
    if (!name.empty() && !model::is_service_name(name))
      throw Error("--self-signed: {:?} is not a Service's name", name);
    if (!key_.empty())
      settings_.fixed_certificate = {decoded("--server-cert", certificate_), decoded("--server-key", key_)};
    if (key_file_.empty()) return;
    settings_.certificate_file = certificate_file_;
    settings_.key_file = key_file_;
  }

  webhook::Settings settings_;
  std::string kubeconfig_;
  std::string certificate_file_;
  std::string key_file_;
  std::string certificate_;
  std::string key_;
  int64_t verbosity_ = 0;
};

}  // namespace

void add_webhook(Verbs& verbs) { verbs.push_back(std::make_unique<Webhook>()); }

}  // namespace helio::cli
