#include "recorder/api/readable.h"

#include <algorithm>

#include "model/name_rules.h"
#include "recorder/objects.h"
#include "remote/history/client.h"

namespace helio::recorder {
namespace {

constexpr int64_t kMostRuns = 10'000;

remote::NoHistory lacking(const remote::Right& right, const std::string& ns) {
  return remote::NoHistory("that needs the right to {} in namespace {}", right.text(), ns);
}

}  // namespace

Task<> ReadableHistory::require(remote::Right right, std::string ns) {
  if (!model::is_dns_label(ns)) throw Error("{:?} is not a namespace's name", abbreviate(ns, 100));
  const bool is_allowed = co_await may_(right, ns);
  if (!is_allowed) throw lacking(right, ns);
}

Task<std::string> ReadableHistory::present_scope(std::string ns) {
  if (present_.contains(ns)) co_return present_[ns];
  const ObjectRef ref{"v1", "Namespace", "", ns};
  std::optional<Json> present;
  try {
    present = co_await client_.get(ref);
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
    throw remote::NoHistory("this recorder does not record namespace {}", ns);
  }
  co_return present_[ns] = present ? scope_of(*present) : "";
}

Task<std::string> ReadableHistory::scope_for(std::string ns) {
  co_await require(remote::kRightToRead, ns);
  const std::string present = co_await present_scope(ns);
  if (!present.empty()) co_return present;
  // Only a right in all namespaces reaches into one that is gone. It shows the last that had this name.
  Strings scopes = archive_.index().scopes();
  std::erase_if(scopes, [&](const std::string& scope) { return !scope.starts_with(ns + "."); });
  const std::vector<history::Record> newest = archive_.index().find(history::Query(), scopes);
  co_return newest.empty() ? ns + ".none" : newest.front().scope;
}

Task<> ReadableHistory::add_if_readable(std::string scope, Strings& scopes) {
  const std::string ns = cut_at('.', scope).first;
  bool may_read = co_await may_(remote::kRightToRead, "");
  if (!may_read) may_read = co_await may_(remote::kRightToRead, ns);
  if (!may_read) co_return;
  try {
    const std::string present = co_await present_scope(ns);
    if (present == scope) scopes.push_back(std::move(scope));
  } catch (const remote::NoHistory&) {
    // It was recorded before the recorder was given other namespaces.
    co_return;
  }
}

Task<> ReadableHistory::check_key(std::string key) {
  store::check_key(key);
  const std::string ns = cut_at('.', cut_at('/', key).second).first;
  const std::string scope = co_await scope_for(ns);
  if (!key.starts_with(history::kVersionFolder + scope + "/")) throw lacking(remote::kRightToRead, ns);
}

Task<std::vector<history::Record>> ReadableHistory::find(history::Query query) {
  constexpr size_t kAtOnce = 16;
  query.limit = std::clamp<int64_t>(query.limit, 0, kMostRuns);
  Strings scopes;
  if (!query.ns.empty()) scopes.push_back(co_await scope_for(query.ns));
  Strings recorded = query.ns.empty() ? archive_.index().scopes() : Strings();
  while (!recorded.empty()) {
    std::vector<Task<>> checks;
    for (; !recorded.empty() && checks.size() < kAtOnce; recorded.pop_back())
      checks.push_back(add_if_readable(recorded.back(), scopes));
    co_await os::all(std::move(checks));
  }
  co_return archive_.index().find(query, scopes);
}

Task<> ReadableHistory::remove(history::Record run) {
  const std::string scope = co_await scope_for(run.ns());
  co_await require(remote::kRightToDelete, run.ns());
  const std::optional<history::Record> stored = archive_.index().get(scope, run.id);
  if (stored) co_await archive_.remove(*stored);
}

Task<std::vector<store::Entry>> ReadableHistory::list(std::string folder) {
  co_await check_key(folder);
  if (!folder.ends_with('/')) throw Error("a folder's key ends in a slash");
  co_return co_await archive_.store().list(std::move(folder));
}

Task<std::optional<std::string>> ReadableHistory::get(std::string key, uint64_t offset, size_t most) {
  co_await check_key(key);
  co_return co_await archive_.store().get(std::move(key), offset,
                                          std::clamp<size_t>(most, 1, store::kMaxReadBytes));
}

}  // namespace helio::recorder
