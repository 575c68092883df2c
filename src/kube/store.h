#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/object_meta.h"

namespace helio::kube {

/// Resource versions of one kind are decimal integers of any length.
inline bool is_newer(std::string_view version, std::string_view than) {
  return std::pair(version.size(), version) > std::pair(than.size(), than);
}

/// What a watcher fills, and what a writer keeps from lagging behind its own writes.
class Cache {
 public:
  virtual ~Cache() = default;

  /// A list is gathered aside and takes effect whole.
  virtual void begin_list() = 0;
  virtual void add_listed(JsonView object) = 0;
  virtual void end_list(const std::string& resource_version) = 0;
  virtual void changed(JsonView object) = 0;
  virtual void deleted(JsonView object) = 0;

  /// An object as the API server just returned it. It counts at once, and older events cannot undo it.
  virtual void assume(JsonView object) = 0;
  virtual void assume_gone(const ObjectRef& ref) = 0;

  [[nodiscard]] virtual bool has_listed() const = 0;
};

/// A cache that keeps only a `View` of each object, and finds views by name or by one other key.
template <class View>
class Store final : public Cache {
 public:
  struct Hooks {
    std::function<View(JsonView)> project;
    std::function<std::string(JsonView)> index_key;
    /// Either is null if the object did not or does not exist. A recreation is a deletion and an addition.
    std::function<void(const std::string& ns, const View* before, const View* after)> on_change;
  };

  explicit Store(Hooks hooks) : hooks_(std::move(hooks)) {}

  [[nodiscard]] const View* find(const std::string& ns, const std::string& name) const {
    const auto found = entries_.find({ns, name});
    return found == entries_.end() ? nullptr : found->second.visible();
  }

  /// In order of name.
  [[nodiscard]] std::vector<const View*> indexed(const std::string& ns, const std::string& key) const {
    std::vector<const View*> views;
    if (const auto names = index_.find({ns, key}); names != index_.end()) {
      for (const auto& name : names->second) views.push_back(find(ns, name));
    }
    return views;
  }

  /// In order of name.
  [[nodiscard]] std::vector<const View*> named_like(const std::string& ns, const std::string& prefix) const {
    std::vector<const View*> views;
    for (auto at = entries_.lower_bound({ns, prefix});
         at != entries_.end() && at->first.first == ns && at->first.second.starts_with(prefix); ++at) {
      if (const View* view = at->second.visible()) views.push_back(view);
    }
    return views;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [key, entry] : entries_) {
      if (const View* view = entry.visible()) visit(*view);
    }
  }

  [[nodiscard]] bool has_listed() const override { return has_listed_; }

  void begin_list() override { listed_.clear(); }

  void add_listed(JsonView object) override { listed_.insert_or_assign(key_of(object), entry_of(object)); }

  void end_list(const std::string& resource_version) override {
    // After etcd is restored from a backup, versions start lower and all that we knew is void.
    const bool went_back = is_newer(seen_version_, resource_version);
    std::vector<Key> vanished;
    for (auto& [key, entry] : entries_) {
      entry.assumed = entry.assumed && !went_back && is_newer(entry.version, resource_version);
      entry.deletion_pending = entry.deletion_pending && !went_back;
      if (!listed_.contains(key) && !entry.assumed) vanished.push_back(key);
    }
    seen_version_ = resource_version;
    has_listed_ = true;
    for (const Key& key : vanished) put(key, std::nullopt);
    for (auto& [key, entry] : std::exchange(listed_, {})) observe(key, std::move(entry));
  }

  void changed(JsonView object) override {
    seen_version_ = version_of(object);
    observe(key_of(object), entry_of(object));
  }

  void deleted(JsonView object) override {
    seen_version_ = version_of(object);
    const Key key = key_of(object);
    const auto known = entries_.find(key);
    if (known != entries_.end() && !known->second.is_ahead_of(seen_version_)) put(key, std::nullopt);
  }

  void assume(JsonView object) override {
    // If the watch is already past this write, it knows best: the object may be gone again.
    if (!is_newer(version_of(object), seen_version_)) return;
    Entry entry = entry_of(object);
    entry.assumed = true;
    observe(key_of(object), std::move(entry));
  }

  void assume_gone(const ObjectRef& ref) override {
    const auto known = entries_.find({ref.ns, ref.name});
    if (known == entries_.end() || known->second.uid != ref.uid) return;
    Entry tombstone = known->second;
    tombstone.deletion_pending = true;
    put(known->first, std::move(tombstone));
  }

 private:
  using Key = std::pair<std::string, std::string>;

  struct Entry {
    View view;
    std::string uid;
    std::string version;
    std::string index_key;
    bool assumed = false;           ///< From a reply, and the watch has not caught up with it.
    bool deletion_pending = false;  ///< Known to be gone; kept so that late events cannot bring it back.

    [[nodiscard]] const View* visible() const { return deletion_pending ? nullptr : &view; }
    [[nodiscard]] bool is_ahead_of(std::string_view other) const {
      return assumed && is_newer(version, other);
    }
  };

  static Key key_of(JsonView object) {
    return {object["metadata"]["namespace"].text(), object["metadata"]["name"].text()};
  }

  static std::string version_of(JsonView object) { return object["metadata"]["resourceVersion"].text(); }

  [[nodiscard]] Entry entry_of(JsonView object) const {
    return {hooks_.project(object), object["metadata"]["uid"].text(), version_of(object),
            hooks_.index_key ? hooks_.index_key(object) : std::string()};
  }

  void observe(const Key& key, Entry entry) {
    if (const auto known = entries_.find(key); known != entries_.end()) {
      if (known->second.is_ahead_of(entry.version)) return;
      if (known->second.uid != entry.uid) {
        put(key, std::nullopt);
      } else {
        entry.deletion_pending = known->second.deletion_pending;
      }
    }
    put(key, std::move(entry));
  }

  /// The one place that changes an entry, so that the index and the hook always follow.
  void put(Key key, std::optional<Entry> entry) {
    const auto old = entries_.extract(key);
    const View* before = old ? old.mapped().visible() : nullptr;
    const View* after = nullptr;
    if (before != nullptr && !old.mapped().index_key.empty()) {
      const auto names = index_.find({key.first, old.mapped().index_key});
      names->second.erase(key.second);
      if (names->second.empty()) index_.erase(names);
    }
    if (entry) {
      const Entry& stored = entries_.emplace(key, std::move(*entry)).first->second;
      after = stored.visible();
      if (after != nullptr && !stored.index_key.empty())
        index_[{key.first, stored.index_key}].insert(key.second);
    }
    const bool same = before != nullptr && after != nullptr ? *before == *after : before == after;
    if (!same) hooks_.on_change(key.first, before, after);
  }

  Hooks hooks_;
  std::map<Key, Entry> entries_;
  std::map<Key, std::set<std::string>> index_;
  std::map<Key, Entry> listed_;
  std::string seen_version_;
  bool has_listed_ = false;
};

}  // namespace helio::kube
