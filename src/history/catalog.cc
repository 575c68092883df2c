#include "history/catalog.h"

#include "base/error.h"

namespace helio::history {

Json Query::to_json() const {
  JsonObject json{{"namespace", ns},
                  {"name", name},
                  {"kinds", helio::to_json(kinds)},
                  {"uid", object_uid},
                  {"failed", only_failed},
                  {"selector", selector},
                  {"limit", limit},
                  {"text", text},
                  {"owner", owner},
                  {"outcomes", helio::to_json(outcomes)},
                  {"cluster", cluster},
                  {"gpus", only_with_gpus},
                  {"sort", sort},
                  {"ascending", is_ascending}};
  if (attempt) json["attempt"] = *attempt;
  if (with_parts) json["withParts"] = true;
  if (created_by) json["createdBy"] = format_micro_time(*created_by);
  if (since) json["since"] = format_time(*since);
  return json;
}

Query Query::from(JsonView json) {
  return {.ns = json["namespace"].text(),
          .name = json["name"].text(),
          .kinds = json["kinds"].texts(),
          .object_uid = json["uid"].text(),
          .attempt = json["attempt"].integer(),
          .since = parse_time(json["since"].text()),
          .only_failed = json["failed"].is_true(),
          .selector = json["selector"].text(),
          .limit = json["limit"].integer().value_or(1),
          .with_parts = json["withParts"].is_true(),
          .created_by = parse_time(json["createdBy"].text()),
          .text = json["text"].text(),
          .owner = json["owner"].text(),
          .outcomes = json["outcomes"].texts(),
          .cluster = json["cluster"].text(),
          .only_with_gpus = json["gpus"].is_true(),
          .sort = json["sort"].text(),
          .is_ascending = json["ascending"].is_true()};
}

Task<Json> Catalog::read_json(std::string scope, std::string id, std::string name) {
  const std::optional<std::string> text = co_await files().read(runs_folder(scope) + id + "/" + name);
  // A machine that lost power may have left a file empty.
  co_return text ? parsed_or_null(parse_json, *text) : Json();
}

Task<std::optional<Record>> Catalog::load(std::string scope, std::string id) {
  const Json json = co_await read_json(scope, id, kRecordFile);
  if (!json.is_object()) co_return std::nullopt;
  Record record = Record::from(json);
  // The place counts, so that a folder can be moved to another namespace's.
  record.scope = std::move(scope);
  record.id = std::move(id);
  co_return record;
}

Task<> Catalog::download(std::string key, uint64_t bytes, int output) {
  constexpr size_t kPieceBytes = size_t{4} << 20U;
  for (uint64_t offset = 0; offset < bytes;) {
    const std::optional<std::string> piece =
        co_await files().get(key, offset, std::min<uint64_t>(kPieceBytes, bytes - offset));
    if (!piece || piece->empty()) throw Error("the history no longer has all of {}", key);
    os::write_all(output, *piece);
    offset += piece->size();
  }
}

}  // namespace helio::history
