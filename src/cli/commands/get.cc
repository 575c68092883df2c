#include <algorithm>
#include <set>

#include "cli/kube_verb.h"
#include "cli/listing_printer.h"
#include "cli/terminal.h"
#include "model/kinds.h"
#include "remote/head.h"
#include "remote/live_view.h"
#include "remote/objects.h"

namespace helio::cli {
namespace {

using inspect::Listing;
using remote::Snapshot;

constexpr std::string_view kGroup = "worker group";
constexpr std::string_view kPod = "Pod";

struct Noun {
  std::string word;
  std::string_view kind;
  std::string summary;
  Listing (*list)(const Snapshot&, Time now);
};

class Get final : public KubeVerb {
 public:
  explicit Get(Noun noun) : noun_(std::move(noun)) {}

  [[nodiscard]] Help help() const override {
    const std::string& word = noun_.word;
    const std::string full = is_part_of_cluster() ? "ray" + word : to_lower(noun_.kind);
    return {.name = "get " + word,
            .summary = noun_.summary,
            .aliases = {word + "s", full, full + "s"},
            .examples = {"helio get " + word, "helio get " + word + " --all-namespaces -o wide"}};
  }

 private:
  [[nodiscard]] bool is_part_of_cluster() const { return noun_.kind == kGroup || noun_.kind == kPod; }

  [[nodiscard]] bool shows_whole_pods() const { return noun_.kind == kPod && printer_.prints_objects(); }

  void declare_own(Flags& flags) override {
    flags.optional_argument("NAME", name_, "List only the one with this name");
    if (is_part_of_cluster())
      flags.option("-c,--ray-cluster", cluster_, "NAME", "List only those of this cluster");
    flags.toggle("-A,--all-namespaces", printer_.shows_namespace, "List them in all namespaces");
    flags.option("-l,--selector", labels_, "LABELS", "List only those with these labels, such as team=ml");
    flags.toggle("-w,--watch", printer_.is_stream, "Keep running, and print each change");
    printer_.declare(flags);
  }

  std::vector<kube::Selection> selections() {
    const std::string scope = printer_.shows_namespace ? "" : ns();
    kube::Selection pods = remote::ray_pods(scope, cluster_);
    pods.is_outline = !shows_whole_pods();
    kube::Selection own = pods;
    if (noun_.kind != kPod)
      own = remote::all_of_kind(noun_.kind == kGroup ? model::kRayCluster : noun_.kind, scope);
    if (!labels_.empty()) own.labels += (own.labels.empty() ? "" : ",") + labels_;
    if (const std::string& name = noun_.kind == kGroup ? cluster_ : name_; !name.empty())
      own.fields = "metadata.name=" + remote::checked_name(own.kind, name);
    return noun_.kind == kGroup ? std::vector{own, pods} : std::vector{own};
  }

  [[nodiscard]] Listing listing_of(const Snapshot& snapshot) const {
    Listing listing = noun_.list(snapshot, os::wall_now());
    std::erase_if(listing.rows, [&](const Listing::Row& row) { return !name_.empty() && row.name != name_; });
    return listing;
  }

  Task<int> perform() override {
    std::string& named = noun_.kind == model::kRayCluster ? name_ : cluster_;
    named = co_await remote::resolve_cluster_name(client(), named, ns());
    printer_.is_single = !name_.empty();
    const remote::Keep keep = [this](JsonView object) {
      return object["kind"].text() == kPod ? inspect::summary_of(object, shows_whole_pods())
                                           : remote::keep_whole(object);
    };
    const Listing listing = listing_of(co_await remote::take_snapshot(client(), selections(), keep));
    const std::string where = printer_.shows_namespace ? "any namespace" : "namespace " + ns();
    if (listing.rows.empty() && !cluster_.empty() && !printer_.shows_namespace)
      co_await remote::fetch(client(), remote::ray_ref(model::kRayCluster, ns(), cluster_));
    if (listing.rows.empty() && !name_.empty())
      throw Error("{} {} not found in {}", noun_.kind, name_, where);
    printer_.print(listing);
    const std::function<void(const Snapshot&)> show = [this](const Snapshot& later) {
      printer_.print(listing_of(later));
    };
    if (printer_.is_stream) co_await remote::watch_snapshots(client(), selections(), show, keep);
    co_return 0;
  }

  std::optional<Strings> suggest(const std::string& flag, const std::string& /*typed*/) override {
    if (!flag.empty()) return std::nullopt;
    return noun_.kind == kGroup ? group_names(cluster_) : names_of(noun_.kind);
  }

  Noun noun_;
  std::string name_;
  std::string cluster_;
  std::string labels_;
  ListingPrinter printer_;
};

class GetToken final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "get token",
            .summary = "Print the token that Ray's clients need for a cluster",
            .examples = {"export RAY_AUTH_MODE=token RAY_AUTH_TOKEN=$(helio get token demo)"}};
  }

 private:
  void declare_own(Flags& flags) override { flags.argument("REF", reference_, kReferenceHelp); }

  Task<int> perform() override {
    remote::Head head(client(), remote::parse_reference(reference_, ns(), model::kRayCluster));
    const model::RayCluster cluster = co_await head.cluster();
    const ObjectRef& ref = cluster.meta.ref;
    const render::Auth auth = co_await head.auth();
    if (auth.requires_token() == false)
      throw Error("RayCluster {} has no token, since its authentication is off", ref.name);
    if (auth.uses_kubernetes_tokens())
      throw Error("RayCluster {} has no token of its own, since it takes those of Kubernetes", ref.name);
    const std::string token = co_await remote::stored_token(client(), ref.ns, auth);
    if (token.empty()) throw Error("RayCluster {} keeps no token in a Secret", ref.name);
    print_result(printable(token, "\n"));
    co_return 0;
  }

  std::string reference_;
};

}  // namespace

void add_get_verbs(Verbs& verbs) {
  std::set<std::string_view> listed;
  const auto add = [&](Noun noun) {
    if (listed.insert(noun.kind).second) verbs.push_back(std::make_unique<Get>(std::move(noun)));
  };
  add({"cluster", model::kRayCluster, "List clusters",
       [](const Snapshot& all, Time now) { return inspect::list_clusters(all[0], now); }});
  add({"workergroup", kGroup, "List groups of workers",
       [](const Snapshot& all, Time) { return inspect::list_groups(all[0], all[1]); }});
  add({"node", kPod, "List Ray's nodes, which are Pods",
       [](const Snapshot& all, Time now) { return inspect::list_nodes(all[0], now); }});
  add({"job", model::kRayJob, "List RayJobs",
       [](const Snapshot& all, Time now) { return inspect::list_jobs(all[0], now); }});
  add({"service", model::kRayService, "List RayServices",
       [](const Snapshot& all, Time now) { return inspect::list_services(all[0], now); }});
  add({"cronjob", model::kRayCronJob, "List RayCronJobs",
       [](const Snapshot& all, Time now) { return inspect::list_cron_jobs(all[0], now); }});
  add({"pool", model::kRayClusterPool, "List warm pools",
       [](const Snapshot& all, Time now) { return inspect::list_pools(all[0], now); }});
  for (const model::Kind* kind : model::all_kinds()) {
    add({replace_all(to_lower(kind->name), "ray", ""), kind->name, fmt::format("List {}s", kind->name),
         [](const Snapshot& all, Time now) { return inspect::list_any(all[0], now); }});
  }
  verbs.push_back(std::make_unique<GetToken>());
}

}  // namespace helio::cli
