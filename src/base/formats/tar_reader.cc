#include "base/formats/tar_reader.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace helio {
namespace {

constexpr size_t kBlock = 512;
constexpr uint64_t kMaxExtensionBytes = uint64_t{64} << 10U;

std::string text_in(std::string_view field) { return std::string(field.substr(0, field.find('\0'))); }

uint64_t number_in(std::string_view field) {
  uint64_t number = 0;
  // GNU tar's form for files of 8 GiB and more.
  if (field.front() == '\x80') {
    for (const char byte : field.substr(field.size() - 7))
      number = (number << 8U) | static_cast<unsigned char>(byte);
    return number;
  }
  const std::string digits(trim(text_in(field)));
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number, 8).ec != std::errc())
    throw Error("this is not a tar archive");
  return number;
}

/// Returns `name` as a relative file path, or "" if it is absolute, contains ".." or names a directory.
std::string path_inside(std::string_view name) {
  const std::string framed = fmt::format("/{}/", name);
  if (name.starts_with('/') || contains(framed, "/../") || name.ends_with('/')) return "";
  while (name.starts_with("./")) name.remove_prefix(std::min(name.size(), name.find_first_not_of('/', 1)));
  return name == "." ? "" : std::string(name);
}

}  // namespace

void TarReader::read(std::string_view bytes) {
  const auto take = [&](uint64_t most) {
    const std::string_view piece = bytes.substr(0, most);
    bytes.remove_prefix(piece.size());
    return piece;
  };
  while (!bytes.empty() && !has_ended_) {
    if (content_left_ > 0) {
      const std::string_view piece = take(content_left_);
      content_left_ -= piece.size();
      if (content_ == Content::kFile) receiver_.add(piece);
      if (content_ > Content::kSkipped) extension_ += piece;
      if (content_left_ == 0) end_entry();
    } else if (padding_left_ > 0) {
      padding_left_ -= take(padding_left_).size();
    } else {
      header_ += take(kBlock - header_.size());
      if (header_.size() < kBlock) continue;
      begin_entry(header_);
      header_.clear();
    }
  }
}

void TarReader::begin_entry(std::string_view header) {
  has_ended_ = header.find_first_not_of('\0') == std::string_view::npos;
  if (has_ended_) return;
  content_left_ = number_in(header.substr(124, 12));
  padding_left_ = (kBlock - (content_left_ % kBlock)) % kBlock;
  const char type = header[156];
  if (type == 'L' || type == 'x') {
    if (content_left_ > kMaxExtensionBytes) throw Error("a name in the archive is too long");
    content_ = type == 'L' ? Content::kLongName : Content::kPaxRecords;
    return;
  }
  const std::string folder =
      text_in(header.substr(257, 6)) == "ustar" ? text_in(header.substr(345, 155)) : "";
  const std::string name = (folder.empty() ? "" : folder + "/") + text_in(header.substr(0, 100));
  const std::string path = path_inside(next_name_.empty() ? name : next_name_);
  next_name_.clear();
  content_ = (type == '0' || type == '\0') && !path.empty() ? Content::kFile : Content::kSkipped;
  if (content_ == Content::kFile) receiver_.begin_file(path);
}

void TarReader::end_entry() {
  constexpr std::string_view kPathRecord = " path=";
  const std::string extension = std::exchange(extension_, {});
  if (content_ == Content::kLongName) next_name_ = text_in(extension);
  if (const size_t at = extension.find(kPathRecord);
      content_ == Content::kPaxRecords && at != std::string::npos) {
    const size_t start = at + kPathRecord.size();
    next_name_ = text_in(std::string_view(extension).substr(start, extension.find('\n', start) - start));
  }
}

}  // namespace helio
