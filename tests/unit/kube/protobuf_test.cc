#include <protozero/pbf_writer.hpp>

#include "kube/protobuf/envelope.h"
#include "kube/watch/decoder.h"
#include "kube/wire.h"
#include "support/check.h"

namespace helio::testing {
namespace {

using namespace std::string_literals;

/// Nests `bytes` in one message for each of `numbers`, the outermost first.
std::string field(const std::vector<uint32_t>& numbers, std::string bytes) {
  for (size_t depth = numbers.size(); depth > 0; --depth) {
    std::string outer;
    protozero::pbf_writer(outer).add_bytes(numbers[depth - 1], bytes);
    bytes = outer;
  }
  return bytes;
}

std::string enveloped(const std::string& kind, const std::string& message) {
  return "k8s\0"s + field({1}, field({1}, "v1") + field({2}, kind)) + field({2}, message);
}

std::string frame(const std::string& type, const std::string& object) {
  const std::string event = field({1}, type) + field({2, 1}, object);
  return "\0\0\0"s + static_cast<char>(event.size()) + event;
}

TEST(Protobuf, LastWordsThatAreNotUtf8BecomeValidJson) {
  const Json pod = kube::parse_reply(enveloped("Pod", field({3, 8, 2, 3, 4}, "caf\xc3\xa9 \xff!")));
  const Json again = parse_json(to_json_text(pod));
  EXPECT_EQ(JsonView(again)["status"]["containerStatuses"][0]["state"]["terminated"]["message"].text(),
            "café \uFFFD!");
}

TEST(Protobuf, KeysThatAreNotUtf8BecomeValidJson) {
  const std::string label = field({1, 11}, field({1}, "a\xff") + field({2}, "b"));
  const std::string limit = field({2, 2, 8, 1}, field({1}, "c\xff") + field({2, 1}, "1"));
  const Json pod = parse_json(to_json_text(kube::parse_reply(enveloped("Pod", label + limit))));
  EXPECT_EQ(JsonView(pod)["metadata"]["labels"]["a\uFFFD"].text(), "b");
  EXPECT_EQ(JsonView(pod)["spec"]["containers"][0]["resources"]["limits"]["c\uFFFD"].text(), "1");
}

TEST(Protobuf, FieldsOfALaterKubernetesAreSkipped) {
  EXPECT_EQ(kube::parse_reply(enveloped("Pod", field({2}, field({999}, "new") + field({10}, "node")))),
            yaml("{apiVersion: v1, kind: Pod, spec: {nodeName: node}}"));
}

TEST(Protobuf, WhatIsMalformedIsRefused) {
  const std::string pod = enveloped("Pod", field({1, 1}, "name"));
  EXPECT_THAT(error_of([&] { kube::parse_reply(pod.substr(0, pod.size() - 1)); }),
              HasSubstr("not valid protobuf"));
  EXPECT_THAT(error_of([&] { kube::parse_reply(enveloped("Pod", "\x08\x01")); }),
              HasSubstr("not valid protobuf"));
  EXPECT_THAT(error_of([&] { kube::parse_reply(enveloped("Node", "")); }), HasSubstr("not asked for"));
}

class ProtobufWatch : public ::testing::Test {
 protected:
  ProtobufWatch() { progress.listed("1"); }

  kube::Store<std::string> store{
      {.project = [](JsonView pod) { return pod["spec"]["nodeName"].text(); },
       .index_key = nullptr,
       .on_change = [](const std::string&, const std::string*, const std::string*) {}}};
  kube::WatchProgress progress{/*try_streamed_list=*/false};
  kube::WatchDecoder decoder{store, progress, "application/vnd.kubernetes.protobuf;stream=watch"};
};

TEST_F(ProtobufWatch, AnEventCountsOnceItsLastByteIsThere) {
  const std::string event =
      frame("ADDED", enveloped("Pod", field({1}, field({1}, "p") + field({6}, "7")) + field({2, 10}, "n")));
  for (const char byte : event) {
    EXPECT_EQ(store.find("", "p"), nullptr);
    decoder.take({&byte, 1});
  }
  EXPECT_THAT(store.find("", "p"), ::testing::Pointee(::testing::Eq("n")));
  EXPECT_EQ(progress.resource_version(), "7");
}

TEST_F(ProtobufWatch, AStreamedListCountsFromItsEndingBookmark) {
  progress = kube::WatchProgress(/*try_streamed_list=*/true);
  decoder.take(frame("ADDED", enveloped("Pod", field({1, 1}, "p"))));
  EXPECT_FALSE(store.has_listed());
  const std::string mark = field({12}, field({1}, "k8s.io/initial-events-end") + field({2}, "true"));
  decoder.take(frame("BOOKMARK", enveloped("Pod", field({1}, field({6}, "9") + mark))));
  EXPECT_NE(store.find("", "p"), nullptr);
  EXPECT_EQ(progress.resource_version(), "9");
}

TEST_F(ProtobufWatch, AnExpiredVersionIsKnownAsSuch) {
  std::string status = field({3}, "too old");
  protozero::pbf_writer(status).add_int32(6, 410);
  try {
    decoder.take(frame("ERROR", enveloped("Status", status)));
    FAIL() << "the error was passed over";
  } catch (const kube::ApiError& error) {
    EXPECT_TRUE(error.is_version_unavailable());
  }
}

TEST_F(ProtobufWatch, AHugeEventIsRefusedByItsLengthAlone) {
  EXPECT_THAT(error_of([&] { decoder.take("\x7f\0\0\0"s); }), HasSubstr("larger than 32 MiB"));
}

}  // namespace
}  // namespace helio::testing
