#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace helio {

/// Lines up columns as kubectl does. Cells are made printable.
class TableWriter {
 public:
  /// Columns never shrink, so that rows which come later stay under their headings where they can.
  std::string lines(const std::vector<Strings>& rows);

 private:
  std::vector<size_t> widths_;
};

/// One line of CSV. A cell that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csv_line(const Strings& cells);

}  // namespace helio
