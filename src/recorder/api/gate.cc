#include "recorder/api/gate.h"

#include <algorithm>

#include "model/name_rules.h"
#include "os/event_loop.h"

namespace helio::recorder {
namespace {

/// A right that is taken away ends a running command after this time. The command then makes a new ticket.
constexpr Duration kTicketLife = 1min;
/// Allows for clocks that differ.
constexpr Duration kOldestTicket = 10min;
constexpr size_t kShortestSecret = 32;

}  // namespace

Caller::Caller(kube::Client& client, JsonView ticket)
    : admitted_at(os::monotonic_now()),
      client_(client),
      role_ns_(ObjectRef::of(ticket).ns),
      rules_(ticket["rules"].items()) {
  if (!role_ns_.empty()) return;
  value_at(subject_, {"user"}) = ticket["spec"]["username"].text();
  copy_members(ticket["spec"], {"uid", "groups", "extra"}, subject_);
}

Task<bool> Caller::may(remote::Right right, std::string ns) {
  if (!role_ns_.empty()) co_return ns == role_ns_&& std::ranges::count(rules_, right.as_rule()) > 0;
  const std::string question = right.text() + " " + ns;
  if (const auto known = answers_.find(question); known != answers_.end()) co_return known->second;
  Json review = JsonObject{
      {"apiVersion", "authorization.k8s.io/v1"}, {"kind", "SubjectAccessReview"}, {"spec", subject_}};
  value_at(review, {"spec", "resourceAttributes"}) = JsonObject{{"namespace", ns},
                                                                {"verb", right.verb},
                                                                {"group", right.group},
                                                                {"resource", right.resource},
                                                                {"subresource", right.subresource}};
  const Json answer = co_await client_.create(std::move(review));
  co_return answers_[question] = JsonView(answer)["status"]["allowed"].is_true();
}

Task<std::shared_ptr<Caller>> Gate::admit(std::string header) {
  const auto [secret, role_ns] = cut_at(' ', header);
  if (secret.size() < kShortestSecret || (!role_ns.empty() && !model::is_dns_label(role_ns)))
    co_return nullptr;
  const Instant now = os::monotonic_now();
  std::erase_if(callers_, [&](const auto& one) { return one.second->admitted_at + kTicketLife < now; });
  const ObjectRef ref = remote::ticket_ref(secret, own_ns_, role_ns);
  if (const auto known = callers_.find(ref); known != callers_.end()) co_return known->second;
  try {
    const std::optional<Json> ticket = co_await client_.get(ref);
    if (!ticket) co_return nullptr;
    const ObjectMeta meta = ObjectMeta::of(*ticket);
    co_await client_.remove(meta.ref, "");
    if (meta.deleting || meta.created_at + kOldestTicket < os::wall_now()) co_return nullptr;
    co_return callers_[ref] = std::make_shared<Caller>(client_, *ticket);
  } catch (const kube::ApiError& error) {
    // This recorder does not take that kind of ticket, or does not record that namespace.
    if (error.code() != 403) throw;
  }
  co_return nullptr;
}

}  // namespace helio::recorder
