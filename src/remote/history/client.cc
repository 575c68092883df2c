#include "remote/history/client.h"

#include "base/encoding.h"
#include "base/size.h"
#include "kube/wire.h"
#include "net/certificate.h"
#include "os/system.h"
#include "remote/history/protocol.h"

namespace helio::remote {
namespace {

constexpr const char* kRbacVersion = "rbac.authorization.k8s.io/v1";

/// Returns null if the object does not exist, or the user may not read it.
Task<Json> get_if_allowed(kube::Client& client, ObjectRef ref) {
  try {
    const std::optional<Json> object = co_await client.get(std::move(ref));
    co_return object.value_or(Json());
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
  }
  co_return nullptr;
}

/// The recorder is found by its role binding, which only an administrator can write. A Service of the right
/// name could be anybody's.
std::unique_ptr<History> bound_by(kube::Client& client, JsonView binding) {
  return std::make_unique<History>(client, binding["subjects"][0]["namespace"].text(),
                                   ObjectRef::of(binding).ns);
}

Task<Json> find_binding(kube::Client& client, const std::string& ns) {
  const ObjectRef ref{kRbacVersion, ns.empty() ? "ClusterRoleBinding" : "RoleBinding", ns, kRecorderName};
  return get_if_allowed(client, ref);
}

NoHistory not_installed(const std::string& ns) {
  return NoHistory(
      "no recorder keeps a history of namespace {0}, or it was installed for chosen namespaces and you lack "
      "the "
      "Role {1}-reader in {0}. helio install brings one, and so does the chart if the cluster has a default "
      "StorageClass",
      ns, kRecorderName);
}

}  // namespace

Task<std::unique_ptr<History>> History::of_namespace(kube::Client& client, std::string ns) {
  Json binding = co_await find_binding(client, "");
  if (binding.is_null()) binding = co_await find_binding(client, ns);
  if (binding.is_null()) throw not_installed(ns);
  co_return bound_by(client, binding);
}

Task<std::vector<std::unique_ptr<History>>> History::all(kube::Client& client, std::string ns,
                                                         std::function<void(std::string_view)> note) {
  std::vector<Json> bindings;
  Json own = co_await find_binding(client, "");
  try {
    const kube::Selection everywhere{kRbacVersion, "RoleBinding", "", "",
                                     std::string("metadata.name=") + kRecorderName};
    if (own.is_null()) bindings = co_await client.list(everywhere);
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
    note(
        fmt::format("You may not list the recorders of other namespaces, so this asks only that of {}; use "
                    "-n for another",
                    ns));
  }
  if (own.is_null() && bindings.empty()) own = co_await find_binding(client, ns);
  if (!own.is_null()) bindings.push_back(own);
  if (bindings.empty()) throw not_installed(ns);
  std::vector<std::unique_ptr<History>> found;
  found.reserve(bindings.size());
  for (const Json& binding : bindings) found.push_back(bound_by(client, binding));
  co_return found;
}

Task<std::string> History::make_ticket() {
  constexpr size_t kSecretBytes = 24;
  const std::string secret = to_hex(os::random_bytes(kSecretBytes));
  const ObjectRef ref = ticket_ref(secret, recorder_ns_, role_ns_);
  Json ticket = JsonObject{{"apiVersion", ref.api_version}, {"kind", ref.kind}};
  value_at(ticket, {"metadata", "name"}) = ref.name;
  if (role_ns_.empty()) {
    value_at(ticket, {"spec"}) = JsonObject{{"signerName", kTicketSigner},
                                            {"request", to_base64(net::throwaway_certificate_request())}};
    array_at(ticket, {"spec", "usages"}).emplace_back("digital signature");
  } else {
    value_at(ticket, {"metadata", "namespace"}) = role_ns_;
    array_at(ticket, {"rules"}).push_back(kRightToRead.as_rule());
    if (deletes_) array_at(ticket, {"rules"}).push_back(kRightToDelete.as_rule());
  }
  try {
    co_await client_.create(std::move(ticket));
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
    if (role_ns_.empty()) throw NoHistory("cannot log in to the history: {}", error.what());
    throw NoHistory("that needs the right to {} in namespace {}, and the Role {}-reader there",
                    (deletes_ ? kRightToDelete : kRightToRead).text(), role_ns_, kRecorderName);
  }
  co_return trim(secret + " " + role_ns_);
}

Task<std::string> History::explain_silence(std::string error) {
  const ObjectRef ref{"v1", "PersistentVolumeClaim", recorder_ns_, kRecorderName};
  const Json claim = co_await get_if_allowed(client_, ref);
  if (claim.is_null() || JsonView(claim)["status"]["phase"].text() == "Bound")
    co_return fmt::format("the recorder does not answer ({}); see kubectl describe -n {} deployment {}",
                          error, recorder_ns_, kRecorderName);
  const std::string wanted = JsonView(claim)["spec"]["storageClassName"].text();
  co_return fmt::format(
      "nothing is recorded, as the recorder's PersistentVolumeClaim {}/{} has no volume{}. Give it one, or "
      "install with "
      "an S3 store. Clusters and jobs are not affected",
      recorder_ns_, kRecorderName,
      wanted.empty() ? " and the cluster no default StorageClass" : " of StorageClass " + wanted);
}

Task<net::Response> History::send(std::string method, std::string target, std::string ticket) {
  net::Request request{.method = std::move(method), .target = "", .max_reply_bytes = size_t{256} << 20U};
  request.target = fmt::format("{}/https:{}:{}/proxy{}", kube::collection_path("v1", "Service", recorder_ns_),
                               kRecorderName, kRecorderApiPort, target);
  request.headers.emplace_back(kTicketHeader, std::move(ticket));
  net::Response response = co_await client_.send(std::move(request));
  const std::string mark = net::header_value(response.headers, kHistoryHeader);
  if (mark.empty()) {
    const Json status = parsed_or_null(parse_json, response.body);
    const std::string why =
        co_await explain_silence(JsonView(status)["message"].text_or(std::to_string(response.status)));
    throw NoHistory(why);
  }
  is_partial_ = mark == "partial";
  co_return response;
}

Task<net::Response> History::call(std::string method, std::string target) {
  // The first request has no ticket. It shows that the recorder is there to use one up.
  const std::string tried = ticket_;
  net::Response response = co_await send(method, target, tried);
  if (response.status == 401) {
    // Two requests that showed one new ticket at once would race to use it up.
    const os::Semaphore::Permit permit = co_await logging_in_.acquire();
    std::string ticket = ticket_;
    if (ticket == tried) ticket = co_await make_ticket();
    response = co_await send(method, target, ticket);
    ticket_ = std::move(ticket);
  }
  if (response.ok() || response.status == 404) co_return response;
  if (response.status == 403) throw NoHistory(printable(response.body));
  throw Error("the recorder says: {}", printable(response.body));
}

Task<std::vector<history::Record>> History::find(history::Query query) {
  if (!role_ns_.empty()) query.ns = role_ns_;
  const net::Response response =
      co_await call("GET", "/v1/runs?query=" + url_escape(to_json_text(query.to_json())));
  const Json summaries = parse_json(response.body);
  std::vector<history::Record> runs;
  for (const JsonView summary : JsonView(summaries).items()) runs.push_back(history::Record::from(summary));
  co_return runs;
}

Task<> History::remove(history::Record run) {
  if (!std::exchange(deletes_, true)) ticket_.clear();
  co_await call("DELETE",
                fmt::format("/v1/runs?namespace={}&id={}", url_escape(run.ns()), url_escape(run.id)));
}

Task<std::optional<std::string>> History::get(std::string key, uint64_t offset, size_t most) {
  net::Response response =
      co_await call("GET", fmt::format("/v1/file?key={}&offset={}&most={}", url_escape(key), offset, most));
  if (!response.ok()) co_return std::nullopt;
  co_return std::move(response.body);
}

Task<std::vector<store::Entry>> History::list(std::string folder) {
  const net::Response response = co_await call("GET", "/v1/folder?key=" + url_escape(folder));
  std::vector<store::Entry> entries;
  for (const std::string& line : split(response.body, '\n')) {
    const auto [key, bytes] = cut_at(' ', line);
    entries.push_back({key, size_or_zero(parse_integer(bytes))});
  }
  co_return entries;
}

}  // namespace helio::remote
