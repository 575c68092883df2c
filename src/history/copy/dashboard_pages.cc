#include "history/copy/dashboard_pages.h"

#include <algorithm>

#include "base/encoding.h"

namespace helio::history {
namespace {

constexpr size_t kMostPageFiles = 12;
constexpr size_t kMaxPageFileBytes = size_t{4} << 20U;
constexpr size_t kMostKnownDashboards = 1000;

/// Appends each quoted path in `text` that starts with `prefix`.
void add_paths(std::string_view text, std::string_view prefix, Strings& paths) {
  for (size_t at = text.find(prefix); at != std::string_view::npos && paths.size() < kMostPageFiles;
       at = text.find(prefix, at + 1)) {
    const std::string_view rest = text.substr(at, 100);
    const std::string_view path = rest.substr(0, rest.find('"'));
    if (is_alphanumeric_or("/.-_", path) && std::ranges::count(paths, path) == 0) paths.emplace_back(path);
  }
}

/// Appends the scripts that a script loads later, which webpack lists as "static/js/"+e+"."+{495:"be90ecf3"}.
void add_chunks(std::string_view script, Strings& paths) {
  const size_t at = script.find(R"("static/js/"+)");
  if (at == std::string_view::npos) return;
  const std::string table = cut_at('}', cut_at('{', script.substr(at, 500)).second).first;
  for (const std::string& entry : split(replace_all(table, "\"", ""), ','))
    add_paths(fmt::format("static/js/{}.chunk.js", replace_all(entry, ":", ".")), "static/", paths);
}

/// Empty if the head has no such file, as one that is built without its dashboard's pages.
Task<std::string> fetch_page(ray::DashboardClient& dashboard, std::string path) {
  net::Request request{.target = "/" + path, .max_reply_bytes = kMaxPageFileBytes};
  net::Response response = co_await dashboard.send_with_token(std::move(request));
  co_return response.ok() ? std::move(response.body) : "";
}

}  // namespace

Task<> PageCopier::copy(ray::DashboardClient& dashboard, OpenRun& run) {
  if (!run.record.pages.empty()) co_return;
  const std::string scope = run.record.scope;
  const std::string index = co_await fetch_page(dashboard, "");
  if (index.empty()) co_return;
  const std::pair key(scope, sha256_hex(index));
  std::vector<StoredPackage> pages = known_.contains(key) ? known_[key] : std::vector<StoredPackage>();
  const auto is_stored = [&](const StoredPackage& page) {
    return run.archive.index().is_used(scope, page.hash);
  };
  if (pages.empty() || !std::ranges::all_of(pages, is_stored)) {
    pages.clear();
    Strings paths(1, kIndexPage);
    add_paths(index, "static/", paths);
    for (size_t i = 0; i < paths.size(); ++i) {
      std::string bytes = index;
      if (i > 0) bytes = co_await fetch_page(dashboard, paths[i]);
      add_paths(bytes, "static/media/logo", paths);
      add_chunks(bytes, paths);
      pages.push_back({paths[i], sha256_hex(bytes), bytes.size()});
      if (!is_stored(pages.back()))
        co_await run.archive.store().put(page_key(scope, pages.back().hash), std::move(bytes));
    }
  }
  if (known_.size() == kMostKnownDashboards) known_.clear();
  run.record.pages = known_[key] = std::move(pages);
  co_await run.save();
}

}  // namespace helio::history
