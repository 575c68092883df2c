#include "base/json.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "base/error.h"

namespace helio {
namespace {

constexpr auto kNeedsEscape = [] {
  std::array<bool, 256> table{};
  for (size_t c = 0; c < table.size(); ++c) table.at(c) = c < ' ' || c == '"' || c == '\\';
  return table;
}();

class Writer {
 public:
  explicit Writer(bool pretty) : pretty_(pretty) {}

  std::string text_of(const Json& value) && {
    write(value);
    return std::move(text_);
  }

 private:
  void write(const Json& value) {
    if (const auto* members = value.if_object()) {
      write_sequence('{', '}', *members, [this](const auto& member) {
        write_text(member.key());
        text_ += ':';
        if (pretty_) text_ += ' ';
        write(member.value());
      });
    } else if (const auto* items = value.if_array()) {
      write_sequence('[', ']', *items, [this](const Json& item) { write(item); });
    } else if (const auto* text = value.if_string()) {
      write_text(*text);
    } else if (const auto* real = value.if_double()) {
      // Boost.JSON would write 0.5 as 5E-1, which people and YAML 1.1 readers stumble over.
      text_ += std::isfinite(*real) ? fmt::format("{}", *real) : "null";
    } else if (const auto* integer = value.if_int64()) {
      text_ += fmt::format_int(*integer).c_str();
    } else {
      text_ += boost::json::serialize(value);
    }
  }

  /// Avoids Boost's serializer unless escaping is needed: setting it up costs more than copying most strings.
  void write_text(std::string_view text) {
    if (std::ranges::any_of(text, [](unsigned char c) { return kNeedsEscape[c]; })) {
      text_ += boost::json::serialize(boost::json::string_view(text));
    } else {
      text_ += '"';
      text_ += text;
      text_ += '"';
    }
  }

  template <class Sequence, class WriteOne>
  void write_sequence(char open, char close, const Sequence& sequence, WriteOne write_one) {
    text_ += open;
    ++depth_;
    for (const auto& element : sequence) {
      if (&element != sequence.begin()) text_ += ',';
      break_line();
      write_one(element);
    }
    --depth_;
    if (!sequence.empty()) break_line();
    text_ += close;
  }

  void break_line() {
    if (pretty_) text_.append("\n").append(2 * depth_, ' ');
  }

  bool pretty_;
  size_t depth_ = 0;
  std::string text_;
};

Json parse_into(boost::json::storage_ptr storage, std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = kMaxNesting;
  boost::system::error_code error;
  Json value = boost::json::parse(text, error, std::move(storage), options);
  if (error) throw Error("not valid JSON: {}", error.message());
  return value;
}

}  // namespace

JsonView JsonView::operator[](std::string_view key) const {
  const Json* member = members().if_contains(key);
  return member != nullptr ? JsonView(*member) : JsonView();
}

JsonView JsonView::operator[](size_t index) const {
  const Json* item = items().if_contains(index);
  return item != nullptr ? JsonView(*item) : JsonView();
}

const Json& JsonView::json() const {
  static const Json null;
  return value_ != nullptr ? *value_ : null;
}

std::string JsonView::text() const { return text_or(""); }

std::string JsonView::text_or(std::string_view fallback) const {
  const auto* text = json().if_string();
  return std::string(text != nullptr && !text->empty() ? std::string_view(*text) : fallback);
}

std::optional<int64_t> JsonView::integer() const {
  boost::system::error_code error;
  const auto integer = json().to_number<int64_t>(error);
  return error ? std::nullopt : std::optional(integer);
}

std::optional<double> JsonView::number() const {
  return json().is_number() ? std::optional(json().to_number<double>()) : std::nullopt;
}

std::optional<bool> JsonView::boolean() const {
  return json().is_bool() ? std::optional(json().get_bool()) : std::nullopt;
}

const JsonArray& JsonView::items() const {
  static const JsonArray none;
  return json().is_array() ? json().get_array() : none;
}

const JsonObject& JsonView::members() const {
  static const JsonObject none;
  return json().is_object() ? json().get_object() : none;
}

Strings JsonView::texts() const {
  Strings texts;
  for (const JsonView item : items()) texts.push_back(item.text());
  return texts;
}

StringMap JsonView::text_map() const {
  StringMap map;
  for (const auto& member : members()) map.emplace(member.key(), JsonView(member.value()).text());
  return map;
}

JsonView JsonView::item_with(std::string_view key, std::string_view wanted) const {
  for (const JsonView item : items()) {
    const auto* text = item[key].json().if_string();
    if ((text != nullptr ? std::string_view(*text) : "") == wanted) return item;
  }
  return {};
}

Json& value_at(Json& root, JsonPath path) {
  Json* value = &root;
  for (const std::string_view key : path) {
    value = &(value->is_object() ? value->get_object() : value->emplace_object())[key];
  }
  return *value;
}

JsonObject& object_at(Json& root, JsonPath path) {
  Json& value = value_at(root, path);
  return value.is_object() ? value.get_object() : value.emplace_object();
}

JsonArray& array_at(Json& root, JsonPath path) {
  Json& value = value_at(root, path);
  return value.is_array() ? value.get_array() : value.emplace_array();
}

void copy_members(JsonView from, std::initializer_list<std::string_view> keys, Json& to) {
  for (const std::string_view key : keys) {
    if (from[key].exists()) value_at(to, {key}) = from[key].json();
  }
}

JsonObject to_json(const StringMap& map) {
  JsonObject members;
  for (const auto& [key, text] : map) members[key] = text;
  return members;
}

JsonArray to_json(const Strings& texts) {
  JsonArray items;
  for (const auto& text : texts) items.emplace_back(text);
  return items;
}

void merge_patch(Json& target, const Json& patch) {
  if (!patch.is_object()) {
    target = patch;
    return;
  }
  JsonObject& members = object_at(target, {});
  for (const auto& member : patch.get_object()) {
    if (member.value().is_null()) {
      members.stable_erase(member.key());
    } else {
      merge_patch(members[member.key()], member.value());
    }
  }
}

void drop_nulls(Json& value) {
  if (value.is_array()) {
    for (Json& item : value.get_array()) drop_nulls(item);
  }
  if (!value.is_object()) return;
  JsonObject kept;
  for (auto& member : value.get_object()) {
    drop_nulls(member.value());
    if (!member.value().is_null()) kept.emplace(member.key(), std::move(member.value()));
  }
  value = std::move(kept);
}

Json parse_json(std::string_view text) { return parse_into({}, text); }

Json parse_transient_json(std::string_view text) {
  // A parsed value takes about this many times the size of its text.
  constexpr size_t kGrowth = 4;
  return parse_into(boost::json::make_shared_resource<boost::json::monotonic_resource>(kGrowth * text.size()),
                    text);
}

Json parsed_or_null(Json (*parse)(std::string_view), std::string_view text) try {
  return parse(text);
} catch (const Error&) {
  return nullptr;
}

std::string to_json_text(const Json& value) { return Writer(/*pretty=*/false).text_of(value); }

std::string to_pretty_json_text(const Json& value) { return Writer(/*pretty=*/true).text_of(value) + "\n"; }

}  // namespace helio
