#include "base/formats/table.h"

#include <algorithm>

#include <fmt/format.h>

namespace helio {

std::string TableWriter::lines(const std::vector<Strings>& rows) {
  constexpr size_t kLeastWidth = 6;
  constexpr size_t kGap = 3;
  for (const Strings& row : rows) {
    widths_.resize(std::max(widths_.size(), row.size()), kLeastWidth);
    for (size_t i = 0; i < row.size(); ++i)
      widths_[i] = std::max(widths_[i], printable(row[i]).size() + kGap);
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) line += fmt::format("{:{}}", printable(row[i]), widths_[i]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string csv_line(const Strings& cells) {
  Strings written;
  for (const std::string& cell : cells) {
    std::string text = printable(cell);
    // Some locales split at semicolons and ignore the quotes, so the text after one may start a cell too.
    for (size_t start = 0; start < text.size(); start = std::min(text.find(';', start), text.size()) + 1) {
      const size_t first = text.find_first_not_of(" \"", start);
      if (first != std::string::npos && contains("=+-@", text.substr(first, 1))) text.insert(start, "'");
    }
    written.push_back(text.find_first_of(",\";") == std::string::npos
                          ? text
                          : "\"" + replace_all(text, "\"", "\"\"") + "\"");
  }
  return join(written, ",") + "\r\n";
}

}  // namespace helio
