#pragma once

#include "kube/watch/watcher.h"

namespace helio::console {

/// What the console follows in Kubernetes, with one watch for each whatever the number of viewers.
class Watches {
 public:
  /// An object, compressed, since there may be tens of thousands and few are looked at.
  struct Packed {
    std::string name;
    /// What it is looked up by: a Pod's cluster, a submitter's job, or what an event is about.
    std::string about;
    std::string about_kind;
    std::string bytes;
    size_t size = 0;

    [[nodiscard]] Json parse() const;
    bool operator==(const Packed&) const = default;
  };

  /// Beside Ray's own kinds, these name what is watched.
  static constexpr const char* kRayPods = "RayPods";
  static constexpr const char* kSubmitters = "Submitters";
  static constexpr const char* kWarnings = "Warnings";

  using OnChange = std::function<void(const std::string& feed, const std::string& ns, const Packed&)>;

  /// `client` is null on this machine, where nothing is followed.
  Watches(kube::Client* client, OnChange on_change) : client_(client), on_change_(std::move(on_change)) {}

  static Strings feeds();
  /// An empty `ns` means all.
  static kube::Selection selection_of(const std::string& feed, const std::string& ns);

  /// Does nothing if that is followed already.
  void follow(const std::string& feed, const std::string& ns);
  kube::Cache& cache_fed_by_caller(const kube::Selection& selection);
  /// Runs until cancelled.
  Task<> run() { return tasks_.run(os::forever()); }

  [[nodiscard]] const Packed* find(const std::string& feed, const std::string& ns,
                                   const std::string& name) const;
  /// Appends the objects that are about `name`.
  void add_about(const std::string& feed, const std::string& ns, const std::string& name,
                 std::vector<Json>& objects) const;

  /// Whether a watch is still reading its first list.
  [[nodiscard]] bool is_listing() const;
  /// Why a watch fails, unless that is for want of a right or of an optional kind.
  [[nodiscard]] std::string trouble() const;

 private:
  struct Watch {
    kube::Store<Packed> store;
    std::unique_ptr<kube::Watcher> watcher = {};
  };

  Watch& add(const std::string& feed, const std::string& ns);
  [[nodiscard]] const kube::Store<Packed>* store_of(const std::string& feed, const std::string& ns) const;

  kube::Client* client_;
  OnChange on_change_;
  std::map<std::pair<std::string, std::string>, Watch> watches_;  ///< By feed and namespace.
  os::TaskGroup tasks_;
};

}  // namespace helio::console
