#include "operator/ray/code_upload.h"

#include <absl/cleanup/cleanup.h>

#include "base/encoding.h"
#include "base/size.h"
#include "model/stored_code.h"

namespace helio::op {
namespace {

namespace code = model::stored_code;

/// Each upload holds its package in memory.
constexpr int kMostUploadsAtOnce = 3;

Task<StringMap> read_secret(kube::Api& api, std::string ns, std::string name) {
  const ObjectRef ref{"v1", "Secret", std::move(ns), std::move(name)};
  const std::optional<Json> secret = co_await api.get(ref);
  if (!secret || JsonView(*secret)["type"].text() != code::kSecretType)
    throw Error("the stored code is missing: there is no Secret {}; apply the code again", ref.name);
  StringMap data = JsonView(*secret)["data"].text_map();
  for (auto& entry : data) entry.second = from_base64(entry.second).value_or("");
  co_return data;
}

Task<std::string> read_package(kube::Api& api, std::string ns, std::string name) {
  const StringMap index = co_await read_secret(api, ns, name);
  const auto count = size_or_zero(parse_integer(lookup(index, code::kCountKey)));
  std::string bytes;
  for (size_t number = 0; number < count && number * code::kPartBytes < code::kMaxBytes; ++number) {
    const StringMap part = co_await read_secret(api, ns, code::part_name(name, number));
    bytes += lookup(part, code::kBytesKey);
  }
  if (to_hex(Sha1().add(bytes).digest()) != lookup(index, code::kHashKey))
    throw Error("the stored code in Secret {} is damaged; apply the code again", name);
  co_return bytes;
}

}  // namespace

Task<> upload_stored_code(HeadAccess& access, ray::DashboardClient& dashboard, std::string ns,
                          std::string prefix, JsonView request_or_config) {
  if (prefix.empty()) co_return;
  const Strings packages = code::packages_in(request_or_config);
  for (const std::string& package : packages) {
    const bool is_there = co_await dashboard.has_package(package);
    if (is_there) continue;
    if (access.uploads == kMostUploadsAtOnce) throw Error("the code waits for other uploads to end");
    ++access.uploads;
    const absl::Cleanup count_end = [&access] { --access.uploads; };
    std::string bytes = co_await read_package(access.api(), ns, code::index_name(prefix, package));
    co_await dashboard.put_package(package, std::move(bytes));
  }
}

}  // namespace helio::op
