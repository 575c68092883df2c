#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Parses sizes and CPU counts as each of Akash's two parsers (Go and TypeScript) does, since they differ.
namespace helio::akash {

inline constexpr int64_t kMiB = int64_t{1} << 20U;
inline constexpr int64_t kGiB = kMiB << 10U;

std::optional<int64_t> bytes_for_go(std::string_view size);
std::optional<int64_t> bytes_for_typescript(std::string_view size);
std::optional<int64_t> millicpus_for_go(std::string_view units);

/// Whether `text` is digits with an optional fraction, such as "2" or "0.5".
bool is_decimal(std::string_view text);

/// Formats a size so that both parsers and Kubernetes read it alike, rounding up to a whole Ki if needed.
std::string size_text(int64_t bytes);
std::string cpu_text(int64_t millicpus);

}  // namespace helio::akash
