#pragma once

#include "kube/protobuf/shared_fields.h"

// The volume that holds a head's token is copied to its workers, so every type of volume is read whole.
namespace helio::kube::protobuf {

inline constexpr auto kClaimMetadata =
    std::to_array<Field>({{11, "labels", kTextMap}, {12, "annotations", kTextMap}});
inline constexpr auto kHostPathVolume = std::to_array<Field>({{1, "path"}, {2, "type"}});
inline constexpr auto kEmptyDirVolume =
    std::to_array<Field>({{1, "medium"}, {2, "sizeLimit", kQuantity}, {3, "mode", kInteger}});
inline constexpr auto kGceDiskVolume = std::to_array<Field>(
    {{1, "pdName"}, {2, "fsType"}, {3, "partition", kInteger}, {4, "readOnly", kBoolean}});
inline constexpr auto kAwsDiskVolume = std::to_array<Field>(
    {{1, "volumeID"}, {2, "fsType"}, {3, "partition", kInteger}, {4, "readOnly", kBoolean}});
inline constexpr auto kGitRepoVolume =
    std::to_array<Field>({{1, "repository"}, {2, "revision"}, {3, "directory"}});
inline constexpr auto kKeyToPath =
    std::to_array<Field>({{1, "key"}, {2, "path"}, {3, "mode", kInteger}, {4, "user", kInteger}});
inline constexpr auto kSecretVolume = std::to_array<Field>({{1, "secretName"},
                                                            {2, "items", kMessages, kKeyToPath},
                                                            {3, "defaultMode", kInteger},
                                                            {4, "optional", kBoolean},
                                                            {5, "defaultUser", kInteger}});
inline constexpr auto kNfsVolume =
    std::to_array<Field>({{1, "server"}, {2, "path"}, {3, "readOnly", kBoolean}});
inline constexpr auto kIscsiVolume = std::to_array<Field>({{1, "targetPortal"},
                                                           {2, "iqn"},
                                                           {3, "lun", kInteger},
                                                           {4, "iscsiInterface"},
                                                           {5, "fsType"},
                                                           {6, "readOnly", kBoolean},
                                                           {7, "portals", kTexts},
                                                           {8, "chapAuthDiscovery", kBoolean},
                                                           {10, "secretRef", kMessage, kLocalReference},
                                                           {11, "chapAuthSession", kBoolean},
                                                           {12, "initiatorName"}});
inline constexpr auto kGlusterfsVolume =
    std::to_array<Field>({{1, "endpoints"}, {2, "path"}, {3, "readOnly", kBoolean}});
inline constexpr auto kClaimVolume = std::to_array<Field>({{1, "claimName"}, {2, "readOnly", kBoolean}});
inline constexpr auto kRbdVolume = std::to_array<Field>({{1, "monitors", kTexts},
                                                         {2, "image"},
                                                         {3, "fsType"},
                                                         {4, "pool"},
                                                         {5, "user"},
                                                         {6, "keyring"},
                                                         {7, "secretRef", kMessage, kLocalReference},
                                                         {8, "readOnly", kBoolean}});
inline constexpr auto kFlexVolume = std::to_array<Field>({{1, "driver"},
                                                          {2, "fsType"},
                                                          {3, "secretRef", kMessage, kLocalReference},
                                                          {4, "readOnly", kBoolean},
                                                          {5, "options", kTextMap}});
inline constexpr auto kCinderVolume = std::to_array<Field>(
    {{1, "volumeID"}, {2, "fsType"}, {3, "readOnly", kBoolean}, {4, "secretRef", kMessage, kLocalReference}});
inline constexpr auto kCephfsVolume = std::to_array<Field>({{1, "monitors", kTexts},
                                                            {2, "path"},
                                                            {3, "user"},
                                                            {4, "secretFile"},
                                                            {5, "secretRef", kMessage, kLocalReference},
                                                            {6, "readOnly", kBoolean}});
inline constexpr auto kFlockerVolume = std::to_array<Field>({{1, "datasetName"}, {2, "datasetUUID"}});
inline constexpr auto kDownwardVolumeFile =
    std::to_array<Field>({{1, "path"},
                          {2, "fieldRef", kMessage, kFieldSelector},
                          {3, "resourceFieldRef", kMessage, kResourceSelector},
                          {4, "mode", kInteger},
                          {5, "user", kInteger}});
inline constexpr auto kDownwardVolume = std::to_array<Field>({{1, "items", kMessages, kDownwardVolumeFile},
                                                              {2, "defaultMode", kInteger},
                                                              {3, "defaultUser", kInteger}});
inline constexpr auto kFcVolume = std::to_array<Field>({{1, "targetWWNs", kTexts},
                                                        {2, "lun", kInteger},
                                                        {3, "fsType"},
                                                        {4, "readOnly", kBoolean},
                                                        {5, "wwids", kTexts}});
inline constexpr auto kAzureFileVolume =
    std::to_array<Field>({{1, "secretName"}, {2, "shareName"}, {3, "readOnly", kBoolean}});
inline constexpr auto kConfigMapVolume = std::to_array<Field>({{1, "", kInline, kLocalReference},
                                                               {2, "items", kMessages, kKeyToPath},
                                                               {3, "defaultMode", kInteger},
                                                               {4, "optional", kBoolean},
                                                               {5, "defaultUser", kInteger}});
inline constexpr auto kVsphereDiskVolume = std::to_array<Field>(
    {{1, "volumePath"}, {2, "fsType"}, {3, "storagePolicyName"}, {4, "storagePolicyID"}});
inline constexpr auto kQuobyteVolume = std::to_array<Field>(
    {{1, "registry"}, {2, "volume"}, {3, "readOnly", kBoolean}, {4, "user"}, {5, "group"}, {6, "tenant"}});
inline constexpr auto kAzureDiskVolume = std::to_array<Field>({{1, "diskName"},
                                                               {2, "diskURI"},
                                                               {3, "cachingMode"},
                                                               {4, "fsType"},
                                                               {5, "readOnly", kBoolean},
                                                               {6, "kind"}});
inline constexpr auto kPhotonDiskVolume = std::to_array<Field>({{1, "pdID"}, {2, "fsType"}});
inline constexpr auto kSecretProjection = std::to_array<Field>(
    {{1, "", kInline, kLocalReference}, {2, "items", kMessages, kKeyToPath}, {4, "optional", kBoolean}});
inline constexpr auto kDownwardProjection =
    std::to_array<Field>({{1, "items", kMessages, kDownwardVolumeFile}});
inline constexpr auto kConfigMapProjection = std::to_array<Field>(
    {{1, "", kInline, kLocalReference}, {2, "items", kMessages, kKeyToPath}, {4, "optional", kBoolean}});
inline constexpr auto kTokenProjection = std::to_array<Field>(
    {{1, "audience"}, {2, "expirationSeconds", kInteger}, {3, "path"}, {4, "user", kInteger}});
inline constexpr auto kClusterTrustBundleProjection =
    std::to_array<Field>({{1, "name"},
                          {2, "signerName"},
                          {3, "labelSelector", kMessage, kLabelSelector},
                          {4, "path"},
                          {5, "optional", kBoolean},
                          {6, "user", kInteger}});
inline constexpr auto kPodCertificateProjection = std::to_array<Field>({{1, "signerName"},
                                                                        {2, "keyType"},
                                                                        {3, "maxExpirationSeconds", kInteger},
                                                                        {4, "credentialBundlePath"},
                                                                        {5, "keyPath"},
                                                                        {6, "certificateChainPath"},
                                                                        {7, "userAnnotations", kTextMap},
                                                                        {8, "user", kInteger}});
inline constexpr auto kVolumeProjection =
    std::to_array<Field>({{1, "secret", kMessage, kSecretProjection},
                          {2, "downwardAPI", kMessage, kDownwardProjection},
                          {3, "configMap", kMessage, kConfigMapProjection},
                          {4, "serviceAccountToken", kMessage, kTokenProjection},
                          {5, "clusterTrustBundle", kMessage, kClusterTrustBundleProjection},
                          {6, "podCertificate", kMessage, kPodCertificateProjection}});
inline constexpr auto kProjectedVolume = std::to_array<Field>({{1, "sources", kMessages, kVolumeProjection},
                                                               {2, "defaultMode", kInteger},
                                                               {3, "defaultUser", kInteger}});
inline constexpr auto kPortworxVolume =
    std::to_array<Field>({{1, "volumeID"}, {2, "fsType"}, {3, "readOnly", kBoolean}});
inline constexpr auto kScaleIoVolume = std::to_array<Field>({{1, "gateway"},
                                                             {2, "system"},
                                                             {3, "secretRef", kMessage, kLocalReference},
                                                             {4, "sslEnabled", kBoolean},
                                                             {5, "protectionDomain"},
                                                             {6, "storagePool"},
                                                             {7, "storageMode"},
                                                             {8, "volumeName"},
                                                             {9, "fsType"},
                                                             {10, "readOnly", kBoolean}});
inline constexpr auto kStorageOsVolume = std::to_array<Field>({{1, "volumeName"},
                                                               {2, "volumeNamespace"},
                                                               {3, "fsType"},
                                                               {4, "readOnly", kBoolean},
                                                               {5, "secretRef", kMessage, kLocalReference}});
inline constexpr auto kCsiVolume =
    std::to_array<Field>({{1, "driver"},
                          {2, "readOnly", kBoolean},
                          {3, "fsType"},
                          {4, "volumeAttributes", kTextMap},
                          {5, "nodePublishSecretRef", kMessage, kLocalReference}});
inline constexpr auto kTypedLocalReference =
    std::to_array<Field>({{1, "apiGroup"}, {2, "kind"}, {3, "name"}});
inline constexpr auto kTypedReference =
    std::to_array<Field>({{1, "apiGroup"}, {2, "kind"}, {3, "name"}, {4, "namespace"}});
inline constexpr auto kClaimSpec = std::to_array<Field>({{1, "accessModes", kTexts},
                                                         {2, "resources", kMessage, kResources},
                                                         {3, "volumeName"},
                                                         {4, "selector", kMessage, kLabelSelector},
                                                         {5, "storageClassName"},
                                                         {6, "volumeMode"},
                                                         {7, "dataSource", kMessage, kTypedLocalReference},
                                                         {8, "dataSourceRef", kMessage, kTypedReference},
                                                         {9, "volumeAttributesClassName"}});
inline constexpr auto kClaimTemplate =
    std::to_array<Field>({{1, "metadata", kMessage, kClaimMetadata}, {2, "spec", kMessage, kClaimSpec}});
inline constexpr auto kEphemeralVolume =
    std::to_array<Field>({{1, "volumeClaimTemplate", kMessage, kClaimTemplate}});
inline constexpr auto kImageVolume = std::to_array<Field>({{1, "reference"}, {2, "pullPolicy"}});
inline constexpr auto kVolumeSource =
    std::to_array<Field>({{1, "hostPath", kMessage, kHostPathVolume},
                          {2, "emptyDir", kMessage, kEmptyDirVolume},
                          {3, "gcePersistentDisk", kMessage, kGceDiskVolume},
                          {4, "awsElasticBlockStore", kMessage, kAwsDiskVolume},
                          {5, "gitRepo", kMessage, kGitRepoVolume},
                          {6, "secret", kMessage, kSecretVolume},
                          {7, "nfs", kMessage, kNfsVolume},
                          {8, "iscsi", kMessage, kIscsiVolume},
                          {9, "glusterfs", kMessage, kGlusterfsVolume},
                          {10, "persistentVolumeClaim", kMessage, kClaimVolume},
                          {11, "rbd", kMessage, kRbdVolume},
                          {12, "flexVolume", kMessage, kFlexVolume},
                          {13, "cinder", kMessage, kCinderVolume},
                          {14, "cephfs", kMessage, kCephfsVolume},
                          {15, "flocker", kMessage, kFlockerVolume},
                          {16, "downwardAPI", kMessage, kDownwardVolume},
                          {17, "fc", kMessage, kFcVolume},
                          {18, "azureFile", kMessage, kAzureFileVolume},
                          {19, "configMap", kMessage, kConfigMapVolume},
                          {20, "vsphereVolume", kMessage, kVsphereDiskVolume},
                          {21, "quobyte", kMessage, kQuobyteVolume},
                          {22, "azureDisk", kMessage, kAzureDiskVolume},
                          {23, "photonPersistentDisk", kMessage, kPhotonDiskVolume},
                          {24, "portworxVolume", kMessage, kPortworxVolume},
                          {25, "scaleIO", kMessage, kScaleIoVolume},
                          {26, "projected", kMessage, kProjectedVolume},
                          {27, "storageos", kMessage, kStorageOsVolume},
                          {28, "csi", kMessage, kCsiVolume},
                          {29, "ephemeral", kMessage, kEphemeralVolume},
                          {30, "image", kMessage, kImageVolume}});
inline constexpr auto kVolume = std::to_array<Field>({{1, "name"}, {2, "", kInline, kVolumeSource}});

}  // namespace helio::kube::protobuf
