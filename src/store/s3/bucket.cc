#include "store/s3/bucket.h"

#include <algorithm>

#include "base/backoff.h"
#include "base/encoding.h"
#include "base/size.h"
#include "store/s3/xml.h"

namespace helio::store {
namespace {

constexpr int kTries = 3;
constexpr Duration kTimeForARequest = 10s;
constexpr uint64_t kSlowestBytesPerSecond = uint64_t{1} << 20U;

Duration time_to_move(uint64_t bytes) {
  return kTimeForARequest + std::chrono::seconds(bytes / kSlowestBytesPerSecond);
}

}  // namespace

Bucket::Bucket(const std::string& url, const StringMap& environment)
    : url_(url), region_(aws_region(environment)), credentials_(environment) {
  const auto [bucket, path] = cut_at('/', url.substr(std::string_view("s3://").size()));
  if (bucket.empty() || !is_alphanumeric_or(".-_", bucket)) throw Error("{} names no bucket", url);
  for (const std::string& folder : split(path, '/')) prefix_ += folder + "/";
  std::string server = custom_aws_url("S3", environment);
  // AWS's certificates do not cover a bucket with a dot in its name.
  if (!server.empty() || contains(bucket, ".")) bucket_path_ = "/" + bucket;
  if (server.empty())
    server = fmt::format("https://{}s3.{}.amazonaws.com", bucket_path_.empty() ? bucket + "." : "", region_);
  net::Endpoint endpoint = aws_endpoint(server, environment);
  // The signature covers the whole path.
  bucket_path_.insert(0, std::exchange(endpoint.url.path, ""));
  http_ = std::make_unique<net::HttpClient>(std::move(endpoint));
}

std::string Bucket::target_of(const std::string& key) const {
  check_key(key);
  return bucket_path_ + "/" + replace_all(url_escape(prefix_ + key), "%2F", "/");
}

Task<net::Response> Bucket::send(net::Request request, std::string body_hash) {
  const os::Semaphore::Permit permit = co_await connections_.acquire();
  net::HttpClient& http = *http_;
  for (int tries = 1;; ++tries) {
    AwsKeys keys = co_await credentials_.get();
    net::Request signed_request = request;
    Signer{std::move(keys), region_, os::wall_now()}.sign(signed_request, http.endpoint().url.authority(),
                                                          body_hash);
    try {
      net::Response response = co_await http.send(std::move(signed_request));
      if (response.ok() || response.status == 416) co_return response;
      const Json xml = parse_xml(response.body);
      const JsonView error = JsonView(xml)["Error"][0];
      if (error["Code"][0].text() == "NoSuchKey") co_return response;
      const std::string region = net::header_value(response.headers, "x-amz-bucket-region");
      if (response.status < 500 || tries == kTries)
        throw Error("{} answered {} {}: {}{}", url_, response.status, error["Code"][0].text(),
                    abbreviate(error["Message"][0].text(), 300),
                    region.empty() || region == region_ ? "" : "; set AWS_REGION to " + region);
    } catch (const net::NetworkError& error) {
      if (tries == kTries || error.kind() != net::NetworkError::Kind::kBroken)
        throw Error("cannot reach {}: {}", url_, error.what());
    }
    co_await os::sleep_for(doubled(100ms, tries, 1s));
  }
}

Task<std::optional<std::string>> Bucket::get(std::string key, uint64_t offset, size_t most) {
  net::Request request{.target = target_of(key), .timeout = time_to_move(most)};
  request.headers.emplace_back("Range", fmt::format("bytes={}-{}", offset, offset + most - 1));
  net::Response response = co_await send(std::move(request), sha256_hex(""));
  if (response.status == 404) co_return std::nullopt;
  co_return response.ok() ? std::move(response.body) : std::string();
}

Task<> Bucket::for_each_page(std::string folder, bool is_deep, std::function<void(JsonView)> visit) {
  check_key(folder);
  for (std::string next;;) {
    net::Request request{.target = "", .timeout = time_to_move(kMaxReadBytes)};
    request.target = fmt::format("{}?{}{}list-type=2&prefix={}", bucket_path_.empty() ? "/" : bucket_path_,
                                 next.empty() ? "" : "continuation-token=" + url_escape(next) + "&",
                                 is_deep ? "" : "delimiter=%2F&", url_escape(prefix_ + folder));
    const net::Response response = co_await send(std::move(request), sha256_hex(""));
    const Json xml = parse_xml(response.body);
    const JsonView page = JsonView(xml)["ListBucketResult"][0];
    if (!page.exists()) throw Error("{} did not answer with a list of keys", url_);
    visit(page);
    next = page["NextContinuationToken"][0].text();
    if (next.empty() || page["IsTruncated"][0].text() != "true") co_return;
  }
}

Task<std::vector<Entry>> Bucket::list(std::string folder) {
  std::vector<Entry> entries;
  const std::string start = prefix_ + folder;
  const std::function<void(JsonView)> take = [&](JsonView page) {
    for (const JsonView item : page["Contents"].items()) {
      const std::string key = item["Key"][0].text();
      if (key.starts_with(start) && !key.ends_with('/'))
        entries.push_back({key.substr(start.size()), size_or_zero(parse_integer(item["Size"][0].text()))});
    }
  };
  co_await for_each_page(folder, /*is_deep=*/true, take);
  std::ranges::sort(entries, {}, &Entry::key);
  co_return entries;
}

Task<Strings> Bucket::subfolders(std::string folder) {
  Strings names;
  const std::function<void(JsonView)> take = [&](JsonView page) {
    for (const JsonView item : page["CommonPrefixes"].items())
      names.push_back(os::Path(item["Prefix"][0].text()).parent_path().filename());
  };
  co_await for_each_page(std::move(folder), /*is_deep=*/false, take);
  co_return names;
}

Task<> Bucket::put(std::string key, std::string bytes) {
  const std::string hash = sha256_hex(bytes);
  net::Request request{.method = "PUT", .target = target_of(key), .timeout = time_to_move(bytes.size())};
  request.body = std::move(bytes);
  co_await send(std::move(request), hash);
}

Task<> Bucket::put_file(std::string key, os::Path file) {
  Sha256 hash;
  const std::function<void(std::string_view)> add = [&](std::string_view piece) { hash.add(piece); };
  co_await read_in_turns(file, add);
  const net::Request request{
      .method = "PUT", .target = target_of(key), .timeout = time_to_move(file_size(file)), .body_file = file};
  co_await send(request, to_hex(hash.digest()));
}

Task<> Bucket::remove(std::string key) {
  std::vector<Entry> entries(1);
  if (key.ends_with('/')) entries = co_await list(key);
  for (const Entry& entry : entries) {
    const net::Request request{
        .method = "DELETE", .target = target_of(key + entry.key), .timeout = kTimeForARequest};
    co_await send(request, sha256_hex(""));
  }
}

}  // namespace helio::store
