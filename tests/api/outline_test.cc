// The field numbers in kube/protobuf, against what a real API server sends.

#include "api/real_server.h"
#include "kube/protobuf/kinds.h"
#include "kube/protobuf/volumes.h"
#include "kube/watch/watcher.h"
#include "kube/wire.h"
#include "support/mock_server.h"
#include "support/pod_outline.h"

namespace helio::testing {
namespace {

using kube::protobuf::Field;
using os::block_on;

constexpr const char* kFullPod = R"(
apiVersion: v1
kind: Pod
metadata:
  name: full
  labels: {a: b, empty: ""}
  annotations: {note: "Bjørn's ☃"}
  finalizers: [example.com/one, example.com/two]
  ownerReferences: [{apiVersion: example.com/v1, kind: Thing, name: t, uid: u, controller: true, blockOwnerDeletion: true}]
spec:
  nodeName: node
  hostname: host
  subdomain: sub
  nodeSelector: {pool: gpu}
  readinessGates: [{conditionType: example.com/gate}]
  tolerations: [{key: k, operator: Exists, effect: NoSchedule}, {operator: Exists}]
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, preference: {matchFields: [{key: metadata.name, operator: NotIn, values: [node]}]}}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          namespaces: [other]
          labelSelector: {matchLabels: {a: b}}
          namespaceSelector: {matchExpressions: [{key: a, operator: Exists}]}
  initContainers: [{name: init, image: i, resources: {limits: {memory: 1Mi}}}]
  containers:
    - name: ray
      image: ray
      resources: {limits: {nvidia.com/gpu: "2"}, requests: {cpu: 500m}}
      envFrom: [{prefix: P_, configMapRef: {name: m, optional: true}}, {secretRef: {name: s}}]
      env:
        - {name: A, value: a}
        - {name: EMPTY}
        - {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: C, valueFrom: {resourceFieldRef: {containerName: ray, resource: limits.cpu, divisor: 1m}}}
        - {name: D, valueFrom: {configMapKeyRef: {name: m, key: k, optional: true}}}
        - {name: E, valueFrom: {secretKeyRef: {name: s, key: k, optional: false}}}
      volumeMounts:
        - {name: secret, mountPath: /a, readOnly: true, subPath: k, mountPropagation: None, recursiveReadOnly: IfPossible}
        - {name: map, mountPath: /b, subPathExpr: $(A)}
  volumes:
    - {name: host, hostPath: {path: /h, type: Directory}}
    - {name: empty, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: secret, secret: {secretName: s, optional: true, items: [{key: k, path: p, mode: 256}]}}
    - {name: claim, persistentVolumeClaim: {claimName: c, readOnly: true}}
    - {name: map, configMap: {name: m, optional: true, items: [{key: k, path: p}]}}
    - {name: csi, csi: {driver: d, readOnly: true, fsType: f, volumeAttributes: {a: b}, nodePublishSecretRef: {name: s}}}
    - {name: nfs, nfs: {server: s, path: /p, readOnly: true}}
    - {name: gce, gcePersistentDisk: {pdName: p, fsType: f, partition: 1, readOnly: true}}
    - {name: aws, awsElasticBlockStore: {volumeID: v, fsType: f, partition: 1, readOnly: true}}
    - {name: git, gitRepo: {repository: r, revision: v, directory: d}}
    - name: iscsi
      iscsi: {targetPortal: t, iqn: "iqn.2030-01.com.example:a", lun: 1, iscsiInterface: i, fsType: f, readOnly: true, portals: [p],
              chapAuthDiscovery: true, chapAuthSession: true, secretRef: {name: s}, initiatorName: "iqn.2030-01.com.example:b"}
    - {name: gluster, glusterfs: {endpoints: e, path: p, readOnly: true}}
    - {name: rbd, rbd: {monitors: [m], image: i, fsType: f, pool: p, user: u, keyring: k, secretRef: {name: s}, readOnly: true}}
    - {name: flex, flexVolume: {driver: d, fsType: f, secretRef: {name: s}, readOnly: true, options: {a: b}}}
    - {name: cinder, cinder: {volumeID: v, fsType: f, readOnly: true, secretRef: {name: s}}}
    - {name: ceph, cephfs: {monitors: [m], path: p, user: u, secretFile: f, secretRef: {name: s}, readOnly: true}}
    - {name: flocker, flocker: {datasetName: d}}
    - {name: flocker-by-id, flocker: {datasetUUID: u}}
    - {name: downward, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.name}}]}}
    - {name: fc, fc: {targetWWNs: [t], lun: 1, fsType: f, readOnly: true}}
    - {name: fc-by-id, fc: {wwids: [w]}}
    - {name: azure-file, azureFile: {secretName: s, shareName: h, readOnly: true}}
    - {name: vsphere, vsphereVolume: {volumePath: v, fsType: f, storagePolicyName: p, storagePolicyID: i}}
    - {name: quobyte, quobyte: {registry: "r:1", volume: v, readOnly: true, user: u, group: g, tenant: t}}
    - {name: azure-disk, azureDisk: {diskName: d, diskURI: "https://u", cachingMode: None, fsType: f, readOnly: true, kind: Shared}}
    - {name: photon, photonPersistentDisk: {pdID: p, fsType: f}}
    - {name: portworx, portworxVolume: {volumeID: v, fsType: f, readOnly: true}}
    - name: scaleio
      scaleIO: {gateway: g, system: s, secretRef: {name: s}, sslEnabled: true, protectionDomain: d, storagePool: p, storageMode: m,
                volumeName: v, fsType: f, readOnly: true}
    - {name: storageos, storageos: {volumeName: v, volumeNamespace: s, fsType: f, readOnly: true, secretRef: {name: s}}}
    - name: ephemeral
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {a: b}, annotations: {c: d}}
          spec:
            accessModes: [ReadWriteOnce]
            resources: {requests: {storage: 1Gi}}
            selector: {matchLabels: {a: b}}
            volumeName: v
            storageClassName: s
            volumeAttributesClassName: a
            dataSource: {apiGroup: example.com, kind: K, name: d}
            dataSourceRef: {apiGroup: example.com, kind: K, name: d}
    - name: projected
      projected:
        sources:
          - secret: {name: s, optional: true, items: [{key: k, path: a}]}
          - configMap: {name: m, optional: true}
          - serviceAccountToken: {audience: a, path: t}
          - downwardAPI:
              items:
                - {path: b, mode: 256, fieldRef: {fieldPath: metadata.name}}
                - {path: c, resourceFieldRef: {containerName: ray, resource: limits.cpu}}
)";

constexpr const char* kFullStatus = R"(
status:
  phase: Running
  reason: Evicted
  message: it was
  podIP: 10.0.0.1
  conditions: [{type: Ready, status: "False", reason: r, message: m, lastTransitionTime: "2030-01-02T03:04:05Z"}]
  initContainerStatuses:
    - {name: init, image: i, imageID: i, ready: true, restartCount: 0, state: {running: {startedAt: "2030-01-02T03:04:06Z"}}}
  containerStatuses:
    - name: ray
      image: ray
      imageID: i
      ready: false
      restartCount: 3
      state: {waiting: {reason: CrashLoopBackOff, message: m}}
      lastState: {terminated: {exitCode: -1, reason: Error, message: m, finishedAt: "2030-01-02T03:04:07Z"}}
)";

void add_unseen(kube::protobuf::Fields fields, const std::set<const Field*>& seen,
                std::set<std::string_view>& names) {
  for (const Field& field : fields) {
    if (field.type == Field::Type::kInline || seen.contains(&field)) {
      add_unseen(field.fields, seen, names);
    } else {
      names.insert(field.name);
    }
  }
}

const Field* field_named(std::string_view name, kube::protobuf::Fields fields) {
  for (const Field& field : fields) {
    const Field* found = field.type == Field::Type::kInline ? field_named(name, field.fields) : &field;
    if (found != nullptr && found->name == name) return found;
  }
  return nullptr;
}

/// The properties of an OpenAPI schema, at any depth, that `fields` lacks.
Strings unread_fields(JsonView schemas, const std::string& type, kube::protobuf::Fields fields) {
  Strings unread;
  for (const auto& property : schemas[type]["properties"].members()) {
    const JsonView schema = property.value();
    const JsonView item = schema["items"].exists() ? schema["items"] : schema;
    const Field* field = field_named(property.key(), fields);
    if (field == nullptr) {
      unread.push_back(type + "." + std::string(property.key()));
    } else if (!field->fields.empty() && field->name != "metadata") {  // A claim may have few of those.
      const std::string path = JsonView(item["allOf"].items().at(0))["$ref"].text();
      std::ranges::move(unread_fields(schemas, path.substr(path.rfind('/') + 1), field->fields),
                        std::back_inserter(unread));
    }
  }
  return unread;
}

class RealOutline : public ::testing::Test {
 protected:
  RealOutline() {
    block_on(server.client.create(
        in_namespace(yaml("{apiVersion: v1, kind: ServiceAccount, metadata: {name: own}}"))));
  }

  [[nodiscard]] Json in_namespace(Json object) const {
    value_at(object, {"metadata", "namespace"}) = server.ns;
    return object;
  }

  [[nodiscard]] Json full_pod() const {
    return with(in_namespace(yaml(kFullPod)), "spec: {serviceAccountName: own}");
  }

  /// Returns the Pod as JSON, while it terminates.
  Json create_and_delete() {
    const ObjectRef ref = ObjectRef::of(block_on(server.client.create(full_pod())));
    block_on(
        server.client.call("PATCH", kube::object_path(ref) + "/status", to_json_text(yaml(kFullStatus))));
    block_on(server.client.remove(ref, ""));
    return must(block_on(server.client.get(ref)));
  }

  Task<> remove_once_seen(ObjectRef pod, const std::vector<Json>* changes) {
    co_await until([changes] { return !changes->empty(); });
    co_await server.client.call("DELETE", kube::object_path(pod) + "?gracePeriodSeconds=0", "");
    co_await server.client.patch(pod, yaml("metadata: {finalizers: null}"));
    co_await until([changes] { return changes->back().is_null(); });
  }

  RealServer server;
  kube::Selection pods = kube::outlines_of({"v1", "Pod", server.ns});
};

TEST_F(RealOutline, AListHasEachFieldAsJsonHasIt) {
  std::set<const Field*> seen;
  const Json expected = outline_of(create_and_delete(), &seen);
  EXPECT_THAT(block_on(server.client.list(pods)), ElementsAre(expected));

  std::set<std::string_view> unseen;
  add_unseen(kube::protobuf::fields_of("Pod"), seen, unseen);
  EXPECT_THAT(unseen, ElementsAre("clusterTrustBundle", "defaultUser", "fileKeyRef", "image", "mode",
                                  "namespace", "podCertificate", "user"))
      << "only those are behind a feature gate, or newer than this server";
}

TEST_F(RealOutline, AVolumeHasEachFieldOfTheServersSchema) {
  const Json document = block_on(server.client.call("GET", "/openapi/v3/api/v1", ""));
  const JsonView schemas = JsonView(document)["components"]["schemas"];
  EXPECT_THAT(unread_fields(schemas, "io.k8s.api.core.v1.Volume", kube::protobuf::kVolume), IsEmpty());
  EXPECT_THAT(unread_fields(schemas, "io.k8s.api.core.v1.Volume", kube::protobuf::kVolumeSource),
              ElementsAre("io.k8s.api.core.v1.Volume.name"));
}

TEST_F(RealOutline, SoHasAWatch) {
  const Json expected = outline_of(create_and_delete());
  std::vector<Json> changes;
  kube::Store<std::string> store({.project = [](JsonView pod) { return to_json_text(pod.json()); },
                                  .index_key = nullptr,
                                  .on_change =
                                      [&](const std::string&, const std::string*, const std::string* after) {
                                        changes.push_back(after != nullptr ? parse_json(*after) : Json());
                                      }});
  kube::Watcher watcher(server.client, pods, store);
  block_on(os::race(watcher.run(), remove_once_seen(ObjectRef::of(expected), &changes)));
  EXPECT_EQ(changes.front(), expected);
  // A second watch follows a plain list, where etcd is too old for a streamed one.
  EXPECT_EQ(watcher.watches_opened(), lookup(os::environment(), "ETCD_BIN").empty() ? 2 : 1);
}

TEST_F(RealOutline, AListGoesOnPastItsFirstPage) {
  for (int i = 0; i < 120; ++i) {
    block_on(server.client.create_for_metadata(
        in_namespace(yaml("{apiVersion: v1, kind: Pod, metadata: {generateName: p-}, spec: "
                          "{serviceAccountName: own, containers: [{name: c, image: i}]}}"))));
  }
  EXPECT_EQ(block_on(server.client.list(pods)).size(), 120);
}

TEST_F(RealOutline, ACreationGivesItsMetadataOrItsRefusal) {
  const Json metadata = block_on(server.client.create_for_metadata(full_pod()));
  const Json stored = outline_of(must(block_on(server.client.get(ObjectRef::of(full_pod())))));
  EXPECT_EQ(metadata, JsonView(stored)["metadata"].json());
  try {
    block_on(server.client.create_for_metadata(full_pod()));
    FAIL() << "it was created twice";
  } catch (const kube::ApiError& error) {
    EXPECT_TRUE(error.is_conflict());
    EXPECT_STREQ(error.what(), R"(pods "full" already exists)");
  }
}

TEST_F(RealOutline, AVersionFromTheFutureIsKnownAsSuch) {
  try {
    net::Request request{.target = kube::selection_target(pods, {{"resourceVersion", "999999999"}})};
    request.headers.emplace_back("Accept", kube::accept_for(pods));
    block_on(server.client.stream(request));
    FAIL() << "it was listed";
  } catch (const kube::ApiError& error) {
    EXPECT_TRUE(error.is_version_unavailable()) << error.what();
  }
}

}  // namespace
}  // namespace helio::testing
