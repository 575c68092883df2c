#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/kubernetes/object_meta.h"
#include "os/task.h"

namespace helio::kube {

/// Selects the objects of one kind in namespace `ns`, or in all namespaces if `ns` is empty.
struct Selection {
  std::string api_version;
  std::string kind;
  std::string ns = {};
  std::string labels = {};  ///< A label selector.
  std::string fields = {};  ///< A field selector.
  /// For Pods: only the fields in kube/protobuf/kinds.cc are needed, which costs both sides far less.
  bool is_outline = false;
};

inline Selection outlines_of(Selection selection) {
  selection.is_outline = selection.kind == "Pod";
  return selection;
}

/// An error response from the API server.
class ApiError : public Error {
 public:
  ApiError(int code, const std::string& message, bool version_too_large = false)
      : Error(message), code_(code), version_too_large_(version_too_large) {}
  /// Builds the error from a Kubernetes Status object.
  static ApiError from(JsonView status, int http_status);

  [[nodiscard]] int code() const { return code_; }
  [[nodiscard]] bool is_not_found() const { return code_ == 404; }
  /// The object already exists, or its resource version or UID does not match the request's precondition.
  [[nodiscard]] bool is_conflict() const { return code_ == 409; }
  /// The resource version that was asked for is one that the server no longer has, or does not have yet.
  [[nodiscard]] bool is_version_unavailable() const { return code_ == 410 || version_too_large_; }

 private:
  int code_;
  bool version_too_large_;
};

/// Whether a write that failed with `error` may have been carried out all the same.
bool may_have_succeeded(const Error& error);

/// Whether a deleted object still exists for now, because of a finalizer or its grace period.
bool lingers(JsonView object);

/// The result of a list request, with the resource version to start a watch from.
struct VersionedList {
  std::vector<Json> objects;
  std::string resource_version;
};

/// The verbs that a controller needs. They throw ApiError, or net::NetworkError when there is no answer.
class Api {
 public:
  virtual ~Api() = default;

  virtual Task<std::optional<Json>> get(ObjectRef ref) = 0;
  /// Lists the current objects with a consistent read, never from a cache.
  virtual Task<VersionedList> list_with_version(Selection selection) = 0;
  virtual Task<Json> create(Json object) = 0;
  /// Like `create`, but returns only the stored `metadata`, which is quicker to send and to read.
  virtual Task<Json> create_for_metadata(const Json& object);
  /// A dry run: throws what `create` would, and stores nothing.
  virtual Task<Json> try_create(Json object) = 0;
  /// Applies a merge patch. `ref.uid`, if set, is a precondition.
  virtual Task<Json> patch(ObjectRef ref, Json changes) = 0;
  /// Fails with a conflict unless the object is still at `resource_version`.
  virtual Task<Json> replace_status(ObjectRef ref, std::string resource_version, Json status) = 0;
  /// Deletes the object and, in the background, its dependents. `ref.uid` and `resource_version` (unless
  /// empty) are preconditions. Returns the object if it is still terminating, and nullopt if it is gone.
  virtual Task<std::optional<Json>> remove(ObjectRef ref, std::string resource_version) = 0;
};

}  // namespace helio::kube
