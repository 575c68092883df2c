#include "cli/flags/akash_flags.h"

#include <algorithm>

#include "akash/gpu_models.h"
#include "akash/sdl/amounts.h"
#include "akash/sdl/judges.h"
#include "base/encoding.h"
#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "model/name_rules.h"
#include "os/system.h"

namespace helio::cli {

void HardwareFlags::declare(Flags& flags) {
  flags.pairs("--count", counts_, "Replicas for each worker group, as GROUP=N, in place of the manifest's");
  flags.repeated("--gpu-model", gpu_models_, "MODEL[:RAM][:sxm|pcie]",
                 "A GPU model to accept, such as a100:80Gi; repeat the flag to accept several");
  flags.choice("--storage-class", choices.storage_class, {"default", "beta1", "beta2", "beta3"},
               "The storage class of persistent volumes");
  flags.pairs("--placement-attribute", choices.placement_attributes,
              "Attributes that a provider must have, such as region=us-west");
  flags.repeated("--signed-by", choices.auditors, "ADDRESS",
                 "Accept only providers signed by this auditor; if repeated, by any of them");
}

void HardwareFlags::check() {
  for (const auto& [key, value] : choices.placement_attributes) {
    if (!akash::is_attribute_key(key))
      throw UsageError("--placement-attribute: {:?} is not an attribute's name", key);
  }
  for (const auto& [group, text] : counts_) {
    choices.replicas[group] = parse_integer(text).value_or(-1);
    if (choices.replicas[group] < 0 || choices.replicas[group] > INT32_MAX)
      throw UsageError("--count {}: {:?} is not a whole number from 0", group, text);
  }
  try {
    choices.gpu_models = akash::read_gpu_models(join(gpu_models_, ","));
    akash::check_gpu_models_exist(Json(choices.gpu_models));
  } catch (const Error& error) {
    throw UsageError("--gpu-model: {}", error.what());
  }
  constexpr size_t kTokenBytes = 32;
  choices.spare_token = to_hex(os::random_bytes(kTokenBytes));
}

void AkashFlags::declare(Flags& flags) {
  flags.heading(kHeading);
  flags.option("--name", choices_.name, "NAME", "Which object to export, if the file has several");
  hardware_.declare(flags);
  flags.option("--price", choices_.price, "AMOUNT",
               "The most to pay per replica and block; by default 1000 per CPU and 10000 per GPU");
  flags.choice("--denom", choices_.denomination, {"uact", "uakt"}, "The currency of --price");
  flags.option("--placement", choices_.placement, "NAME", "The name of the SDL's placement");
  flags.option("--token-file", token_file_, "FILE",
               "Read the cluster's token from this file, or write a new token there if it does not exist");
  flags.toggle("--without-auth", choices_.without_auth,
               "Turn off token authentication, so that anyone on the internet can run code on the cluster");
}

void AkashFlags::check() {
  const double price = parse_real(choices_.price).value_or(0);
  if (!choices_.price.empty() &&
      (!akash::is_decimal(choices_.price) || price < 1e-6 || price > 1e7 || choices_.price.size() > 18))
    throw UsageError("--price: {:?} is not a number from 0.000001 to 10000000", choices_.price);
  if (!model::is_dns_label(choices_.placement))
    throw UsageError("--placement: {:?} is not a name of lower-case letters, digits and dashes",
                     choices_.placement);
  hardware_.check();
  if (choices_.without_auth && !token_file_.empty())
    throw UsageError("--without-auth cannot be combined with --token-file");
}

void AkashFlags::read_token() {
  std::error_code unreadable;
  if (token_file_.empty() || !std::filesystem::exists(token_file_, unreadable)) return;
  choices_.given_token = trim(os::read_file(token_file_));
  if (choices_.given_token.empty() ||
      !std::ranges::all_of(choices_.given_token, [](char c) { return c > ' ' && c < '\x7f'; }))
    throw Error("--token-file: {} must hold one word of ASCII", token_file_);
}

int AkashFlags::render(const model::Manifest& manifest, std::string_view format) {
  read_token();
  const akash::Export exported = akash::export_sdl(manifest, choices_);
  if (!report(exported.findings)) return 1;
  if (!token_file_.empty() && choices_.given_token.empty())
    os::write_private_file(token_file_, exported.token + "\n");
  print_object(exported.sdl, format);
  say_where_token_is(exported.token);
  return 0;
}

void AkashFlags::say_where_token_is(const std::string& token) const {
  if (token.empty()) {
    print_line("Warning: there is no token, so anyone who finds the dashboard can run code on the cluster");
    return;
  }
  const std::string file = token_file_.empty() ? "" : ", and in " + token_file_;
  print_note(
      fmt::format("{} token is in the SDL, as RAY_AUTH_TOKEN of each service{}. Keep the SDL private; the "
                  "provider can read the token.",
                  token == choices_.spare_token ? "A new" : "Your", file));
}

}  // namespace helio::cli
