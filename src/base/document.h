#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "base/problem.h"

namespace helio {

/// Both count from 1.
struct Position {
  size_t line = 1;
  size_t column = 1;

  /// Moves past `text`.
  void advance(std::string_view text);
  auto operator<=>(const Position&) const = default;
};

/// Where the parts of a value were written. Aliases share their anchor's subtree.
struct SourceMap {
  struct Entry {
    Position position;  ///< Of the key, or of the list item.
    std::shared_ptr<const SourceMap> inside;

    /// The entry of `path` or, if that field was not written, of the nearest one around it.
    [[nodiscard]] Entry find(const FieldPath& path) const;
  };

  std::map<FieldPath::Step, Entry> entries;
};

/// One YAML or JSON document with the positions of its fields.
struct Document {
  Json value;
  SourceMap::Entry source;
  Problems warnings = {};
};

class SyntaxError : public Error {
 public:
  SyntaxError(Position position, Problem problem);

  [[nodiscard]] Position position() const { return position_; }
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  /// "file:line:column: problem"
  [[nodiscard]] Error in_file(const std::string& file) const;

 private:
  Position position_;
  std::shared_ptr<const Problem> problem_;  // Shared, as copying an exception must not throw.
};

enum class YamlDialect : uint8_t {
  kKubectl,
  /// For the YAML inside a field of a manifest: kubectl's values, but a key such as `N` or `on` stays text.
  kField,
  /// As Ray's client reads a file: `y`, `n` and `1e-3` are text, and `<<` overrides nothing. Keys stay text.
  kPyYaml,
  /// Such words as `yes` and `off` are text, `<<` overrides nothing, and an empty document counts.
  kVersion12,
};

/// Reads YAML documents or a stream of JSON objects. Empty documents are left out. Throws SyntaxError.
std::vector<Document> parse_documents(std::string_view text, YamlDialect dialect = YamlDialect::kKubectl);

/// For text that holds at most one document; none gives null.
Json parse_document(std::string_view text, YamlDialect dialect = YamlDialect::kKubectl);
/// The same for a field such as `runtimeEnvYAML`.
inline Json parse_yaml_field(std::string_view text) { return parse_document(text, YamlDialect::kField); }

}  // namespace helio
