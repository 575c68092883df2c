#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The log of a long-running process. Nothing is written until it is configured.
namespace helio::log {

enum class Level : uint8_t { kDebug, kInfo, kWarning, kError };
enum class Encoding : uint8_t { kJson, kConsole };

struct Options {
  Level level = Level::kInfo;
  Encoding stdout_encoding = Encoding::kJson;
  std::string file;  ///< If set, the log also goes to this file, which is rotated.
  Encoding file_encoding = Encoding::kJson;
};

using Fields = std::vector<std::pair<std::string_view, std::string>>;

void configure(const Options& options);
void write(Level level, std::string_view message, const Fields& fields);

inline void debug(std::string_view message, const Fields& fields = {}) {
  write(Level::kDebug, message, fields);
}
inline void info(std::string_view message, const Fields& fields = {}) {
  write(Level::kInfo, message, fields);
}
inline void warn(std::string_view message, const Fields& fields = {}) {
  write(Level::kWarning, message, fields);
}
inline void error(std::string_view message, const Fields& fields = {}) {
  write(Level::kError, message, fields);
}

}  // namespace helio::log
