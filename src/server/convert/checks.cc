#include "server/convert/checks.h"

#include <cmath>

#include "base/kubernetes/quantity.h"
#include "model/name_rules.h"

namespace helio::server {

void refuse(const FieldPath& field, std::string_view cause) {
  throw Failure(Code::kInvalidArgument, fmt::format("{}: {}", field.text(), cause));
}

void require(bool is_given, const FieldPath& field) {
  if (!is_given) refuse(field, "it is required");
}

void require(const std::string& text, const FieldPath& field) { require(!text.empty(), field); }

std::string checked_quantity(const std::string& text, const FieldPath& field) {
  const std::optional<Quantity> quantity = Quantity::parse(text);
  if (!quantity || quantity->is_negative())
    refuse(field, fmt::format("{:?} is not a quantity, such as 500m or 4Gi", text));
  return quantity->text();
}

double checked_amount(float amount, const FieldPath& field) {
  if (!std::isfinite(amount) || amount < 0) refuse(field, fmt::format("{} is not a number from 0", amount));
  return parse_real(fmt::format("{}", amount)).value_or(0);
}

std::string checked_pull_policy(const std::string& policy, const FieldPath& path) {
  if (!policy.empty() && policy != "Always" && policy != "IfNotPresent")
    refuse(path / "imagePullPolicy", fmt::format("{:?} is not Always or IfNotPresent", policy));
  return policy;
}

Json fixed_resources(const std::string& cpu, const std::string& memory, const FieldPath& path) {
  const JsonObject amounts{{"cpu", checked_quantity(cpu, path / "cpu")},
                           {"memory", checked_quantity(memory, path / "memory")}};
  return JsonObject{{"requests", amounts}, {"limits", amounts}};
}

void check_namespace(const std::string& ns) {
  const FieldPath field = FieldPath() / "namespace";
  require(ns, field);
  if (!model::is_dns_label(ns)) refuse(field, fmt::format("{:?} cannot be the name of a namespace", ns));
}

void check_same_namespace(const std::string& ns, const std::string& inner, const FieldPath& path) {
  check_namespace(ns);
  if (inner != ns)
    refuse(path / "namespace", fmt::format("it is {:?}, but the request is for {:?}", inner, ns));
}

void check_name(const std::string& name, const FieldPath& field) {
  require(name, field);
  if (!model::is_dns_subdomain(name))
    refuse(field, fmt::format("{:?} is not a name of lower-case letters, digits, dashes and dots", name));
}

void check_label_value(const std::string& value, const FieldPath& field) {
  if (!model::is_label_value(value))
    refuse(
        field,
        fmt::format("{:?} cannot be a label's value: up to 63 letters, digits, dashes, underscores and dots",
                    value));
}

}  // namespace helio::server
