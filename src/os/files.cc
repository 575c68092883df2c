#include "os/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>

#include "base/error.h"
#include "base/unicode.h"
#include "os/terminal/terminal.h"

namespace helio::os {
namespace {

constexpr mode_t kOwnerOnly = 0600;

std::function<bool()>& closed_output_handler() {
  static std::function<bool()> handler;
  return handler;
}

Descriptor open_file(const Path& path, int flags, std::string_view purpose, mode_t mode = kOwnerOnly) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) throw Error("cannot {} {}: {}", purpose, path.string(), last_system_error());
  return file;
}

void drain(int fd, const std::string& name, const std::function<void(std::string_view)>& consume) {
  std::array<char, size_t{64} << 10U> buffer{};
  while (true) {
    const ssize_t size = ::read(fd, buffer.data(), buffer.size());
    if (size == 0) return;
    if (size > 0) {
      consume({buffer.data(), static_cast<size_t>(size)});
    } else if (errno != EINTR) {
      throw Error("cannot read {}: {}", name, last_system_error());
    }
  }
}

std::string read_text(int fd, const std::string& name) {
  std::string text;
  drain(fd, name, [&](std::string_view piece) {
    text += piece;
    if (text.size() > kMaxTextFileBytes)
      throw Error("{} is larger than {} MiB", name, kMaxTextFileBytes >> 20U);
  });
  std::optional<std::string> decoded = to_utf8(std::move(text));
  if (!decoded) throw Error("{} is not text; save it as UTF-8", name);
  return std::move(*decoded);
}

}  // namespace

std::string read_file(const Path& path) { return read_text(open_file(path, O_RDONLY, "read").get(), path); }

std::string read_standard_input() { return read_text(STDIN_FILENO, "standard input"); }

void read_in_pieces(const Path& path, const std::function<void(std::string_view)>& consume) {
  drain(open_file(path, O_RDONLY, "read").get(), path, consume);
}

std::optional<FilePart> read_part(const Path& path, uint64_t offset, size_t most) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file && errno == ENOENT) return std::nullopt;
  struct stat info{};
  if (!file || ::fstat(file.get(), &info) != 0)
    throw Error("cannot read {}: {}", path.string(), last_system_error());
  if (!S_ISREG(info.st_mode)) return std::nullopt;
  FilePart part{"", static_cast<uint64_t>(info.st_size)};
  part.bytes.resize(std::min<uint64_t>(most, part.file_size - std::min(offset, part.file_size)));
  if (part.bytes.empty()) return part;
  const ssize_t size = ::pread(file.get(), part.bytes.data(), part.bytes.size(), static_cast<off_t>(offset));
  if (size < 0) throw Error("cannot read {}: {}", path.string(), last_system_error());
  part.bytes.resize(static_cast<size_t>(size));
  return part;
}

void write_private_file(const Path& path, std::string_view content) {
  write_all(open_file(path, O_WRONLY | O_CREAT | O_TRUNC, "write").get(), content);
}

void write_durably(const Path& path, std::string_view content) {
  const Path draft = fmt::format("{}.{}.draft", path.string(), ::getpid());
  const Descriptor file = open_file(draft, O_WRONLY | O_CREAT | O_TRUNC, "write");
  write_all(file.get(), content);
  if (::fsync(file.get()) != 0 || ::rename(draft.c_str(), path.c_str()) != 0)
    throw Error("cannot write {}: {}", path.string(), last_system_error());
  ::fsync(open_file(path.parent_path(), O_RDONLY, "read").get());
}

void replace_file(const Path& path, std::string_view content) {
  try {
    const Path target = canonical(path);
    const TemporaryFolder beside(target.parent_path());
    const Path draft = beside.path() / target.filename();
    write_private_file(draft, content);
    permissions(draft, status(target).permissions());
    rename(draft, target);
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error("cannot write {}: {}", path.string(), error.code().message());
  }
}

Descriptor create_file(const Path& path, mode_t mode) {
  std::error_code shows_on_opening;
  std::filesystem::create_directories(path.parent_path(), shows_on_opening);
  return open_file(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, "write", mode);
}

void write_all(int fd, std::string_view text) {
  if (fd == STDOUT_FILENO && !text.empty()) show_progress("");
  while (!text.empty()) {
    const ssize_t size = ::write(fd, text.data(), text.size());
    if (size >= 0) {
      text.remove_prefix(static_cast<size_t>(size));
    } else if (errno != EINTR) {
      const bool is_closed = fd == STDOUT_FILENO && (errno == EPIPE || errno == EIO);
      const std::string cause = last_system_error();
      if (!is_closed || !closed_output_handler() || !closed_output_handler()())
        throw Error("cannot write: {}", cause);
    }
  }
}

void on_closed_output(std::function<bool()> handler) { closed_output_handler() = std::move(handler); }

TemporaryFolder::TemporaryFolder(const Path& parent) {
  std::string name = parent / "helio-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    throw Error("cannot make a folder in {}: {}", parent.string(), last_system_error());
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code left_behind;
  if (!kept_) std::filesystem::remove_all(path_, left_behind);
}

Descriptor try_lock(const Path& path) {
  Descriptor file = open_file(path, O_RDWR | O_CREAT, "lock");
  if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) throw Error("cannot lock {}: {}", path.string(), last_system_error());
  return Descriptor();
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace helio::os
