#pragma once

#include "run/lease/account.h"

/// What a later command does with an open lease. These throw Error.
namespace helio::run::lease {

/// Goes on where the lease's command has stopped or, if that still runs, looks on. Returns the exit code.
Task<int> attach(Account& account, Entry entry, OutputChoices outputs);

/// Stops the lease's job, saves its files unless `outputs` declines them, and closes the lease.
Task<> close_lease(Account& account, Account::Standing standing, OutputChoices outputs);

/// Prints what the lease's job has printed and, if `follows`, the rest until it ends. Returns its exit code.
Task<int> print_job_output(Account& account, Entry entry, bool follows);

}  // namespace helio::run::lease
