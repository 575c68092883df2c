#pragma once

#include <string_view>
#include <vector>

#include "base/document.h"

namespace helio {

/// The non-empty documents of a YAML stream. Throws SyntaxError.
std::vector<Document> read_yaml(std::string_view text, YamlDialect dialect = YamlDialect::kKubectl);

}  // namespace helio
