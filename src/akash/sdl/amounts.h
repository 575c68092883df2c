#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Sizes and CPUs, which Akash's two parsers read differently.
namespace helio::akash {

inline constexpr int64_t kMiB = int64_t{1} << 20U;
inline constexpr int64_t kGiB = kMiB << 10U;

std::optional<int64_t> bytes_for_go(std::string_view size);
std::optional<int64_t> bytes_for_typescript(std::string_view size);
std::optional<int64_t> millicpus_for_go(std::string_view units);

/// Digits, with at most one point between some of them.
bool is_decimal(std::string_view text);

/// In a form that both parsers and Kubernetes read alike, rounded up to a whole Ki if need be.
std::string size_text(int64_t bytes);
std::string cpu_text(int64_t millicpus);

}  // namespace helio::akash
