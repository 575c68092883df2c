#include "kube/protobuf/kinds.h"

#include <array>

#include "base/error.h"
#include "kube/protobuf/volumes.h"

namespace helio::kube::protobuf {
namespace {

constexpr auto kOwnerReference = std::to_array<Field>({{1, "kind"},
                                                       {3, "name"},
                                                       {4, "uid"},
                                                       {5, "apiVersion"},
                                                       {6, "controller", kBoolean},
                                                       {7, "blockOwnerDeletion", kBoolean}});
constexpr auto kObjectMeta = std::to_array<Field>({{1, "name"},
                                                   {3, "namespace"},
                                                   {5, "uid"},
                                                   {6, "resourceVersion"},
                                                   {8, "creationTimestamp", kTime},
                                                   {9, "deletionTimestamp", kTime},
                                                   {10, "deletionGracePeriodSeconds", kInteger},
                                                   {11, "labels", kTextMap},
                                                   {12, "annotations", kTextMap},
                                                   {13, "ownerReferences", kMessages, kOwnerReference},
                                                   {14, "finalizers", kTexts}});

// The variables and mount that give a head its token are copied to its workers, so these are whole.
constexpr auto kKeySelector =
    std::to_array<Field>({{1, "", kInline, kLocalReference}, {2, "key"}, {3, "optional", kBoolean}});
constexpr auto kFileKeySelector =
    std::to_array<Field>({{1, "volumeName"}, {2, "path"}, {3, "key"}, {4, "optional", kBoolean}});
constexpr auto kEnvVarSource = std::to_array<Field>({{1, "fieldRef", kMessage, kFieldSelector},
                                                     {2, "resourceFieldRef", kMessage, kResourceSelector},
                                                     {3, "configMapKeyRef", kMessage, kKeySelector},
                                                     {4, "secretKeyRef", kMessage, kKeySelector},
                                                     {5, "fileKeyRef", kMessage, kFileKeySelector}});
constexpr auto kEnvVar =
    std::to_array<Field>({{1, "name"}, {2, "value"}, {3, "valueFrom", kMessage, kEnvVarSource}});
constexpr auto kEnvSource =
    std::to_array<Field>({{1, "", kInline, kLocalReference}, {2, "optional", kBoolean}});
constexpr auto kEnvFrom = std::to_array<Field>(
    {{1, "prefix"}, {2, "configMapRef", kMessage, kEnvSource}, {3, "secretRef", kMessage, kEnvSource}});
constexpr auto kVolumeMount = std::to_array<Field>({{1, "name"},
                                                    {2, "readOnly", kBoolean},
                                                    {3, "mountPath"},
                                                    {4, "subPath"},
                                                    {5, "mountPropagation"},
                                                    {6, "subPathExpr"},
                                                    {7, "recursiveReadOnly"}});
constexpr auto kInitContainer =
    std::to_array<Field>({{1, "name"}, {2, "image"}, {8, "resources", kMessage, kResources}});
constexpr auto kContainer = std::to_array<Field>({{1, "name"},
                                                  {2, "image"},
                                                  {7, "env", kMessages, kEnvVar},
                                                  {8, "resources", kMessage, kResources},
                                                  {9, "volumeMounts", kMessages, kVolumeMount},
                                                  {19, "envFrom", kMessages, kEnvFrom}});
constexpr auto kNodeTerm = std::to_array<Field>({{2, "matchFields", kMessages, kRequirement}});
constexpr auto kPreferredTerm = std::to_array<Field>({{2, "preference", kMessage, kNodeTerm}});
constexpr auto kNodeAffinity =
    std::to_array<Field>({{2, "preferredDuringSchedulingIgnoredDuringExecution", kMessages, kPreferredTerm}});
constexpr auto kPodTerm = std::to_array<Field>({{1, "labelSelector", kMessage, kLabelSelector},
                                                {2, "namespaces", kTexts},
                                                {3, "topologyKey"},
                                                {4, "namespaceSelector", kMessage, kLabelSelector}});
constexpr auto kAntiAffinity =
    std::to_array<Field>({{1, "requiredDuringSchedulingIgnoredDuringExecution", kMessages, kPodTerm}});
constexpr auto kAffinity = std::to_array<Field>(
    {{1, "nodeAffinity", kMessage, kNodeAffinity}, {3, "podAntiAffinity", kMessage, kAntiAffinity}});
constexpr auto kToleration = std::to_array<Field>({{1, "key"}, {4, "effect"}});
constexpr auto kReadinessGate = std::to_array<Field>({{1, "conditionType"}});
constexpr auto kPodSpec = std::to_array<Field>({{1, "volumes", kMessages, kVolume},
                                                {2, "containers", kMessages, kContainer},
                                                {3, "restartPolicy"},
                                                {7, "nodeSelector", kTextMap},
                                                {8, "serviceAccountName"},
                                                {10, "nodeName"},
                                                {16, "hostname"},
                                                {17, "subdomain"},
                                                {18, "affinity", kMessage, kAffinity},
                                                {20, "initContainers", kMessages, kInitContainer},
                                                {22, "tolerations", kMessages, kToleration},
                                                {28, "readinessGates", kMessages, kReadinessGate}});

constexpr auto kCondition = std::to_array<Field>(
    {{1, "type"}, {2, "status"}, {4, "lastTransitionTime", kTime}, {5, "reason"}, {6, "message"}});
constexpr auto kWaiting = std::to_array<Field>({{1, "reason"}, {2, "message"}});
constexpr auto kRunning = std::to_array<Field>({{1, "startedAt", kTime}});
constexpr auto kTerminated = std::to_array<Field>(
    {{1, "exitCode", kInteger}, {3, "reason"}, {4, "message"}, {6, "finishedAt", kTime}});
constexpr auto kContainerState = std::to_array<Field>({{1, "waiting", kMessage, kWaiting},
                                                       {2, "running", kMessage, kRunning},
                                                       {3, "terminated", kMessage, kTerminated}});
constexpr auto kContainerStatus = std::to_array<Field>({{1, "name"},
                                                        {2, "state", kMessage, kContainerState},
                                                        {3, "lastState", kMessage, kContainerState},
                                                        {4, "ready", kBoolean},
                                                        {5, "restartCount", kInteger}});
constexpr auto kPodStatus =
    std::to_array<Field>({{1, "phase"},
                          {2, "conditions", kMessages, kCondition},
                          {3, "message"},
                          {4, "reason"},
                          {6, "podIP"},
                          {8, "containerStatuses", kMessages, kContainerStatus},
                          {10, "initContainerStatuses", kMessages, kContainerStatus}});
constexpr auto kPod = std::to_array<Field>({{1, "metadata", kMessage, kObjectMeta},
                                            {2, "spec", kMessage, kPodSpec},
                                            {3, "status", kMessage, kPodStatus}});

constexpr auto kListMeta = std::to_array<Field>({{2, "resourceVersion"}, {3, "continue"}});
constexpr auto kPodList =
    std::to_array<Field>({{1, "metadata", kMessage, kListMeta}, {2, "items", kMessages, kPod}});
constexpr auto kOnlyMetadata = std::to_array<Field>({{1, "metadata", kMessage, kObjectMeta}});
constexpr auto kCause = std::to_array<Field>({{1, "reason"}});
constexpr auto kDetails = std::to_array<Field>({{4, "causes", kMessages, kCause}});
constexpr auto kStatus =
    std::to_array<Field>({{3, "message"}, {5, "details", kMessage, kDetails}, {6, "code", kInteger}});

}  // namespace

Fields fields_of(std::string_view kind) {
  if (kind == "Pod") return kPod;
  if (kind == "PodList") return kPodList;
  if (kind == "PartialObjectMetadata") return kOnlyMetadata;
  if (kind == "Status") return kStatus;
  throw Error("the API server sent {:?} as protobuf, which was not asked for", printable(kind, ""));
}

}  // namespace helio::kube::protobuf
