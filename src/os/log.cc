#include "os/log.h"

#include <array>

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/error.h"
#include "base/json.h"
#include "os/event_loop.h"

namespace helio::log {
namespace {

constexpr size_t kMaxFileBytes = size_t{500} << 20U;
constexpr size_t kOldFilesKept = 10;

struct Destination {
  spdlog::logger logger;
  Encoding encoding;
};

struct State {
  Level level = Level::kInfo;
  std::vector<Destination> destinations;
};

State& state() {
  static State only;
  return only;
}

void add_destination(const spdlog::sink_ptr& sink, Encoding encoding) {
  spdlog::logger logger("", sink);
  logger.set_pattern("%v");
  logger.flush_on(spdlog::level::info);
  state().destinations.push_back({std::move(logger), encoding});
}

std::string encode(Encoding encoding, Level level, std::string_view message, const Fields& fields) {
  constexpr std::array<std::string_view, 4> kLevelNames = {"debug", "info", "warn", "error"};
  const std::string_view level_name = kLevelNames.at(static_cast<size_t>(level));
  const std::string time = format_micro_time(os::wall_now());
  JsonObject record;
  if (encoding == Encoding::kJson) record = {{"level", level_name}, {"ts", time}, {"msg", message}};
  for (const auto& [key, value] : fields) record[key] = value;
  if (encoding == Encoding::kJson) return to_json_text(record);
  return fmt::format("{}\t{}\t{}\t{}", time, level_name, message, record.empty() ? "" : to_json_text(record));
}

}  // namespace

void configure(const Options& options) {
  state() = {.level = options.level, .destinations = {}};
  add_destination(std::make_shared<spdlog::sinks::stdout_sink_st>(), options.stdout_encoding);
  if (options.file.empty()) return;
  try {
    add_destination(
        std::make_shared<spdlog::sinks::rotating_file_sink_st>(options.file, kMaxFileBytes, kOldFilesKept),
        options.file_encoding);
  } catch (const spdlog::spdlog_ex& failure) {
    throw Error("cannot write the log: {}", failure.what());
  }
}

void write(Level level, std::string_view message, const Fields& fields) {
  if (level < state().level) return;
  for (auto& [logger, encoding] : state().destinations) {
    logger.log(spdlog::level::info, encode(encoding, level, message, fields));
  }
}

}  // namespace helio::log
