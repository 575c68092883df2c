#include "base/formats/json_list_reader.h"

#include <cctype>

#include "base/error.h"

namespace helio {

void JsonListReader::take(std::string_view piece) {
  for (const char c : piece) {
    const bool was_in_string = nesting_.is_in_string();
    const size_t depth = nesting_.take(c);
    if (depth >= 2) {
      take_within_item(c, was_in_string);
    } else if (c == '[' && !has_begun_) {
      has_begun_ = true;
    } else if (std::isspace(static_cast<unsigned char>(c)) == 0 && (depth == 0 || (c != ',' && c != ']'))) {
      throw Error("the reply is not a list of objects");
    }
  }
}

void JsonListReader::take_within_item(char c, bool was_in_string) {
  constexpr size_t kMaxItemBytes = size_t{16} << 20U;
  if (!nesting_.is_in_string()) is_skipping_string_ = false;
  if (is_skipping_string_) return;
  item_ += c;
  if (nesting_.is_in_string() && !was_in_string) string_start_ = item_.size();
  if (nesting_.is_in_string() && item_.size() - string_start_ > max_string_bytes_) {
    item_.resize(string_start_);
    is_skipping_string_ = true;
  }
  if (item_.size() > kMaxItemBytes) throw Error("one item of the list has more than 16 MiB");
  if (nesting_.depth() >= 2) return;
  visit_(parse_untrusted_json(item_));
  item_.clear();
}

void JsonListReader::finish() const {
  if (!has_begun_ || nesting_.depth() > 0) throw Error("the reply is not a whole list");
}

}  // namespace helio
