#include "cli/listing_printer.h"

#include "cli/terminal.h"

namespace helio::cli {

using inspect::Listing;

void ListingPrinter::declare(Flags& flags) {
  flags.choice("-o,--output", format_, {"wide", "name", "json", "yaml"}, "Output format; a table by default");
  flags.toggle("--no-headers", omits_headings_, "Leave out the table's headings");
}

Strings ListingPrinter::columns_of(const Listing& listing, Strings cells) const {
  if (format_ != "wide") cells.resize(cells.size() - listing.wide_columns);
  if (listing.starts_with_namespace && !shows_namespace) cells.erase(cells.begin());
  return cells;
}

std::string ListingPrinter::fingerprint(const Listing& listing, const Listing::Row& row) const {
  if (prints_objects()) return to_json_text(row.object);
  if (format_ == "name") return row.reference;
  Strings cells = row.cells;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (listing.headings[i] == "AGE") cells[i].clear();
  }
  return join(columns_of(listing, std::move(cells)), "\t");
}

void ListingPrinter::print(const Listing& listing) {
  std::map<std::string, std::string> before = std::exchange(shown_, {});
  std::vector<const Listing::Row*> changed;
  for (const Listing::Row& row : listing.rows) {
    shown_[row.identity] = fingerprint(listing, row);
    const auto earlier = before.extract(row.identity);
    if (earlier.empty() || earlier.mapped() != shown_[row.identity]) changed.push_back(&row);
  }
  if (prints_objects()) {
    print_documents(changed);
  } else if (format_ == "name") {
    for (const Listing::Row* row : changed) print_result_line(row->reference);
  } else {
    print_table(listing, changed);
  }
  for (const auto& [identity, fingerprint] : before) print_note(identity + " is gone");
}

void ListingPrinter::print_table(const Listing& listing, const std::vector<const Listing::Row*>& rows) {
  if (rows.empty()) return;
  std::vector<Strings> lines;
  if (!std::exchange(omits_headings_, true)) lines.push_back(columns_of(listing, listing.headings));
  for (const Listing::Row* row : rows) lines.push_back(columns_of(listing, row->cells));
  print_result(table_.lines(lines));
}

void ListingPrinter::print_documents(const std::vector<const Listing::Row*>& rows) const {
  JsonArray documents;
  for (const Listing::Row* row : rows) {
    Json& object = documents.emplace_back(row->object);
    if (JsonView(object)["metadata"]["managedFields"].exists())
      object_at(object, {"metadata"}).erase("managedFields");
  }
  if (!is_stream && (!is_single || rows.size() != 1))
    documents = JsonArray(1, JsonObject{{"apiVersion", "v1"}, {"kind", "List"}, {"items", documents}});
  for (const Json& document : documents) {
    if (is_stream && format_ == "yaml") print_result("---\n");
    print_object(document, format_);
  }
}

}  // namespace helio::cli
