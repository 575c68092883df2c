#pragma once

#include "akash/lease/bids.h"
#include "akash/lease/order.h"
#include "base/time.h"
#include "os/files.h"

/// Runs on hardware that is leased from Akash.
namespace helio::run::lease {

/// How to get into a lease's cluster. It is kept only while the lease is open.
struct Access {
  std::string token;
  std::string gateway_certificate;
  std::string certificate;
  std::string key;
  std::string gateway = {};  ///< As `host:port`. Empty until the provider has said.
};

/// All that a later command needs to find one deployment, to attach to it and to close it.
struct Entry {
  std::string name;
  std::string id;
  std::string kind;
  std::string console;
  Time created_at = {};
  int64_t hours = 0;
  std::string hash = {};
  akash::LeaseId lease =
      {};  ///< Its `dseq` is empty until Console has answered, and its provider until a bid is taken.
  std::string provider_name = {};
  std::string region = {};
  std::string gpus = {};
  double price = 0;  ///< In dollars an hour.
  std::optional<Time> leased_at = {};
  std::optional<Time> ends_at = {};
  std::optional<Time> closed_at = {};
  double cost = 0;  ///< Set when it is closed.

  akash::RayPorts ports = {};
  Access access = {};
  bool is_detached = false;
  std::string job_id = {};
  int64_t serve_port = 0;  ///< 0 unless it runs a service.
  Strings routes = {};
  std::string run_uid =
      {};  ///< With `attempt`, identifies the run in the history. Empty if it is not recorded.
  int64_t attempt = 1;

  static Entry from(JsonView json);
  [[nodiscard]] Json to_json() const;

  [[nodiscard]] bool is_paid_for() const { return leased_at && !closed_at; }
  /// What it has cost or, while it is open, an estimate of that.
  [[nodiscard]] double cost_at(Time now) const;
};

/// This user's deployments, with a folder for each name. An entry is written before the request that it is
/// about, so no crash can leave a deployment that nobody knows of. Calls throw Error.
class Ledger {
 public:
  explicit Ledger(const StringMap& environment);

  /// Oldest first. `warn` is told of each file that cannot be read. Deletes those that closed long ago.
  [[nodiscard]] std::vector<Entry> entries(const std::function<void(std::string_view)>& warn) const;
  [[nodiscard]] Entry read_again(const Entry& entry) const;
  void save(const Entry& entry) const;

  /// A command attends to the leases of a name for as long as it holds this. Empty if another command does.
  [[nodiscard]] os::Descriptor claim(const std::string& name) const;
  /// If this file appears, the attending command deletes it, and closes the lease.
  [[nodiscard]] os::Path closing_request(const std::string& name) const { return folder_ / name / "close"; }
  [[nodiscard]] os::Path token_file(const std::string& name) const { return folder_ / name / "token"; }
  /// What a detached command prints.
  [[nodiscard]] os::Path log_file(const std::string& name) const { return folder_ / name / "log"; }

 private:
  [[nodiscard]] os::Path file_of(const Entry& entry) const {
    return folder_ / entry.name / (entry.id + ".json");
  }
  void make_folder(const std::string& name) const;

  os::Path folder_;
};

}  // namespace helio::run::lease
