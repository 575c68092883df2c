#pragma once

#include <string>
#include <variant>
#include <vector>

#include "plan/core/plan.h"

namespace helio::op {

/// Everything that configures the operator.
struct Settings {
  std::string metrics_address = ":8080";
  std::string probe_address = ":8082";
  bool leader_election = true;
  std::string leader_election_namespace;
  std::string watch_namespaces;  ///< Separated by commas; empty for all.
  int64_t concurrency = 1;
  double qps = 500;
  int64_t burst = 1000;
  bool resource_metrics = false;
  bool use_kubernetes_proxy = false;
  std::string log_file;
  std::string log_file_encoder = "json";
  std::string log_stdout_encoder = "json";

  bool ingress_on_openshift = false;
  Duration resync = 300s;
  plan::Settings planning;

  bool operator==(const Settings&) const = default;
};

/// One setting, with its name in each source. An empty name means that the source cannot set it.
struct Setting {
  std::variant<bool*, int64_t*, double*, std::string*, Duration*> value;
  std::string_view variable = {};    ///< In the environment.
  std::string_view config_key = {};  ///< In the `--config` file.
  std::string_view flag = {};        ///< May be followed by its placeholder, as in "--log-file-path FILE".
  std::string_view help = {};
};

/// The table from which the flags, `--help`, the config file and the environment are read into `settings`.
std::vector<Setting> table_of(Settings& settings);

// Each of these throws an Error that names the setting at fault.

void apply_environment(const StringMap& environment, Settings& settings);
/// `gates` is like "A=true,B=false".
void apply_feature_gates(std::string_view gates, Settings& settings);
/// `enabled` is --enable-batch-scheduler, the older way to choose Volcano.
void apply_batch_scheduler(const std::string& name, bool enabled, Settings& settings);
/// The settings in a `--config` file, which stands in for the flags.
Settings read_config(std::string_view text, const std::string& file);
/// Refuses values that make no sense.
void check(const Settings& settings);

/// Fills in what NetworkPolicies must know of how Ray is reached. `ns` is the operator's own namespace.
void describe_surroundings(const std::string& ns, Settings& settings);

}  // namespace helio::op
