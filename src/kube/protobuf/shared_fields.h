#pragma once

#include <array>

#include "kube/protobuf/message.h"

// Messages that occur both in volumes and elsewhere in a Pod.
namespace helio::kube::protobuf {

using enum Field::Type;

inline constexpr auto kLocalReference = std::to_array<Field>({{1, "name"}});
inline constexpr auto kFieldSelector = std::to_array<Field>({{1, "apiVersion"}, {2, "fieldPath"}});
inline constexpr auto kResourceSelector =
    std::to_array<Field>({{1, "containerName"}, {2, "resource"}, {3, "divisor", kQuantity}});
inline constexpr auto kResources =
    std::to_array<Field>({{1, "limits", kQuantityMap}, {2, "requests", kQuantityMap}});
inline constexpr auto kRequirement =
    std::to_array<Field>({{1, "key"}, {2, "operator"}, {3, "values", kTexts}});
inline constexpr auto kLabelSelector =
    std::to_array<Field>({{1, "matchLabels", kTextMap}, {2, "matchExpressions", kMessages, kRequirement}});

}  // namespace helio::kube::protobuf
