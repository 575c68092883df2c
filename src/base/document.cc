#include "base/document.h"

#include "base/formats/readers.h"

namespace helio {

void Position::advance(std::string_view text) {
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      column = 1;
    } else if ((static_cast<unsigned char>(c) & 0xC0U) != 0x80U) {
      ++column;
    }
  }
}

SourceMap::Entry SourceMap::Entry::find(const FieldPath& path) const {
  const Entry* nearest = this;
  for (const auto& step : path.steps()) {
    if (!nearest->inside) break;
    const auto found = nearest->inside->entries.find(step);
    if (found == nearest->inside->entries.end()) break;
    nearest = &found->second;
  }
  return *nearest;
}

SyntaxError::SyntaxError(Position position, Problem problem)
    : Error("line {}, column {}: {}", position.line, position.column, problem.text()),
      position_(position),
      problem_(std::make_shared<Problem>(std::move(problem))) {}

Error SyntaxError::in_file(const std::string& file) const {
  return {"{}:{}:{}: {}", file, position_.line, position_.column, problem_->text()};
}

std::vector<Document> parse_documents(std::string_view text, YamlDialect dialect) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  // libyaml reads most JSON, but neither surrogate pairs nor one object after another.
  if (auto documents = read_json_stream(text)) return std::move(*documents);
  return read_yaml(text, dialect);
}

Json parse_document(std::string_view text, YamlDialect dialect) {
  auto documents = parse_documents(text, dialect);
  if (documents.size() > 1) {
    throw SyntaxError(documents[1].source.position,
                      {.path = {}, .cause = "only one document is allowed here"});
  }
  return documents.empty() ? Json() : std::move(documents[0].value);
}

}  // namespace helio
