#include "base/encoding.h"
#include "store/s3/bucket.h"
#include "store/spooled.h"
#include "support/check.h"
#include "support/mock_server.h"

namespace helio::testing {
namespace {

Strings keys_in(store::Source& source, const std::string& folder) {
  Strings keys;
  for (const store::Entry& entry : os::block_on(source.list(folder))) keys.push_back(entry.key);
  return keys;
}

TEST(Store, RefusesKeysThatLeadOutside) {
  const os::TemporaryFolder root;
  store::Folder folder(root.path() / "store");
  for (const char* key : {"../x", "a/../../x", "/x", "a//x", "a/./x", "a\\x", "a x"})
    EXPECT_THAT(error_of([&] { os::block_on(folder.put(key, "")); }), HasSubstr("is not a key")) << key;
}

TEST(Store, AFileThatIsReplacedWhileItIsReadComesBackWhole) {
  const os::TemporaryFolder root;
  const os::Path file = root.path() / "log";
  const std::string first(600'000, 'a');
  os::write_private_file(file, first);
  std::string read;
  os::block_on(store::read_in_turns(file, [&](std::string_view piece) {
    read += piece;
    os::replace_file(file, "second");
  }));
  EXPECT_TRUE(read == first);
  EXPECT_THAT(error_of([&] { os::block_on(store::read_in_turns(root.path() / "none", [](auto) {})); }),
              HasSubstr("No such file"));
}

TEST(Store, WritesWaitInTheSpoolWhileTheStoreIsAwayAlsoAcrossARestart) {
  const os::TemporaryFolder root;
  store::Folder real(root.path() / "store");
  {
    store::Spooled before(real, root.path() / "spool", 10);
    os::block_on(before.put("a/1", "first"));
    std::filesystem::rename(root.path() / "store", root.path() / "away");
    os::block_on(before.put("a/2", "old"));
    os::block_on(before.put("a/2", "second"));
    EXPECT_THAT(before.health().error, HasSubstr("is not there"));
    EXPECT_EQ(os::block_on(before.read("a/2")), "second");
    EXPECT_THAT(error_of([&] { os::block_on(before.put("a/3", "too large")); }),
                HasSubstr("the spool is full"));
    EXPECT_THAT(error_of([&] { os::block_on(before.read("a/1")); }), HasSubstr("is not there"));
  }
  std::filesystem::rename(root.path() / "away", root.path() / "store");
  store::Spooled after(real, root.path() / "spool", 10);
  os::block_on(after.recover());
  EXPECT_THAT(keys_in(after, "a/"), ElementsAre("1", "2"));
  os::block_on(os::race(after.run(), until([&] { return after.health().spooled_bytes == 0; })));
  EXPECT_EQ(os::block_on(real.read("a/2")), "second");
}

// The example "GET Object" in Amazon's description of Signature Version 4 for S3.
TEST(S3, SignsAsAmazonsExampleDoes) {
  net::Request request{.target = "/test.txt", .headers = {{"Range", "bytes=0-9"}}};
  const store::Signer signer{{"AKIAIOSFODNN7EXAMPLE", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"},
                             "us-east-1",
                             must(parse_time("2013-05-24T00:00:00Z"))};
  signer.sign(request, "examplebucket.s3.amazonaws.com", sha256_hex(""));
  EXPECT_THAT(net::header_value(request.headers, "Authorization"),
              HasSubstr("Signature=f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41"));
}

std::string page_of(const std::string& key, const std::string& next) {
  return fmt::format(
      "<?xml version='1.0'?><ListBucketResult "
      "xmlns='x'><IsTruncated>{}</IsTruncated><NextContinuationToken>{}"
      "</NextContinuationToken><Contents><Key>p/a/{}</Key><Size>3</Size></Contents></ListBucketResult>",
      !next.empty(), next, key);
}

TEST(S3, TradesAWebIdentityForKeysRetriesAndFollowsPages) {
  const os::TemporaryFolder folder;
  os::write_private_file(folder.path() / "token", "a.jwt\n");
  MockServer server([](const net::Request&, size_t number) -> net::Response {
    if (number == 1)
      return {200,
              {},
              "<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>"
              "ID</AccessKeyId>"
              "<SecretAccessKey>S</SecretAccessKey><SessionToken>T</"
              "SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>"
              "</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>"};
    if (number == 2) return {503, {}, "<Error><Code>SlowDown</Code></Error>"};
    if (number == 5) return {404, {}, "<Error><Code>NoSuchBucket</Code><Message>Gone</Message></Error>"};
    return {200, {}, number == 3 ? page_of("x", "a&amp;b") : page_of("y", "")};
  });
  store::Bucket bucket("s3://b/p", {{"AWS_ENDPOINT_URL", "http://" + server.url().authority()},
                                    {"AWS_ROLE_ARN", "arn:aws:iam::1:role/r"},
                                    {"AWS_WEB_IDENTITY_TOKEN_FILE", folder.path() / "token"}});
  const std::vector<store::Entry> entries = server.serve_during(bucket.list("a/"));
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(entries.back().key, "y");
  EXPECT_THAT(server.requests().front().body,
              ::testing::EndsWith("RoleArn=arn%3Aaws%3Aiam%3A%3A1%3Arole%2Fr&WebIdentityToken=a.jwt"));
  EXPECT_EQ(server.requests().back().target, "/b?continuation-token=a%26b&list-type=2&prefix=p%2Fa%2F");
  EXPECT_EQ(net::header_value(server.requests().back().headers, "x-amz-security-token"), "T");
  // A missing bucket is no missing file.
  EXPECT_THAT(error_of([&] { server.serve_during(bucket.read("a/x")); }),
              HasSubstr("404 NoSuchBucket: Gone"));
}

}  // namespace
}  // namespace helio::testing
