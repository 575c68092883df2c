#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "base/time.h"

/// Each status type lists its fields once, and passes them to a StatusReader or a StatusWriter. Empty values
/// are left out of the JSON, as clients written for KubeRay expect.
namespace helio::model {

class StatusReader {
 public:
  explicit StatusReader(JsonView status) : status_(status) {}

  void operator()(JsonPath path, std::string& field) const { field = at(path).text(); }
  void operator()(JsonPath path, int64_t& field) const { field = at(path).integer().value_or(0); }
  void operator()(JsonPath path, std::optional<int64_t>& field) const { field = at(path).integer(); }
  void operator()(JsonPath path, StringMap& field) const { field = at(path).text_map(); }
  void operator()(JsonPath path, std::optional<Time>& field) const { field = parse_time(at(path).text()); }

 private:
  [[nodiscard]] JsonView at(JsonPath path) const {
    JsonView value = status_;
    for (const std::string_view key : path) value = value[key];
    return value;
  }

  JsonView status_;
};

class StatusWriter {
 public:
  explicit StatusWriter(Json& status) : status_(status) {}

  void operator()(JsonPath path, const std::string& field) const {
    if (!field.empty()) value_at(status_, path) = field;
  }
  void operator()(JsonPath path, int64_t field) const {
    if (field != 0) value_at(status_, path) = field;
  }
  void operator()(JsonPath path, const std::optional<int64_t>& field) const {
    if (field) value_at(status_, path) = *field;
  }
  void operator()(JsonPath path, const StringMap& field) const {
    if (!field.empty()) value_at(status_, path) = to_json(field);
  }
  void operator()(JsonPath path, const std::optional<Time>& field) const {
    if (field) value_at(status_, path) = format_time(*field);
  }

 private:
  Json& status_;
};

}  // namespace helio::model
