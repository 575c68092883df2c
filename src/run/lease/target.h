#pragma once

#include "run/lease/account.h"

namespace helio::run::lease {

/// A cluster in a lease. It watches the lease's time limit, and closes the lease at the end. Subclasses say
/// where the lease comes from.
class LeaseTarget : public Target {
 public:
  /// `claim` is the ledger's claim on the entry's name.
  LeaseTarget(Account& given_account, Entry given_entry, os::Descriptor claim);

  Task<> supervise() override;
  Task<Stop> until_stopped() override;
  Task<ray::Dashboard> dashboard() override;
  [[nodiscard]] std::optional<RemoteCluster> remote_cluster() const override { return cluster; }
  Task<> fetch_outputs(ray::Dashboard dashboard, std::string job_id, Outputs& outputs) override;
  bool stays_for(Unfinished unfinished, const Outputs& outputs) override;
  Task<> end(Outputs& outputs) override;

  [[nodiscard]] bool outlives_command() const override { return false; }
  [[nodiscard]] bool ends_with_its_files() const override { return true; }
  [[nodiscard]] JobHandle handle(const std::string& job_id) const override;
  [[nodiscard]] std::string command_to_fetch(const std::string& job_id) const override;
  std::vector<history::Moment> take_moments() override { return std::exchange(moments_, {}); }

  /// Whether the lease still costs money.
  [[nodiscard]] bool is_open() const { return entry.is_paid_for(); }
  /// A run has not succeeded if it has left its lease open, or has lost files with it.
  [[nodiscard]] int exit_code_after(int exit_code) const {
    return exit_code == 0 && (is_open() || has_lost_files_) ? 1 : exit_code;
  }

 protected:
  void note(std::string event, std::string detail);
  /// Closes the entry's deployment. Throws Error, which says that it is still open.
  Task<> close();
  /// Says that the lease stays open, and why. Returns true.
  [[nodiscard]] bool leave_open(std::string_view why) const;

  Account& account;
  Entry entry;
  std::optional<RemoteCluster> cluster;  ///< Set while Ray is up.

 private:
  Task<> ask_console();
  [[nodiscard]] Duration time_left() const;
  /// How long before the limit the run is stopped.
  [[nodiscard]] Duration margin() const;
  void warn_of_limit();
  Task<> keep_asking_console();
  Task<> take_closing_request();
  Task<> until_gone();

  os::Descriptor claim_;
  std::vector<history::Moment> moments_;
  std::string loss_;  ///< Why the lease has ended without us.
  bool is_console_silent_ = false;
  bool is_asked_to_close_ = false;
  bool can_fetch_later_ = false;  ///< Files could not be saved although Ray answers.
  bool has_lost_files_ = false;
  std::optional<std::pair<Time, Duration>>
      last_warning_;  ///< The limit that it was about, and its threshold.
};

}  // namespace helio::run::lease
