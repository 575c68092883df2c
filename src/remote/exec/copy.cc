#include "remote/exec/copy.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <fstream>

#include "base/formats/json_limits.h"
#include "embedded/copy_files_py.h"

namespace helio::remote {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPieceBytes = size_t{64} << 10U;
constexpr size_t kMaxLineBytes = size_t{64} << 10U;

/// copy_files.py, running in the container. That file describes the stream.
class FarEnd {
 public:
  static Task<FarEnd> start(kube::Client& client, Container container, std::string verb, std::string path) {
    const Strings words = {"python3",       "-I",           "-c", std::string(embedded::copy_files_py),
                           std::move(verb), std::move(path)};
    Command command = co_await Command::start(client, std::move(container), words, /*has_terminal=*/false);
    co_return FarEnd(std::move(command));
  }

  Task<> write(std::string_view bytes) { return command_.write(bytes); }
  Task<> say(const Json& message) { return command_.write(to_json_text(message) + "\n"); }

  /// Returns at least one byte, and at most `most`.
  Task<std::string> read(uintmax_t most) {
    while (unread_.empty()) co_await read_more();
    std::string bytes = unread_.substr(0, most);
    unread_.erase(0, bytes.size());
    co_return bytes;
  }

  Task<Json> read_message() {
    while (!contains(unread_, "\n")) {
      if (unread_.size() > kMaxLineBytes) throw Error("the container does not send files");
      co_await read_more();
    }
    const std::string line = co_await read(unread_.find('\n') + 1);
    Json message = parse_untrusted_json(line);
    if (JsonView(message)["error"].exists())
      throw Error("in the container: {}", JsonView(message)["error"].text());
    co_return message;
  }

  Task<> read_target(std::string& target) {
    const Json message = co_await read_message();
    target = JsonView(message)["target"].text();
  }

 private:
  explicit FarEnd(Command command) : command_(std::move(command)) {}

  Task<> read_more() {
    const std::optional<Command::Output> output = co_await command_.read();
    if (!output)
      throw Error("in the container: {}", split("the copy was cut short\n" + errors_, '\n').back());
    if (!output->is_error) unread_ += output->bytes;
    if (output->is_error && errors_.size() < kMaxLineBytes) errors_ += output->bytes;
  }

  Command command_;
  std::string unread_;
  std::string errors_;
};

Task<> send_file(FarEnd& far, os::Path path, std::string name, uintmax_t total, Copied& copied,
                 const os::Console& console) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path.string(), os::last_system_error());
  uintmax_t left = fs::file_size(path);
  const Json entry = JsonObject{{"path", name},
                                {"mode", static_cast<int>(fs::status(path).permissions() & fs::perms::all)},
                                {"size", left}};
  co_await far.say(entry);
  while (left > 0) {
    std::string piece(std::min<uintmax_t>(left, kPieceBytes), '\0');
    if (!file.read(piece.data(), std::ssize(piece)))
      throw Error("{} was cut short while it was copied", path.string());
    co_await far.write(piece);
    left -= piece.size();
    copied.bytes += piece.size();
    console.progress("Copying: " + format_share(copied.bytes, total));
  }
  ++copied.files;
}

Task<> send_all(FarEnd& far, os::Path root, Copied& copied, const os::Console& console) {
  std::vector<os::Path> paths = {root};
  if (fs::is_directory(root)) paths.insert(paths.end(), fs::recursive_directory_iterator(root), {});
  uintmax_t total = 0;
  for (const os::Path& path : paths) total += fs::is_regular_file(path) ? fs::file_size(path) : 0;
  const Json source =
      JsonObject{{"name", (fs::absolute(root) / "").lexically_normal().parent_path().filename().string()}};
  try {
    co_await far.say(source);
    for (const os::Path& path : paths) {
      const std::string name = path.lexically_relative(root);
      const Json folder = JsonObject{{"path", name}};
      if (fs::is_regular_file(path)) {
        co_await send_file(far, path, name, total, copied, console);
      } else if (fs::is_directory(path) && (path == root || !fs::is_symlink(path))) {
        co_await far.say(folder);
      } else {
        copied.skipped.push_back(name);
      }
    }
    co_await far.write("{}\n");
  } catch (const net::NetworkError&) {
    // The far end has given up, and says why.
    copied.files = 0;
  }
  co_await os::forever();
}

/// The container may not be trustworthy, so nothing is written outside `root`.
os::Path path_within(const os::Path& root, const os::Path& name) {
  if (name.empty() || name.is_absolute() || std::ranges::count(name, os::Path("..")) > 0)
    throw Error("the container sent the name {:?}, which leads out of the folder", name.string());
  return name == "." ? root : root / name;
}

/// A file appears only once it is whole.
Task<> receive_file(FarEnd& far, os::Path path, JsonView entry, uintmax_t total, Copied& copied,
                    const os::Console& console) {
  const os::Path draft = os::Path(path).replace_filename(fmt::format(".helio-{}", ::getpid()));
  const absl::Cleanup remove_draft = [&draft] {
    std::error_code is_renamed;
    fs::remove(draft, is_renamed);
  };
  const auto mode =
      static_cast<mode_t>(entry["mode"].integer().value_or(0)) & static_cast<mode_t>(fs::perms::all);
  const os::Descriptor file = os::create_file(draft, mode);
  for (auto left = static_cast<uintmax_t>(entry["size"].integer().value_or(0)); left > 0;) {
    const std::string piece = co_await far.read(left);
    os::write_all(file.get(), piece);
    left -= piece.size();
    copied.bytes += piece.size();
    console.progress("Copying: " + format_share(copied.bytes, total));
  }
  fs::rename(draft, path);
  ++copied.files;
}

Task<> receive_all(FarEnd& far, os::Path target, Copied& copied, const os::Console& console) {
  const Json source = co_await far.read_message();
  const auto total = static_cast<uintmax_t>(JsonView(source)["total"].integer().value_or(0));
  if (!target.has_filename() || fs::is_directory(target))
    target = path_within(target, os::Path(JsonView(source)["name"].text_or("root")).filename());
  copied.target = target;
  while (true) {
    const Json message = co_await far.read_message();
    const JsonView entry = message;
    if (entry.members().empty()) co_return;
    const os::Path path = path_within(target, entry["path"].text());
    if (entry["is_skipped"].is_true()) {
      copied.skipped.push_back(entry["path"].text());
    } else if (entry["size"].exists()) {
      co_await receive_file(far, path, entry, total, copied, console);
    } else {
      fs::create_directories(path);
    }
  }
}

Task<> naming_the_file(Task<> copying) {
  try {
    co_await std::move(copying);
  } catch (const fs::filesystem_error& error) {
    throw Error("{}: {}", (error.path2().empty() ? error.path1() : error.path2()).string(),
                error.code().message());
  }
}

}  // namespace

Task<Copied> copy_to(kube::Client& client, Container container, os::Path source, std::string target,
                     const os::Console& console) {
  if (!fs::is_regular_file(source) && !fs::is_directory(source))
    throw Error("there is no file or folder {}", source.string());
  FarEnd far = co_await FarEnd::start(client, std::move(container), "receive", std::move(target));
  Copied copied;
  co_await naming_the_file(
      os::race(far.read_target(copied.target), send_all(far, std::move(source), copied, console)));
  co_return copied;
}

Task<Copied> copy_from(kube::Client& client, Container container, std::string source, os::Path target,
                       const os::Console& console) {
  FarEnd far = co_await FarEnd::start(client, std::move(container), "send", std::move(source));
  Copied copied;
  co_await naming_the_file(receive_all(far, std::move(target), copied, console));
  co_return copied;
}

}  // namespace helio::remote
