#pragma once

#include "run/target.h"

namespace helio::run {

/// What the user's flags say about reaching a dashboard.
struct Address {
  std::string url = {};
  std::string verify = "true";
  net::Headers headers = {};
  std::string flags = {};  ///< The flags that lead later commands to the same place.
};

/// Any running Ray dashboard, at a URL.
class AddressTarget : public Target {
 public:
  AddressTarget(Address where, Context context) : Target(context), address(std::move(where)) {}

  Task<bool> wait_until_ready() override;
  Task<ray::Dashboard> dashboard() override;
  [[nodiscard]] JobHandle handle(const std::string& job_id) const override {
    return {shell_word(job_id), address.flags};
  }

 protected:
  Address address;
};

}  // namespace helio::run
