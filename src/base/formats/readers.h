#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/document.h"

/// The two parsers behind `parse_documents`.
namespace helio {

/// Parses a sequence of JSON objects, with positions. Returns nullopt if `text` holds anything else.
std::optional<std::vector<Document>> read_json_stream(std::string_view text);

/// The non-empty documents of a YAML stream. Throws SyntaxError.
std::vector<Document> read_yaml(std::string_view text, YamlDialect dialect = YamlDialect::kKubectl);

}  // namespace helio
