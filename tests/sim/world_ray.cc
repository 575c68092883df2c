// The dashboard and the GCS of each head, at the level of their requests, so that the real clients run.

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "ray/gcs_client.h"
#include "sim/world.h"

namespace helio::testing {
namespace {

constexpr std::string_view kJobs = "/api/jobs/";
constexpr const char* kEmptyList =
    R"({"result": true, "data": {"result": {"result": [], "num_filtered": 0, "num_after_truncation": 0, "total": 0}}})";

net::Response ok(std::string body) { return {.status = 200, .body = std::move(body)}; }

}  // namespace

std::string World::session_at(const std::string& ip) const {
  return heads_.contains(ip) ? heads_.at(ip).session : "";
}

net::Response World::answer_dashboard(const std::string& ip, const net::Request& request) {
  Head& head = heads_.at(ip);
  if (request.target.starts_with("/api/serve/")) return answer_about_serve(head, request);
  if (request.target.starts_with(kJobs)) return answer_about_jobs(head, request);
  return ok(request.target == "/api/version" ? fmt::format(R"({{"session_name": "{}"}})", head.session)
                                             : kEmptyList);
}

net::Response World::answer_about_jobs(Head& head, const net::Request& request) {
  if (request.target == kJobs && request.method == "POST") {
    start_job(head, JsonView(parse_json(request.body))["submission_id"].text());
    return ok("{}");
  }
  if (request.target == kJobs) {
    if (unused_since_)
      longest_idleness_seen_ = std::max(longest_idleness_seen_, server_.now - *unused_since_);
    request.consume_reply(fmt::format(R"([{{"status": "{}", "end_time": {}}}])",
                                      unused_since_ ? "SUCCEEDED" : "RUNNING",
                                      unused_since_.value_or(Time()).time_since_epoch().count()));
    return ok("");
  }
  const Strings path = split(request.target.substr(kJobs.size()), '/');
  const auto job = head.jobs.find(path.front());
  if (job == head.jobs.end()) return {.status = 404, .body = "does not exist"};
  if (path.back() == "stop" && job->second == "RUNNING") job->second = "STOPPED";
  return ok(fmt::format(R"({{"status": "{}"}})", job->second));
}

/// A drained node ends when its work does, which for some is never. A node's id is its Pod's name.
std::string World::answer_gcs(const net::Request& request) {
  using State = ray::Node::State;
  std::string reply;
  if (request.target.ends_with("/DrainNode")) {
    protozero::pbf_reader fields(request.body);
    if (fields.next(1)) drained_.insert(fields.get_bytes());
    return reply;
  }
  protozero::pbf_writer outer(reply);
  for (const auto* last : server_.living("Pod")) {
    const std::string& name = last->pod.name;
    if (name.empty()) continue;
    const bool is_busy = name.back() < 'g';
    State state = is_busy ? State::kRunning : State::kIdle;
    if (drained_.contains(name)) state = is_busy ? State::kDraining : State::kDead;
    protozero::pbf_writer cluster(outer, 1);
    protozero::pbf_writer node(cluster, 3);
    node.add_bytes(1, name);
    node.add_string(2, name);
    node.add_enum(8, static_cast<int32_t>(state));
    if (!is_busy) node.add_int64(9, Duration(5min).count());
  }
  return reply;
}

}  // namespace helio::testing
