#include "history/logs/segment.h"

#include <zstd.h>

#include "base/error.h"
#include "base/size.h"

namespace helio::history {
namespace {

std::optional<Segment> segment_named(const std::string& name, uint64_t bytes) {
  const Strings fields = split(name.substr(0, name.find('.')), '-');
  if (!name.ends_with(".zst") || fields.size() != 4) return std::nullopt;
  const auto number = [&](size_t at) { return size_or_zero(parse_integer(fields[at])); };
  const Segment segment{number(0), number(1), {number(2), fields[3]}, bytes};
  return segment.name() == name && segment.length() <= kMaxSegmentBytes ? std::optional(segment)
                                                                        : std::nullopt;
}

}  // namespace

std::string Segment::name() const {
  return fmt::format("{:015}-{:015}-{}-{}.zst", start, end, cursor.offset, cursor.anchor);
}

std::map<std::string, Segments> logs_in(const std::vector<store::Entry>& entries) {
  std::map<std::string, Segments> logs;
  for (const store::Entry& entry : entries) {
    const size_t name = entry.key.rfind('/') + 1;
    if (std::optional<Segment> segment = segment_named(entry.key.substr(name), entry.bytes))
      logs[entry.key.substr(0, name)].push_back(std::move(*segment));
  }
  return logs;
}

std::string compress(std::string_view text) {
  constexpr int kQuickest = 1;
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  const size_t size = ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), kQuickest);
  if (ZSTD_isError(size) != 0) throw Error("cannot compress a log: {}", ZSTD_getErrorName(size));
  return bytes.substr(0, size);
}

std::optional<std::string> decompress(std::string_view bytes, const Segment& segment) {
  std::string text(segment.length(), '\0');
  if (ZSTD_decompress(text.data(), text.size(), bytes.data(), bytes.size()) != text.size())
    return std::nullopt;
  return text;
}

}  // namespace helio::history
