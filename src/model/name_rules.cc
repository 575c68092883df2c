#include "model/name_rules.h"

#include <cctype>

#include "base/kubernetes/quantity.h"
#include "base/text.h"

namespace helio::model {
namespace {

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

/// Letters and digits, with `inner` also allowed away from the ends.
bool is_word(std::string_view text, std::string_view inner) {
  return !text.empty() && is_alphanumeric(text.front()) && is_alphanumeric(text.back()) &&
         is_alphanumeric_or(inner, text);
}

}  // namespace

bool is_dns_label(std::string_view text) {
  return text.size() <= kMaxLabelLength && is_word(text, "-") && text == to_lower(text);
}

bool is_service_name(std::string_view text) { return is_dns_label(text) && text.front() >= 'a'; }

bool is_dns_subdomain(std::string_view text) {
  constexpr size_t kMaxLength = 253;
  return text.size() <= kMaxLength && is_word(text, "-.") && text == to_lower(text) &&
         !contains(text, "..") && !contains(text, ".-") && !contains(text, "-.");
}

bool is_label_key(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash != std::string_view::npos && !is_dns_subdomain(text.substr(0, slash))) return false;
  const std::string_view name = slash == std::string_view::npos ? text : text.substr(slash + 1);
  return !name.empty() && is_label_value(name);
}

bool is_label_value(std::string_view text) {
  return text.empty() || (text.size() <= kMaxLabelLength && is_word(text, "-_."));
}

bool is_extended_resource_name(std::string_view text) {
  return is_label_key(text) && contains(text, "/") && !contains(text, "kubernetes.io/") &&
         !text.starts_with("requests.");
}

bool is_huge_page_resource(std::string_view text) {
  constexpr std::string_view kPrefix = "hugepages-";
  return text.starts_with(kPrefix) && is_label_key(text) && Quantity::parse(text.substr(kPrefix.size()));
}

}  // namespace helio::model
