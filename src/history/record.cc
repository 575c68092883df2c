#include "history/record.h"

#include <algorithm>
#include <array>

#include "base/encoding.h"
#include "base/size.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "net/target.h"

namespace helio::history {
namespace {

constexpr std::array<std::string_view, 6> kOutcomes = {"Running", "Succeeded", "Failed",
                                                       "Stopped", "Ended",     "Lost"};
constexpr size_t kMaxMoments = 300;
constexpr size_t kMaxGaps = 20;
constexpr std::string_view kIdPrefix = "run-";
constexpr size_t kIdDigits = 12;

template <class R, class Visit>
void for_each_text(R& record, const Visit& visit) {
  visit("id", record.id);
  visit("scope", record.scope);
  visit("kind", record.kind);
  visit("name", record.name);
  visit("uid", record.object_uid);
  visit("startedBy", record.started_by);
  visit("owner", record.owner);
  visit("entrypoint", record.entrypoint);
  visit("submissionId", record.submission_id);
  visit("rayJobId", record.ray_job_id);
  visit("jobKey", record.job_key);
}

}  // namespace

std::string_view to_string(Outcome outcome) { return kOutcomes.at(static_cast<size_t>(outcome)); }

Record Record::from(JsonView json) {
  Record record;
  for_each_text(record, [&](const char* key, std::string& text) { text = json[key].text(); });
  record.attempt = json["attempt"].integer().value_or(1);
  record.is_part = json["isPart"].is_true();
  record.labels = json["labels"].text_map();
  record.created_at = parse_time(json["createdAt"].text()).value_or(Time());
  record.ended_at = parse_time(json["endedAt"].text());
  const auto* outcome = std::ranges::find(kOutcomes, json["outcome"].text());
  record.outcome =
      outcome == kOutcomes.end() ? Outcome::kEnded : static_cast<Outcome>(outcome - kOutcomes.begin());
  record.exit_code = json["exitCode"].integer();
  record.diagnosis = json["diagnosis"].json();
  record.clusters = json["clusters"].texts();
  for (const auto& [key, files] : {std::pair("code", &record.code), std::pair("pages", &record.pages)}) {
    for (const JsonView one : json[key].items())
      files->push_back({one["name"].text(), one["sha256"].text(), size_or_zero(one["bytes"].integer())});
  }
  record.secret_names = json["secretNames"].texts();
  record.mounts = json["mounts"].text_map();
  record.peak_usage = json["peakUsage"].json();
  for (const JsonView one : json["timeline"].items())
    record.timeline.push_back({parse_time(one["at"].text()).value_or(Time()), one["event"].text(),
                               one["subject"].text(), one["detail"].text()});
  for (const JsonView one : json["held"].items()) record.held.push_back(Holding::from_json(one));
  record.gaps = json["gaps"].texts();
  record.bytes = size_or_zero(json["bytes"].integer());
  record.log_bytes = size_or_zero(json["logBytes"].integer());
  return record;
}

Json Record::to_summary() const {
  JsonObject json;
  for_each_text(*this, [&](const char* key, const std::string& text) {
    if (!text.empty()) json[key] = text;
  });
  if (scope != kLocalScope) json["namespace"] = ns();
  json["attempt"] = attempt;
  if (is_part) json["isPart"] = true;
  if (!labels.empty()) json["labels"] = helio::to_json(labels);
  json["createdAt"] = format_micro_time(created_at);
  if (ended_at) json["endedAt"] = format_micro_time(*ended_at);
  json["outcome"] = to_string(outcome);
  if (exit_code) json["exitCode"] = *exit_code;
  if (!diagnosis.is_null()) copy_members(diagnosis, {"outlook", "reason", "cause"}, json["diagnosis"]);
  if (!clusters.empty()) json["clusters"] = helio::to_json(clusters);
  for (const auto& [key, files] : {std::pair("code", &code), std::pair("pages", &pages)}) {
    for (const StoredPackage& one : *files)
      array_at(json[key], {})
          .emplace_back(JsonObject{{"name", one.name}, {"sha256", one.hash}, {"bytes", one.bytes}});
  }
  for (const Holding& one : held) array_at(json["held"], {}).push_back(one.to_json());
  json["bytes"] = bytes;
  return json;
}

Json Record::to_json() const {
  Json json = to_summary();
  if (!diagnosis.is_null()) value_at(json, {"diagnosis"}) = diagnosis;
  if (!secret_names.empty()) value_at(json, {"secretNames"}) = helio::to_json(secret_names);
  if (!mounts.empty()) value_at(json, {"mounts"}) = helio::to_json(mounts);
  if (!peak_usage.is_null()) value_at(json, {"peakUsage"}) = peak_usage;
  for (const Moment& one : timeline) {
    JsonObject entry{{"at", format_micro_time(one.at)}, {"event", one.event}};
    if (!one.subject.empty()) entry["subject"] = one.subject;
    if (!one.detail.empty()) entry["detail"] = one.detail;
    array_at(json, {"timeline"}).emplace_back(std::move(entry));
  }
  if (!gaps.empty()) value_at(json, {"gaps"}) = helio::to_json(gaps);
  value_at(json, {"logBytes"}) = log_bytes;
  return json;
}

bool Record::is_job() const { return kind == kPlainJob || kind == model::kRayJob; }

std::vector<SharedFile> Record::shared_files() const {
  std::vector<SharedFile> files;
  files.reserve(code.size() + pages.size());
  for (const StoredPackage& one : code) files.push_back({code_key(scope, one.hash), one.hash, one.bytes});
  for (const StoredPackage& one : pages) files.push_back({page_key(scope, one.hash), one.hash, one.bytes});
  return files;
}

std::string Record::folder() const { return runs_folder(scope) + id + "/"; }

bool Record::has_moment(std::string_view event, std::string_view subject) const {
  return std::ranges::any_of(timeline,
                             [&](const Moment& one) { return one.event == event && one.subject == subject; });
}

void Record::note(Moment moment) {
  const auto is_same = [&](const Moment& one) {
    return one.event == moment.event && one.subject == moment.subject && one.detail == moment.detail;
  };
  if (std::ranges::any_of(timeline, is_same)) return;
  const auto place = std::ranges::upper_bound(timeline, moment.at, {}, &Moment::at);
  timeline.insert(place, std::move(moment));
  if (timeline.size() <= kMaxMoments) return;
  timeline.erase(timeline.begin() + (kMaxMoments / 3));
  note_gap("The middle of the timeline is cut");
}

void Record::note_gap(const std::string& sentence) {
  if (gaps.size() < kMaxGaps && std::ranges::count(gaps, sentence) == 0) gaps.push_back(sentence);
}

std::string job_uid_of(JsonView object) {
  return object["metadata"]["annotations"][annotation::kRetryOf].text_or(object["metadata"]["uid"].text());
}

std::string run_id(const Strings& identity) {
  return std::string(kIdPrefix) + sha256_hex(join(identity, "\n")).substr(0, kIdDigits);
}

bool is_run_id(std::string_view text) {
  return text.size() == kIdPrefix.size() + kIdDigits && text.starts_with(kIdPrefix) &&
         text.find_first_not_of("0123456789abcdef", kIdPrefix.size()) == std::string_view::npos;
}

std::string runs_folder(const std::string& scope) { return kVersionFolder + scope + "/runs/"; }

std::string code_key(const std::string& scope, const std::string& hash) {
  return kVersionFolder + scope + "/code/" + hash + ".zip";
}

std::string page_key(const std::string& scope, const std::string& hash) {
  return kVersionFolder + scope + "/dashboard/" + hash;
}

std::string to_segment(std::string_view text) {
  constexpr size_t kMaxBytes = 200;
  std::string segment = url_escape(text);
  if (segment.starts_with('.')) segment.replace(0, 1, "%2E");
  if (!segment.empty() && segment.size() <= kMaxBytes) return segment;
  segment.resize(std::min(segment.size(), kMaxBytes));
  // An escape that is cut in half could not be read back.
  if (const size_t last = segment.rfind('%'); last != std::string::npos && last + 3 > segment.size())
    segment.resize(last);
  return segment + "~" + sha256_hex(text).substr(0, kIdDigits);
}

std::string from_segment(std::string_view segment) { return net::unescaped(segment); }

}  // namespace helio::history
