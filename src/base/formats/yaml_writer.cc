#include "base/formats/yaml_writer.h"

#include <yaml.h>

#include "base/error.h"
#include "base/formats/yaml_scalar.h"

namespace helio {
namespace {

/// Whether a string must be quoted, for kubectl or for YAML 1.1 readers that know dates, times, `<<` and `=`.
bool needs_quotes(std::string_view text) {
  return !resolve_plain_scalar(text).is_string() || text == "<<" || text == "=" ||
         (text.find_first_of("0123456789") == 0 && text.find_first_of(":-") != std::string_view::npos);
}

class Writer {
 public:
  Writer() {
    yaml_emitter_initialize(&emitter_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
    yaml_emitter_set_output(&emitter_, append_output, &text_);
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { yaml_emitter_delete(&emitter_); }

  std::string stream(const std::vector<Json>& documents) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    for (const Json& document : documents) {
      emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
      write(document);
      emit(yaml_document_end_event_initialize(&event_, 1));
    }
    emit(yaml_stream_end_event_initialize(&event_));
    return std::move(text_);
  }

 private:
  static int append_output(void* text, unsigned char* bytes, size_t size) {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  void emit(int initialized) {
    if (initialized == 0 || yaml_emitter_emit(&emitter_, &event_) == 0) {
      throw Error("cannot write YAML: {}",
                  emitter_.problem != nullptr ? emitter_.problem : "text is not UTF-8");
    }
  }

  void write(const Json& value) {
    if (const auto* members = value.if_object()) {
      emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE));
      for (const auto& member : *members) {
        write_text(member.key());
        write(member.value());
      }
      emit(yaml_mapping_end_event_initialize(&event_));
    } else if (const auto* items = value.if_array()) {
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE));
      for (const Json& item : *items) write(item);
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (const auto* text = value.if_string()) {
      write_text(*text);
    } else {
      write_scalar(to_json_text(value), YAML_PLAIN_SCALAR_STYLE);
    }
  }

  void write_text(std::string_view text) {
    if (contains(text, "\n")) {
      write_scalar(text, YAML_LITERAL_SCALAR_STYLE);
    } else {
      write_scalar(text, needs_quotes(text) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE);
    }
  }

  void write_scalar(std::string_view text, yaml_scalar_style_t style) {
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr,
                                      reinterpret_cast<const yaml_char_t*>(text.data()),
                                      static_cast<int>(text.size()), 1, 1, style));
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string text_;
};

}  // namespace

std::string to_yaml_text(const std::vector<Json>& documents) { return Writer().stream(documents); }

}  // namespace helio
