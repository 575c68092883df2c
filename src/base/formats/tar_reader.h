#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace helio {

/// Extracts regular files from a tar stream that is pushed to it in chunks, which libarchive does not
/// support. Links, devices and paths outside the archive's root are skipped.
class TarReader {
 public:
  struct Receiver {
    std::function<void(const std::string& relative_path)> begin_file;
    std::function<void(std::string_view bytes)> add;
  };

  explicit TarReader(Receiver receiver) : receiver_(std::move(receiver)) {}

  /// Throws Error if this is not tar.
  void read(std::string_view bytes);
  /// Whether the archive's end marker has come.
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  enum class Content : uint8_t { kFile, kSkipped, kLongName, kPaxRecords };

  void begin_entry(std::string_view header);
  void end_entry();

  Receiver receiver_;
  std::string header_;
  std::string extension_;
  std::string next_name_;
  Content content_ = Content::kSkipped;
  uint64_t content_left_ = 0;
  uint64_t padding_left_ = 0;
  bool has_ended_ = false;
};

}  // namespace helio
