#include "console/actions/upload.h"

#include <algorithm>

#include "base/error.h"
#include "base/formats/json_limits.h"
#include "base/size.h"

namespace helio::console {
namespace {

constexpr size_t kMaxListBytes = size_t{4} << 20U;
constexpr size_t kMostUploadedFiles = 10'000;
constexpr int64_t kMaxUploadBytes = int64_t{100} << 20U;

bool stays_inside(const os::Path& path) {
  const auto is_odd = [](const os::Path& part) { return is_one_of(part.string(), {"", ".", ".."}); };
  return !path.empty() && path.is_relative() && std::ranges::none_of(path, is_odd) &&
         !contains(path.string(), std::string_view("\0", 1));
}

}  // namespace

void UploadReader::read_list() {
  Json request = parse_untrusted_json(line_);
  const JsonArray& files = JsonView(request)["files"].items();
  if (!request.is_object()) throw Error("the upload does not start with a JSON object");
  if (files.size() > kMostUploadedFiles) throw Error("the code has more than {} files", kMostUploadedFiles);
  int64_t room = kMaxUploadBytes;
  for (const JsonView file : files) {
    const int64_t bytes = file["bytes"].integer().value_or(-1);
    if (!stays_inside(file["path"].text()) || bytes < 0)
      throw Error("{:?} cannot be a file of the code", abbreviate(file["path"].text(), 200));
    if (bytes > room) throw Error("the code takes more than {}", format_bytes(kMaxUploadBytes));
    room -= bytes;
  }
  request_ = std::move(request);
}

void UploadReader::open_next() {
  const JsonArray& files = JsonView(request_)["files"].items();
  while (bytes_left_ == 0 && next_ < files.size()) {
    const JsonView file = files[next_++];
    // A browser does not tell which files are programs.
    file_ = os::create_file(folder_ / file["path"].text(), 0755);
    bytes_left_ = size_or_zero(file["bytes"].integer());
  }
}

void UploadReader::take(std::string_view piece) {
  if (request_.is_null()) {
    const size_t end = piece.find('\n');
    line_ += piece.substr(0, end);
    if (line_.size() > kMaxListBytes)
      throw Error("the list of files takes more than {}", format_bytes(kMaxListBytes));
    if (end == std::string_view::npos) return;
    piece.remove_prefix(end + 1);
    read_list();
  }
  for (open_next(); !piece.empty(); open_next()) {
    if (bytes_left_ == 0) throw Error("the upload is longer than its list of files says");
    const std::string_view part = piece.substr(0, bytes_left_);
    os::write_all(file_.get(), part);
    bytes_left_ -= part.size();
    piece.remove_prefix(part.size());
  }
}

Json UploadReader::finish() {
  if (request_.is_null() || bytes_left_ > 0) throw Error("the upload was cut short");
  return request_;
}

}  // namespace helio::console
