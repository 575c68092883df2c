#include <algorithm>
#include <cmath>
#include <set>

#include <yaml.h>

#include "base/encoding.h"
#include "base/formats/json_limits.h"
#include "base/formats/readers.h"
#include "base/formats/reading_place.h"
#include "base/formats/yaml_scalar.h"

namespace helio {
namespace {

/// Bounds what aliases may copy in one stream, so that a few lines cannot expand to gigabytes.
constexpr size_t kMaxAliasedBytes = size_t{32} << 20U;
constexpr size_t kBytesPerNode = 64;
constexpr size_t kMaxWarnings = 100;

std::string_view text_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

Position position_of(const yaml_mark_t& mark) { return {.line = mark.line + 1, .column = mark.column + 1}; }

std::string likely_fix(std::string_view cause, std::string_view line, std::string_view line_before) {
  if (contains(cause, "UTF-")) return "save the file as UTF-8";
  if (contains(line, "{{")) return "this looks like a template: render it first";
  if (contains(line, "\t")) return "indent with spaces, not tabs";
  if (contains(line, "\xC2\xA0")) return "replace the no-break spaces on this line with plain ones";
  if (contains(line_before, ":\xC2\xA0"))
    return "replace the no-break space on the line before with a plain one";
  if (contains(cause, "mapping values"))
    return "check the indentation, and quote any value that contains \": \"";
  if (contains(cause, "cannot start any token")) return "quote the value";
  if (contains(cause, "escape")) return "use single quotes, or double each backslash";
  if (contains(cause, "quoted scalar")) return "close the quotation";
  if (contains(cause, "flow")) return "check the commas and the closing bracket";
  if (contains(cause, "expected ':'")) return "put \": \" after the key";
  if (contains(cause, "block")) return "check the indentation";
  return {};
}

class Events {
 public:
  explicit Events(std::string_view text) : text_(text) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text.data()), text.size());
  }
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  [[nodiscard]] const yaml_event_t& current() const { return event_; }

  yaml_event_type_t next(const ReadingPlace& place) {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) throw failure(place.path());
    return event_.type;
  }

 private:
  [[nodiscard]] SyntaxError failure(const FieldPath& path) const {
    Position position = position_of(parser_.problem_mark);
    if (parser_.error == YAML_READER_ERROR) position.advance(text_.substr(0, parser_.problem_offset));
    std::string cause = parser_.problem != nullptr ? parser_.problem : "cannot be read";
    if (parser_.context != nullptr) {
      cause += fmt::format(" {} that starts on line {}", parser_.context, parser_.context_mark.line + 1);
    }
    std::string fix =
        likely_fix(cause, line(position.line), position.line > 1 ? line(position.line - 1) : "");
    return {position, {.path = path, .cause = std::move(cause), .fix = std::move(fix)}};
  }

  [[nodiscard]] std::string_view line(size_t number) const {
    std::string_view rest = text_;
    while (--number > 0) rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    return rest.substr(0, rest.find('\n'));
  }

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

struct Node {
  Json value;
  SourceMap::Entry source = {};
  size_t bytes = kBytesPerNode;
  size_t height = 0;

  void count_child(const Node& child) {
    bytes += child.bytes;
    height = std::max(height, child.height + 1);
  }
};

class Reader {
 public:
  Reader(std::string_view text, YamlDialect dialect) : events_(text), dialect_(dialect) {}

  std::vector<Document> documents() {
    std::vector<Document> documents;
    while (events_.next(place_) != YAML_STREAM_END_EVENT) {
      if (events_.current().type != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      events_.next(place_);
      Node root = node();
      if (root.value.is_null() && dialect_ != YamlDialect::kVersion12) continue;
      documents.push_back({std::move(root.value), std::move(root.source), std::exchange(warnings_, {})});
    }
    return documents;
  }

 private:
  [[nodiscard]] Position position() const { return position_of(events_.current().start_mark); }

  [[noreturn]] void fail(std::string cause, std::string fix = {}) const {
    throw SyntaxError(position(), {place_.path(), std::move(cause), std::move(fix)});
  }

  void check_depth(size_t depth) const {
    if (depth > kMaxNesting)
      throw SyntaxError(position(),
                        {.path = {}, .cause = fmt::format("nested more than {} levels deep", kMaxNesting)});
  }

  /// Reads the node that starts at the current event.
  Node node() {
    check_depth(++depth_);
    if (++values_ > kMaxValues) fail(fmt::format("the file has over {} values", kMaxValues), "split it");
    const yaml_event_t& event = events_.current();
    const Position start = position();
    std::string anchor;
    Node result;
    if (event.type == YAML_ALIAS_EVENT) {
      result = alias();
    } else if (event.type == YAML_SCALAR_EVENT) {
      anchor = text_of(event.data.scalar.anchor);
      result.value = scalar();
      result.bytes += event.data.scalar.length;
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
      anchor = text_of(event.data.sequence_start.anchor);
      result = sequence();
    } else {
      anchor = text_of(event.data.mapping_start.anchor);
      result = mapping();
    }
    result.source.position = start;
    if (!anchor.empty()) anchors_[anchor] = copy(result);
    --depth_;
    return result;
  }

  Node copy(const Node& original) {
    aliased_bytes_ += original.bytes;
    if (aliased_bytes_ > kMaxAliasedBytes) {
      fail(fmt::format("aliases expand to more than {} MiB", kMaxAliasedBytes >> 20U));
    }
    return original;
  }

  Node alias() {
    const std::string name(text_of(events_.current().data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      // Do not quote the alias in the message: it may be an unquoted password that starts with `*`.
      fail("no anchor of this name is defined before this alias",
           "define it earlier in the same document, or quote a value that starts with *");
    }
    check_depth(depth_ + found->second.height);
    return copy(found->second);
  }

  [[nodiscard]] Json scalar() const {
    const auto& scalar = events_.current().data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = text_of(scalar.tag);
    if (tag == "tag:yaml.org,2002:binary") {
      const auto bytes = from_base64(text);
      if (!bytes) fail("is tagged !!binary but is not base64");
      return Json(*bytes);
    }
    const bool typed =
        tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG || tag == YAML_BOOL_TAG || tag == YAML_NULL_TAG;
    if (!typed && (!tag.empty() || scalar.style != YAML_PLAIN_SCALAR_STYLE)) return Json(text);
    Json value = resolve_plain_scalar(text);
    if (dialect_ == YamlDialect::kVersion12 && value.is_bool() && to_lower(text) != to_json_text(value))
      value = text;
    if (dialect_ == YamlDialect::kPyYaml && !typed && is_text_to_pyyaml(text, value)) value = text;
    if (typed && value.is_string()) fail("is not of the type that its tag names");
    if (value.is_double() && !std::isfinite(value.get_double())) {
      fail("is not a number that Kubernetes can hold", "quote it if it is text");
    }
    return value;
  }

  Node sequence() {
    Node list{.value = JsonArray()};
    SourceMap map;
    for (size_t index = 0; events_.next(place_) != YAML_SEQUENCE_END_EVENT; ++index) {
      place_.enter(index);
      Node item = node();
      place_.leave();
      list.count_child(item);
      list.value.get_array().push_back(std::move(item.value));
      map.entries[index] = std::move(item.source);
    }
    list.source.inside = std::make_shared<SourceMap>(std::move(map));
    return list;
  }

  Node mapping() {
    Node result{.value = JsonObject()};
    SourceMap map;
    std::set<std::string> written;
    while (events_.next(place_) != YAML_MAPPING_END_EVENT) {
      const std::string as_written = plain_text();
      const bool is_merge = as_written == "<<";
      const Node key_node = node();
      --values_;
      const std::string key = key_text(key_node, as_written);
      if (!is_merge) place_.enter(key);
      events_.next(place_);
      Node child = node();
      if (!is_merge) place_.leave();
      result.count_child(child);
      result.bytes += key.size();
      if (is_merge) {
        merge(child.value, child.source, written, result.value.get_object(), map);
        continue;
      }
      if (!written.insert(key).second)
        place_.warn_of_key(key, "is given twice", "the last one counts", warnings_);
      result.value.get_object()[key] = std::move(child.value);
      map.entries[key] = {.position = key_node.source.position, .inside = std::move(child.source.inside)};
    }
    result.source.inside = std::make_shared<SourceMap>(std::move(map));
    return result;
  }

  /// Empty unless the current event is a scalar without quotes.
  [[nodiscard]] std::string plain_text() const {
    const yaml_event_t& event = events_.current();
    const bool is_plain =
        event.type == YAML_SCALAR_EVENT && event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return std::string(is_plain ? text_of(event.data.scalar.value) : "");
  }

  std::string key_text(const Node& key, const std::string& as_written) {
    if (key.value.is_string()) return std::string(key.value.get_string());
    if (key.value.is_bool() && !as_written.empty() && dialect_ != YamlDialect::kVersion12) {
      if (dialect_ != YamlDialect::kKubectl) return as_written;
      if (const std::string read = to_json_text(key.value);
          read != as_written && warnings_.all().size() < kMaxWarnings)
        warnings_.warn("wrong-type", place_.path() / read,
                       fmt::format("is how kubectl reads the key {}", as_written), "put it in quotes");
    }
    if (key.value.is_structured() || key.value.is_null()) {
      throw SyntaxError(key.source.position, {.path = place_.path(),
                                              .cause = "a key must be text",
                                              .fix = "if this is a {{ template }}, render it first"});
    }
    return to_json_text(key.value);
  }

  /// Unlike the YAML specification, kubectl lets `<<` override the keys written above it.
  void merge(const Json& from, const SourceMap::Entry& source, const std::set<std::string>& written,
             JsonObject& into, SourceMap& map) {
    if (const auto* several = from.if_array()) {
      for (size_t index = several->size(); index-- > 0;) {
        merge((*several)[index], source.find(FieldPath() / index), written, into, map);
      }
      return;
    }
    if (!from.is_object()) {
      throw SyntaxError(source.position,
                        {.path = place_.path(), .cause = "<< takes a mapping or a list of mappings"});
    }
    for (const auto& member : from.get_object()) {
      const std::string key(member.key());
      if (written.contains(key) && dialect_ != YamlDialect::kKubectl && dialect_ != YamlDialect::kField)
        continue;
      if (written.contains(key) && into[key] != member.value()) {
        place_.warn_of_key(key, "is overridden by the << below it, as in kubectl", "move the << line up",
                           warnings_);
      }
      into[key] = member.value();
      map.entries[key] = source.find(FieldPath() / key);
    }
  }

  Events events_;
  YamlDialect dialect_;
  std::map<std::string, Node> anchors_;
  Problems warnings_;
  ReadingPlace place_;
  size_t values_ = 0;
  size_t aliased_bytes_ = 0;
  size_t depth_ = 0;
};

}  // namespace

std::vector<Document> read_yaml(std::string_view text, YamlDialect dialect) {
  return Reader(text, dialect).documents();
}

}  // namespace helio
