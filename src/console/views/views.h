#pragma once

#include "console/call.h"

/// What the pages show, as JSON. web/src/api/types.ts has the shapes. These functions throw Error.
namespace helio::console {

Task<Json> show_session(Call& call);
Task<Json> list_namespaces(Call& call);
/// Whether the viewer may submit a job in the chosen namespace, or in any.
Task<Json> show_rights(Call& call);
/// What a job in the chosen namespace can be given.
Task<Json> show_offer(Call& call);

Task<Json> show_list(Call& call);
Task<Json> show_overview(Call& call);
Task<Json> show_gpus_now(Call& call);
Task<Json> show_gpus_over_time(Call& call);

Task<Json> show_object(Call& call);
/// What `helio why` says, for which it asks Ray too.
Task<Json> explain_object(Call& call);

Task<Json> show_run(Call& call);
Task<Json> show_usage(Call& call);
Task<Json> download_output(Call& call);

/// The namespaces that may have something for a viewer. Not to be shown before the viewer's rights are
/// checked.
Task<Strings> known_namespaces(Site& site);
/// A console that is not shared watches only what its owner may see of `ns` or, if that is empty, of all.
Task<> follow_for(Site& site, Viewer& viewer, std::string ns);

/// What a list shows, and why that may be less than there is.
struct Visible {
  Rows rows = {};
  std::set<std::string> notes = {};
};

/// The live objects of a kind in the chosen namespace, as far as the viewer may list them.
Task<Visible> visible_rows(Call& call, std::string kind);
/// Asks each history that the viewer may read of `query.ns`. One that fails adds to `notes`.
Task<std::vector<history::Record>> find_runs(Call& call, history::Query query, std::set<std::string>& notes);

struct FoundRun {
  std::shared_ptr<history::Catalog> catalog;
  history::Record record;
};

/// The newest run that matches, whole. Throws remote::NotFound.
Task<FoundRun> find_run(Viewer& viewer, history::Query query);
/// The run that the path /api/runs/NAMESPACE/ID names. A name will do for the id, with `kind` and `uid`.
Task<FoundRun> find_run(Call& call);

/// The run's last cluster, or the run itself if it is a cluster's.
Task<std::optional<history::Record>> last_cluster_of(const FoundRun& run);

Json texts_json(const std::set<std::string>& texts);

}  // namespace helio::console
