#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

/// Results go to standard output; everything else goes to standard error.
namespace helio::cli {

void print_result(std::string_view text);
/// `format` is "yaml", for a stream of documents, or "json", for one List.
void print_objects(const std::vector<Json>& objects, std::string_view format);

/// One line. Control characters in it, which may come from a file or a server, are made harmless.
void print_line(std::string_view text);
void print_note(std::string_view text);
void print_error(std::string_view text);

}  // namespace helio::cli
