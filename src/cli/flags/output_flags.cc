#include "cli/flags/output_flags.h"

#include "base/kubernetes/quantity.h"

namespace helio::cli {

void OutputFlags::declare(Flags& flags, const char* folder_flag) {
  flags.option(folder_flag, folder_, "DIR",
               "Where to save the job's files; by default a new folder in helio-outputs");
  flags.option("--max-outputs", max_size_, "SIZE",
               "Download at most this much of the job's files; by default 10Gi, or all from Akash");
}

void OutputFlags::declare_optional(Flags& flags) {
  declare(flags);
  flags.toggle("--no-outputs", is_declined_, "Do not save the job's files");
}

run::OutputChoices OutputFlags::choices() const {
  if (is_declined_ && !folder_.empty()) throw UsageError("give --outputs or --no-outputs, not both");
  const std::optional<Quantity> size = Quantity::parse(max_size_.empty() ? "10Gi" : max_size_);
  if (!size || size->is_negative() || (!size->is_zero() && parse_real(max_size_)))
    throw UsageError("--max-outputs: {:?} is not a size such as 500Mi or 50Gi", max_size_);
  std::error_code unreadable;
  os::Path nearest = std::filesystem::absolute(folder_.empty() ? "." : folder_, unreadable);
  while (nearest.has_relative_path() && !exists(nearest, unreadable)) nearest = nearest.parent_path();
  if (!folder_.empty() && (!is_directory(nearest, unreadable) || ::access(nearest.c_str(), W_OK) != 0))
    throw UsageError("--outputs: {} is not a folder that you can write to", nearest.string());
  return {folder_, static_cast<uintmax_t>(size->rounded_up()), !is_declined_};
}

run::OutputChoices OutputFlags::choices_for_lease() const {
  run::OutputChoices chosen = choices();
  if (max_size_.empty()) chosen.max_bytes = INT64_MAX;
  return chosen;
}

}  // namespace helio::cli
