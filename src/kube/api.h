#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/kubernetes/object_meta.h"
#include "os/task.h"

namespace helio::kube {

/// The objects of a kind, in one namespace or, if that is empty, in all.
struct Selection {
  std::string api_version;
  std::string kind;
  std::string ns = {};
  std::string labels = {};  ///< A label selector.
  std::string fields = {};  ///< A field selector.
};

/// The API server said no.
class ApiError : public Error {
 public:
  ApiError(int code, const std::string& message, bool version_too_large = false)
      : Error(message), code_(code), version_too_large_(version_too_large) {}
  /// From a Status object.
  static ApiError from(JsonView status, int http_status);

  [[nodiscard]] int code() const { return code_; }
  [[nodiscard]] bool is_not_found() const { return code_ == 404; }
  /// The object exists already, or is not the version or incarnation that the request named.
  [[nodiscard]] bool is_conflict() const { return code_ == 409; }
  /// The resource version that was asked for is one that the server no longer has, or does not have yet.
  [[nodiscard]] bool is_version_unavailable() const { return code_ == 410 || version_too_large_; }

 private:
  int code_;
  bool version_too_large_;
};

/// Whether a write that failed with `error` may have been carried out all the same.
bool may_have_succeeded(const Error& error);

/// Whether an object that is being deleted stays for now: for a finalizer, or for its grace period.
bool lingers(JsonView object);

/// All that a selection covered at one moment.
struct VersionedList {
  std::vector<Json> objects;
  std::string resource_version;
};

/// The verbs that a controller needs. They throw ApiError, or net::NetworkError when there is no answer.
class Api {
 public:
  virtual ~Api() = default;

  virtual Task<std::optional<Json>> get(ObjectRef ref) = 0;
  /// As they are now, never from a cache.
  virtual Task<VersionedList> list_with_version(Selection selection) = 0;
  virtual Task<Json> create(Json object) = 0;
  /// A dry run: throws what `create` would, and stores nothing.
  virtual Task<Json> try_create(Json object) = 0;
  /// A merge patch, which holds only for `ref.uid` if that is given.
  virtual Task<Json> patch(ObjectRef ref, Json changes) = 0;
  /// Holds only while the object is at `resource_version`.
  virtual Task<Json> replace_status(ObjectRef ref, std::string resource_version, Json status) = 0;
  /// Deletes the incarnation `ref.uid`, and only at `resource_version` unless that is empty; what it owns
  /// follows. Returns the object if it lingers, and nothing if it is gone.
  virtual Task<std::optional<Json>> remove(ObjectRef ref, std::string resource_version) = 0;
};

}  // namespace helio::kube
