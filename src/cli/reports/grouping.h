#pragma once

#include "base/json.h"
#include "cli/flags/flags.h"

namespace helio::cli {

/// The flags that `top` and `usage` share, which choose what a row stands for.
class Grouping {
 public:
  void declare(Flags& flags) {
    flags.toggle("-A,--all-namespaces", is_everywhere, "Cover all namespaces");
    flags.choice("--by", by_, {"cluster", "owner", "namespace"}, "What each row adds up");
  }

  /// The names of the columns that identify a row.
  [[nodiscard]] Strings columns() const {
    return by_ == "cluster" ? Strings{"namespace", "name", "owner"} : Strings{by_};
  }

  /// Those columns' values.
  [[nodiscard]] Strings key_of(const std::string& ns, const std::string& workload,
                               const std::string& owner) const {
    if (by_ == "cluster") return {ns, workload, owner};
    return {by_ == "owner" ? owner : ns};
  }

  /// A row for `-o json`, with only those columns so far.
  [[nodiscard]] Json object_for(const Strings& key) const {
    JsonObject object;
    for (size_t i = 0; i < key.size(); ++i) object[columns()[i]] = key[i];
    return object;
  }

  /// The table's headings: those columns, and then `others`.
  [[nodiscard]] Strings headings(const Strings& others) const {
    Strings all = by_ == "cluster" ? Strings{"NAMESPACE", "NAME", "OWNER"}
                                   : Strings{by_ == "owner" ? "OWNER" : "NAMESPACE"};
    all.insert(all.end(), others.begin(), others.end());
    return all;
  }

  bool is_everywhere = false;

 private:
  std::string by_ = "cluster";
};

}  // namespace helio::cli
