#pragma once

#include <string_view>
#include <vector>

#include "base/document.h"

namespace helio {

enum class YamlDialect : uint8_t {
  kKubectl,
  /// Such words as `yes` and `off` are text, `<<` overrides nothing, and an empty document counts.
  kVersion12,
};

/// The non-empty documents of a YAML stream. Throws SyntaxError.
std::vector<Document> read_yaml(std::string_view text, YamlDialect dialect = YamlDialect::kKubectl);

}  // namespace helio
