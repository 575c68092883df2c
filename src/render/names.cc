#include "render/names.h"

#include <cctype>

#include <fmt/format.h>

#include "base/encoding.h"
#include "layout/service_names.h"
#include "model/annotations.h"
#include "model/name_rules.h"

namespace helio::render {
namespace {

constexpr size_t kMaxStemLength = 50;

std::string tail(std::string_view text, size_t length) {
  return std::string(text.substr(text.size() - std::min(text.size(), length)));
}

}  // namespace

std::string tail50(std::string_view name) {
  std::string cut = tail(name, kMaxStemLength);
  if (!cut.empty() && std::isalpha(static_cast<unsigned char>(cut[0])) == 0) cut[0] = 'r';
  return cut;
}

std::string identifier(std::string_view owner_name, std::string_view node_type) {
  std::string cut = tail(fmt::format("{}-{}", owner_name, node_type), model::kMaxLabelLength);
  if (std::isalnum(static_cast<unsigned char>(cut[0])) == 0) cut[0] = 'r';
  return cut;
}

std::string pod_name_prefix(const model::RayCluster& cluster, const model::GroupSpec& group) {
  const std::string stem = group.is_head ? cluster.meta.ref.name : cluster.meta.ref.name + "-" + group.name;
  std::string cut = to_lower(stem.substr(0, kMaxStemLength));
  // A dot followed by a dash is not valid in a name.
  if (cut.ends_with('.')) cut.pop_back();
  return cut + (group.is_head ? "-head-" : "-worker-");
}

std::string head_service_name(const model::RayCluster& cluster) {
  return cluster.spec["headGroupSpec"]["headService"]["metadata"]["name"].text_or(cluster.meta.ref.name +
                                                                                  layout::kHeadServiceSuffix);
}

std::string head_service_host(const model::RayCluster& cluster, const Settings& settings) {
  return fmt::format("{}.{}.svc.{}", head_service_name(cluster), cluster.meta.ref.ns,
                     settings.cluster_domain);
}

std::string auth_secret_name(const model::RayCluster& cluster) {
  if (!cluster.spec.auth.secret_name.empty()) return cluster.spec.auth.secret_name;
  const std::string other = lookup(cluster.meta.annotations, annotation::kTokenSecret);
  return other.empty() ? tail50(cluster.meta.ref.name) : other;
}

std::string autoscaler_account_name(const model::RayCluster& cluster) {
  return JsonView(cluster.spec.head.pod_template)["spec"]["serviceAccountName"].text_or(
      tail50(cluster.meta.ref.name));
}

std::string name_suffix(std::string_view seed) {
  // No vowels, so that no word is spelt by chance.
  constexpr std::string_view kAlphabet = "bcdfghjklmnpqrstvwxz2456789";
  std::string suffix = Sha1().add(seed).digest().substr(0, kSuffixLength);
  for (char& c : suffix) c = kAlphabet[static_cast<unsigned char>(c) % kAlphabet.size()];
  return suffix;
}

}  // namespace helio::render
