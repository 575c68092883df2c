#pragma once

#include <vector>

#include "kube/client.h"

namespace helio::remote {

struct LogDownload {
  os::Path folder;       ///< Gets a folder for each Pod.
  std::string ray_logs;  ///< Where Ray writes in the Pods.
  std::function<void(const std::string& pod)> on_start;
};

/// Saves the Pods' output and Ray's log files, several Pods at a time. Returns what could not be saved.
Task<Strings> download_logs(kube::Client& client, const std::vector<Json>& pods, const LogDownload& download);

}  // namespace helio::remote
