#include "model/conditions.h"

#include <algorithm>
#include <cctype>

namespace helio::model {

Conditions Conditions::from(JsonView list) {
  Conditions conditions;
  for (const JsonView item : list.items()) {
    conditions.all_.push_back({.type = item["type"].text(),
                               .status = item["status"].text(),
                               .reason = item["reason"].text(),
                               .message = item["message"].text(),
                               .last_transition_time = item["lastTransitionTime"].text(),
                               .observed_generation = item["observedGeneration"].integer().value_or(0)});
  }
  return conditions;
}

JsonArray Conditions::to_json() const {
  JsonArray list;
  for (const Condition& condition : all_) {
    list.emplace_back(JsonObject{{"type", condition.type},
                                 {"status", condition.status},
                                 {"reason", condition.reason},
                                 {"message", condition.message},
                                 {"lastTransitionTime", condition.last_transition_time}});
    if (condition.observed_generation != 0)
      value_at(list.back(), {"observedGeneration"}) = condition.observed_generation;
  }
  return list;
}

const Condition* Conditions::find(std::string_view type) const {
  const auto found = std::ranges::find(all_, type, &Condition::type);
  return found == all_.end() ? nullptr : &*found;
}

bool Conditions::is_true(std::string_view type) const {
  const Condition* condition = find(type);
  return condition != nullptr && condition->status == "True";
}

bool Conditions::has_reason(std::string_view type, std::string_view reason) const {
  const Condition* condition = find(type);
  return condition != nullptr && condition->reason == reason;
}

void Conditions::set(std::string_view type, std::optional<bool> holds, std::string reason,
                     std::string_view message, Time now, int64_t generation) {
  constexpr size_t kMaxReasonBytes = 200;
  constexpr size_t kMaxMessageBytes = 2000;
  auto condition = std::ranges::find(all_, type, &Condition::type);
  if (condition == all_.end()) condition = all_.insert(condition, {std::string(type), "", ""});
  std::string_view status = "Unknown";
  if (holds) status = *holds ? "True" : "False";
  if (condition->status != status) condition->last_transition_time = format_time(now);
  condition->status = status;
  condition->observed_generation = generation;
  // Kubelet reasons such as "OutOfnvidia.com/gpu" would make the API server refuse the whole status.
  std::erase_if(reason, [](unsigned char c) { return std::isalnum(c) == 0; });
  const bool is_word = !reason.empty() && std::isalpha(static_cast<unsigned char>(reason.front())) != 0;
  condition->reason = is_word ? reason.substr(0, kMaxReasonBytes) : "Unknown";
  condition->message = abbreviate(message, kMaxMessageBytes);
}

void Conditions::remove(std::string_view type) {
  std::erase_if(all_, [&](const Condition& condition) { return condition.type == type; });
}

void Conditions::set_from(std::string_view type, const Condition* cause, Time now) {
  if (cause == nullptr) {
    remove(type);
    return;
  }
  // Setting a condition may move the others.
  const Condition copy = *cause;
  set(type, true, copy.reason, copy.message, now, copy.observed_generation);
}

bool has_status(JsonView object) {
  const JsonObject& status = object["status"].members();
  const auto is_default = [](const auto& member) { return member.value().is_number(); };
  return !status.empty() &&
         (object["status"]["observedGeneration"].integer() != -1 || !std::ranges::all_of(status, is_default));
}

}  // namespace helio::model
