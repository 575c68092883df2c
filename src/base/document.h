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

/// A position in a text file. Lines and columns count from 1.
struct Position {
  size_t line = 1;
  size_t column = 1;

  /// Advances the position past `text`.
  void advance(std::string_view text);
  auto operator<=>(const Position&) const = default;
};

/// The position of each field of a parsed value. YAML aliases share their anchor's subtree.
struct SourceMap {
  struct Entry {
    Position position;  ///< Where the key or list item starts.
    std::shared_ptr<const SourceMap> inside;

    /// Returns the entry for `path`, or for its nearest ancestor if the document lacks that field.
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
  /// For YAML embedded in a manifest field. Like kKubectl, but keys such as `N` or `on` stay strings.
  kField,
  /// As in Ray's Python client: all keys, `y`, `n` and `1e-3` are strings, and `<<` never overrides a key.
  kPyYaml,
  /// YAML 1.2: `yes` and `off` are strings, `<<` never overrides a key, and empty documents are kept.
  kVersion12,
};

/// Reads YAML documents or a stream of JSON objects. Empty documents are left out. Throws SyntaxError.
std::vector<Document> parse_documents(std::string_view text, YamlDialect dialect = YamlDialect::kKubectl);

/// Like `parse_documents`, but allows at most one document. Returns null if there is none.
Json parse_document(std::string_view text, YamlDialect dialect = YamlDialect::kKubectl);
/// Parses YAML that is embedded in a manifest field, such as `runtimeEnvYAML`.
inline Json parse_yaml_field(std::string_view text) { return parse_document(text, YamlDialect::kField); }

}  // namespace helio
