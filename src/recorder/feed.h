#pragma once

#include <set>

#include "kube/watch/store.h"

namespace helio::recorder {

/// Turns a watch into calls, and keeps nothing of the objects but their identities.
class Feed final : public kube::Cache {
 public:
  using OnChange = std::function<void(JsonView)>;
  /// Gets the object's UID.
  using OnGone = std::function<void(const std::string&)>;

  /// `copy`, unless null, is filled from the same watch.
  Feed(OnChange on_change, OnGone on_gone, kube::Cache* copy)
      : on_change_(std::move(on_change)), on_gone_(std::move(on_gone)), copy_(copy) {}

  void begin_list() override {
    unlisted_ = uids_;
    if (copy_ != nullptr) copy_->begin_list();
  }

  void add_listed(JsonView object) override {
    unlisted_.erase(uid_of(object));
    take(object);
    if (copy_ != nullptr) copy_->add_listed(object);
  }

  void end_list(const std::string& resource_version) override {
    for (const std::string& uid : std::exchange(unlisted_, {})) remove(uid);
    has_listed_ = true;
    if (copy_ != nullptr) copy_->end_list(resource_version);
  }

  void changed(JsonView object) override {
    take(object);
    if (copy_ != nullptr) copy_->changed(object);
  }

  void deleted(JsonView object) override {
    on_change_(object);
    remove(uid_of(object));
    if (copy_ != nullptr) copy_->deleted(object);
  }

  void assume(JsonView object) override { changed(object); }
  void assume_gone(const ObjectRef& ref) override { remove(ref.uid); }
  [[nodiscard]] bool has_listed() const override { return has_listed_; }

 private:
  static std::string uid_of(JsonView object) { return object["metadata"]["uid"].text(); }

  void take(JsonView object) {
    uids_.insert(uid_of(object));
    on_change_(object);
  }

  void remove(const std::string& uid) {
    uids_.erase(uid);
    on_gone_(uid);
  }

  OnChange on_change_;
  OnGone on_gone_;
  kube::Cache* copy_;
  std::set<std::string> uids_;
  std::set<std::string> unlisted_;
  bool has_listed_ = false;
};

}  // namespace helio::recorder
