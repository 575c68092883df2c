#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/kubernetes/object_meta.h"

namespace helio::kube {

/// Compares resource versions of the same kind, which are decimal integers of any length.
inline bool is_newer(std::string_view version, std::string_view than) {
  return std::pair(version.size(), version) > std::pair(than.size(), than);
}

/// An informer cache. A watcher fills it, and writers add their replies so that it never lags their writes.
class Cache {
 public:
  virtual ~Cache() = default;

  /// Listed objects are buffered, and replace the cache's content all at once in `end_list`.
  virtual void begin_list() = 0;
  virtual void add_listed(JsonView object) = 0;
  virtual void end_list(const std::string& resource_version) = 0;
  virtual void changed(JsonView object) = 0;
  virtual void deleted(JsonView object) = 0;

  /// Stores an object from an API reply, ahead of the watch. Older watch events will not overwrite it.
  virtual void assume(JsonView object) = 0;
  virtual void assume_gone(const ObjectRef& ref) = 0;

  [[nodiscard]] virtual bool has_listed() const = 0;
};

/// A cache that stores only a compact `View` of each object, looked up by name or by one index key.
template <class View>
class Store final : public Cache {
 public:
  struct Hooks {
    /// Builds the View. The object is short-lived, so JSON that is kept must be copied to its own storage.
    std::function<View(JsonView)> project;
    std::function<std::string(JsonView)> index_key;
    /// `before` is null for an addition, and `after` for a deletion. A recreated object gives one of each.
    std::function<void(const std::string& ns, const View* before, const View* after)> on_change;
  };

  explicit Store(Hooks hooks) : hooks_(std::move(hooks)) {}
  Store(Store&&) noexcept = default;
  Store& operator=(Store&&) noexcept = default;
  ~Store() override = default;

  [[nodiscard]] const View* find(const std::string& ns, const std::string& name) const {
    const auto found = entries_.find({ns, name});
    return found == entries_.end() ? nullptr : found->second.visible();
  }

  /// Returns the views with this index key, sorted by name.
  [[nodiscard]] std::vector<const View*> indexed(const std::string& ns, const std::string& key) const {
    std::vector<const View*> views;
    for (auto at = index_.lower_bound(Place{ns, key, ""});
         at != index_.end() && (*at)->first.first == ns && (*at)->second.index_key == key; ++at)
      views.push_back(&(*at)->second.view);
    return views;
  }

  /// Returns the views whose names start with `prefix`, sorted by name.
  [[nodiscard]] std::vector<const View*> named_like(const std::string& ns, const std::string& prefix) const {
    std::vector<const View*> views;
    for (auto at = entries_.lower_bound({ns, prefix});
         at != entries_.end() && at->first.first == ns && at->first.second.starts_with(prefix); ++at) {
      if (const View* view = at->second.visible()) views.push_back(view);
    }
    return views;
  }

  /// Calls `visit` with each namespace and view.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [key, entry] : entries_) {
      if (const View* view = entry.visible()) visit(key.first, *view);
    }
  }

  [[nodiscard]] bool has_listed() const override { return has_listed_; }

  void begin_list() override { listed_.clear(); }

  void add_listed(JsonView object) override { listed_.insert_or_assign(key_of(object), entry_of(object)); }

  void end_list(const std::string& resource_version) override {
    // After etcd is restored from a backup, resource versions go backwards and our assumptions are invalid.
    const bool went_back = is_newer(seen_version_, resource_version);
    std::vector<Key> vanished;
    for (auto& [key, entry] : entries_) {
      entry.assumed = entry.assumed && !went_back && is_newer(entry.version, resource_version);
      entry.deletion_pending = entry.deletion_pending && !went_back;
      if (!listed_.contains(key) && !entry.assumed) vanished.push_back(key);
    }
    if (went_back) complete_at_.clear();
    catch_up_to(resource_version);
    has_listed_ = true;
    for (const Key& key : vanished) put(key, std::nullopt);
    // Move the entries one by one, so that the list is not in memory twice.
    while (!listed_.empty()) {
      auto listed = listed_.extract(listed_.begin());
      observe_unless_gone(listed.key(), std::move(listed.mapped()));
    }
  }

  void changed(JsonView object) override {
    catch_up_to(version_of(object));
    observe_unless_gone(key_of(object), entry_of(object));
  }

  void deleted(JsonView object) override {
    catch_up_to(version_of(object));
    const Key key = key_of(object);
    const auto known = entries_.find(key);
    if (known != entries_.end() && !known->second.is_ahead_of(seen_version_)) put(key, std::nullopt);
  }

  void assume(JsonView object) override {
    // If the watch is already past this write, trust the watch: the object may have been deleted since.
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

  /// Call after passing to `assume` a live list of all objects with this index key. An older watch event for
  /// an object that the list lacked is then ignored, so a deleted Pod never appears beside its replacement.
  void assume_complete(const std::string& ns, const std::string& index_key,
                       const std::string& resource_version) {
    if (is_newer(resource_version, seen_version_)) complete_at_[{ns, index_key}] = resource_version;
  }

 private:
  using Key = std::pair<std::string, std::string>;

  struct Entry {
    View view;
    std::string uid;
    std::string version;
    std::string index_key;
    bool assumed = false;           ///< Came from an API reply that the watch has not caught up with.
    bool deletion_pending = false;  ///< A tombstone, kept so that late events cannot bring the object back.

    [[nodiscard]] const View* visible() const { return deletion_pending ? nullptr : &view; }
    [[nodiscard]] bool is_ahead_of(std::string_view other) const {
      return assumed && is_newer(version, other);
    }
  };

  using Item = std::pair<const Key, Entry>;
  /// Namespace, index key and name.
  using Place = std::tuple<std::string_view, std::string_view, std::string_view>;

  struct ByPlace {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): a standard name

    static Place of(const Place& place) { return place; }
    static Place of(const Item* item) {
      return {item->first.first, item->second.index_key, item->first.second};
    }
    bool operator()(const auto& one, const auto& other) const { return of(one) < of(other); }
  };

  static Key key_of(JsonView object) {
    return {object["metadata"]["namespace"].text(), object["metadata"]["name"].text()};
  }

  static std::string version_of(JsonView object) { return object["metadata"]["resourceVersion"].text(); }

  [[nodiscard]] Entry entry_of(JsonView object) const {
    return {hooks_.project(object), object["metadata"]["uid"].text(), version_of(object),
            hooks_.index_key ? hooks_.index_key(object) : std::string()};
  }

  void catch_up_to(std::string version) {
    seen_version_ = std::move(version);
    std::erase_if(complete_at_, [&](const auto& one) { return is_newer(seen_version_, one.second); });
  }

  void observe_unless_gone(const Key& key, Entry entry) {
    const bool is_gone = !complete_at_.empty() && complete_at_.contains({key.first, entry.index_key}) &&
                         !entries_.contains(key);
    if (!is_gone) observe(key, std::move(entry));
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

  /// Adds, replaces or removes an entry. All changes go through here, to update the index and call the hook.
  void put(Key key, std::optional<Entry> entry) {
    if (const auto known = entries_.find(key); known != entries_.end()) index_.erase(&*known);
    const auto old = entries_.extract(key);
    const View* before = old ? old.mapped().visible() : nullptr;
    const View* after = nullptr;
    if (entry) {
      const Item& stored = *entries_.emplace(key, std::move(*entry)).first;
      after = stored.second.visible();
      if (after != nullptr && !stored.second.index_key.empty()) index_.insert(&stored);
    }
    const bool same = before != nullptr && after != nullptr ? *before == *after : before == after;
    if (!same) hooks_.on_change(key.first, before, after);
  }

  Hooks hooks_;
  std::map<Key, Entry> entries_;
  std::set<const Item*, ByPlace> index_;  ///< Holds only visible entries.
  std::map<Key, Entry> listed_;
  std::map<Key, std::string> complete_at_;  ///< From `assume_complete`, until the watch is past the version.
  std::string seen_version_;
  bool has_listed_ = false;
};

}  // namespace helio::kube
