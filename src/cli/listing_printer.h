#pragma once

#include <map>

#include "base/formats/table.h"
#include "cli/flags/flags.h"
#include "inspect/listing.h"

namespace helio::cli {

/// Prints a listing in the chosen format. Later calls print only the rows that have changed.
class ListingPrinter {
 public:
  void declare(Flags& flags);

  bool shows_namespace = false;
  bool is_single = false;  ///< One object was asked for by name, so JSON and YAML give that and not a List.
  bool is_stream = false;

  [[nodiscard]] bool prints_objects() const { return format_ == "json" || format_ == "yaml"; }
  void print(const inspect::Listing& listing);

 private:
  [[nodiscard]] Strings columns_of(const inspect::Listing& listing, Strings cells) const;
  [[nodiscard]] std::string fingerprint(const inspect::Listing& listing,
                                        const inspect::Listing::Row& row) const;
  void print_table(const inspect::Listing& listing, const std::vector<const inspect::Listing::Row*>& rows);
  void print_documents(const std::vector<const inspect::Listing::Row*>& rows) const;

  std::string format_;
  bool omits_headings_ = false;
  TableWriter table_;
  std::map<std::string, std::string> shown_;
};

}  // namespace helio::cli
