#pragma once

#include <string_view>

/// Kubernetes' rules for names and labels.
namespace helio::model {

inline constexpr size_t kMaxLabelLength = 63;

/// Lower-case letters, digits and dashes, with a letter or digit at each end (RFC 1123).
bool is_dns_label(std::string_view text);
/// A DNS label that starts with a letter, as the name of a Service must (RFC 1035).
bool is_service_name(std::string_view text);
bool is_dns_subdomain(std::string_view text);
bool is_label_key(std::string_view text);
bool is_label_value(std::string_view text);
/// Such as vpc.amazonaws.com/efa.
bool is_extended_resource_name(std::string_view text);
/// Such as hugepages-2Mi.
bool is_huge_page_resource(std::string_view text);

}  // namespace helio::model
