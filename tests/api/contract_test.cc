// What the operator relies on in an API server. The simulation's model must agree with the real one.

#include "api/real_server.h"
#include "kube/watch/store.h"
#include "support/model_api_server.h"

namespace helio::testing {
namespace {

using os::block_on;

class Contract : public ::testing::TestWithParam<std::string> {
 protected:
  kube::Api& api() { return GetParam() == "real" ? static_cast<kube::Api&>(real_.client) : model_; }
  [[nodiscard]] const std::string& ns() const { return real_.ns; }

  ObjectMeta create(Json object) {
    value_at(object, {"metadata", "namespace"}) = ns();
    for (const char* assigned : {"uid", "resourceVersion"}) object_at(object, {"metadata"}).erase(assigned);
    const Json created = block_on(api().create(object));
    return ObjectMeta::of(created);
  }

  static Json pod(std::string_view patch) {
    return with(yaml("{apiVersion: v1, kind: Pod, spec: {containers: [{name: c, image: i}]}}"), patch);
  }

  template <class T>
  static int refusal(Task<T> request) {
    try {
      block_on(std::move(request));
    } catch (const kube::ApiError& error) {
      return error.code();
    }
    return 0;
  }

 private:
  RealServer real_;
  ModelApiServer model_;
};

TEST_P(Contract, ANameCanBeCreatedOnceAndAPrefixOften) {
  const ObjectMeta first = create(stored_cluster());
  EXPECT_EQ(first.generation, 1);
  EXPECT_THAT(error_of([&] { create(stored_cluster()); }), HasSubstr("already exists"));

  const std::string one = create(pod("metadata: {generateName: p-}")).ref.name;
  EXPECT_EQ(one.size(), 7);
  EXPECT_NE(one, create(pod("metadata: {generateName: p-}")).ref.name);
}

TEST_P(Contract, WritesMeantForAnEarlierIncarnationAreRefused) {
  const ObjectMeta old = create(stored_cluster());
  EXPECT_EQ(block_on(api().remove(old.ref, "")), std::nullopt);
  const ObjectMeta current = create(stored_cluster());

  EXPECT_EQ(refusal(api().remove(old.ref, "")), 409);
  EXPECT_NE(refusal(api().patch(old.ref, yaml("spec: {suspend: true}"))), 0);
  EXPECT_EQ(refusal(api().replace_status(old.ref, current.resource_version, yaml("state: ready"))), 409);
  EXPECT_EQ(ObjectMeta::of(must(block_on(api().get(current.ref)))), current);
}

TEST_P(Contract, WritesBasedOnAnEarlierVersionAreRefused) {
  const ObjectMeta read = create(stored_cluster());
  block_on(api().patch(read.ref, yaml("spec: {suspend: true}")));

  EXPECT_EQ(refusal(api().replace_status(read.ref, read.resource_version, yaml("state: ready"))), 409);
  EXPECT_EQ(refusal(api().remove(read.ref, read.resource_version)), 409);
  EXPECT_EQ(
      refusal(api().patch(read.ref, yaml("metadata: {resourceVersion: '" + read.resource_version + "'}"))),
      409);
}

TEST_P(Contract, OnlyTheSpecMovesTheGenerationAndOnlyAChangeTheVersion) {
  const ObjectMeta created = create(stored_cluster());
  const Json with_status =
      block_on(api().replace_status(created.ref, created.resource_version, yaml("state: ready")));
  EXPECT_EQ(ObjectMeta::of(with_status).generation, 1);
  EXPECT_TRUE(JsonView(with_status)["spec"]["headGroupSpec"].exists());

  const Json edited = block_on(api().patch(created.ref, yaml("{spec: {suspend: true}, status: {state: x}}")));
  EXPECT_EQ(ObjectMeta::of(edited).generation, 2);
  EXPECT_EQ(JsonView(edited)["status"]["state"].text(), "ready");

  const Json again = block_on(api().patch(created.ref, yaml("spec: {suspend: true}")));
  EXPECT_EQ(ObjectMeta::of(again).resource_version, ObjectMeta::of(edited).resource_version);
}

TEST_P(Contract, AFinalizerHoldsAnObjectUntilItIsRemoved) {
  const ObjectRef ref = create(stored_job("metadata: {finalizers: [ray.io/rayjob-finalizer]}")).ref;
  EXPECT_TRUE(ObjectMeta::of(must(block_on(api().remove(ref, "")))).deleting);

  block_on(api().patch(ref, yaml("metadata: {finalizers: []}")));
  EXPECT_EQ(block_on(api().get(ref)), std::nullopt);
  EXPECT_EQ(block_on(api().remove(ref, "")), std::nullopt);
  EXPECT_EQ(refusal(api().patch(ref, yaml("spec: {suspend: true}"))), 404);
}

TEST_P(Contract, OnlyAPodOnANodeLingers) {
  const ObjectRef pending = create(pod("metadata: {name: pending}")).ref;
  const ObjectRef bound = create(pod("{metadata: {name: bound}, spec: {nodeName: node}}")).ref;
  EXPECT_EQ(block_on(api().remove(pending, "")), std::nullopt);
  EXPECT_TRUE(ObjectMeta::of(must(block_on(api().remove(bound, "")))).deleting);
}

TEST_P(Contract, ListsSelectByLabelAndSayWhatTheyHold) {
  create(pod("metadata: {name: a, labels: {ray.io/cluster: one}}"));
  create(pod("metadata: {name: b, labels: {ray.io/cluster: two}}"));
  create(pod("metadata: {name: c}"));
  EXPECT_EQ(block_on(api().list_with_version({"v1", "Pod", ns(), "ray.io/cluster"})).objects.size(), 2);

  const std::vector<Json> listed =
      block_on(api().list_with_version({"v1", "Pod", ns(), "ray.io/cluster=two"})).objects;
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(ObjectRef::of(listed[0]).kind + "/" + ObjectRef::of(listed[0]).name, "Pod/b");
}

TEST_P(Contract, AListsVersionLiesBetweenTheWritesBeforeAndAfterIt) {
  const ObjectMeta before = create(pod("metadata: {name: before}"));
  block_on(api().remove(before.ref, ""));
  const kube::VersionedList listed = block_on(api().list_with_version({"v1", "Pod", ns()}));
  const ObjectMeta after = create(pod("metadata: {name: after}"));
  EXPECT_THAT(listed.objects, IsEmpty());
  EXPECT_TRUE(kube::is_newer(listed.resource_version, before.resource_version));
  EXPECT_TRUE(kube::is_newer(after.resource_version, listed.resource_version));
}

INSTANTIATE_TEST_SUITE_P(ApiServer, Contract, ::testing::Values("real", "model"),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace helio::testing
