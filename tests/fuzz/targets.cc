#include "fuzz/targets.h"

#include <stdexcept>

#include "akash/gpu_models.h"
#include "akash/import.h"
#include "base/formats/env_file.h"
#include "base/formats/json_list_reader.h"
#include "base/formats/tar_reader.h"
#include "base/formats/yaml_writer.h"
#include "base/kubernetes/quantity.h"
#include "base/schedule/cron.h"
#include "history/archive.h"
#include "history/index/selector.h"
#include "history/logs/segment.h"
#include "history/record.h"
#include "history/secrets/withhold.h"
#include "inspect/lint.h"
#include "kube/auth/kubeconfig.h"
#include "kube/pod_streams.h"
#include "kube/protobuf/envelope.h"
#include "kube/protobuf/kinds.h"
#include "kube/watch/decoder.h"
#include "model/cluster/compute_template.h"
#include "model/cluster/config.h"
#include "net/proxy_rules.h"
#include "net/target.h"
#include "operator/caches.h"
#include "operator/settings.h"
#include "os/event_loop.h"
#include "os/files.h"
#include "plan/core/controller.h"
#include "ray/code/ignore_rules.h"
#include "ray/code/requirements.h"
#include "ray/gcs_client.h"
#include "store/s3/xml.h"
#include "webhook/review.h"

namespace helio::testing {
namespace {

constexpr Time kNow = std::chrono::sys_days(std::chrono::year(2030) / 3 / 31);

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// For what must work, given that the input was accepted.
template <class Attempt>
auto without_refusal(const Attempt& attempt) {
  try {
    return attempt();
  } catch (const Error& error) {
    throw std::logic_error(std::string("refused: ") + error.what());
  }
}

std::pair<std::string, std::string_view> first_line_and_rest(std::string_view input) {
  const size_t end = std::min(input.find('\n'), input.size());
  return {std::string(input.substr(0, end)), input.substr(std::min(end + 1, input.size()))};
}

void fuzz_yaml(std::string_view input) {
  for (const Document& document : parse_documents(input)) {
    // Kubernetes cannot hold the bytes that !!binary can.
    const std::string json = to_json_text(document.value);
    if (contains(input, "binary")) continue;
    const Json again = without_refusal([&] { return parse_document(to_yaml_text({document.value})); });
    require(without_refusal([&] { return parse_json(json) == parse_json(to_json_text(again)); }),
            "what is written reads back differently");
  }
}

void fuzz_quantity(std::string_view input) {
  const auto quantity = Quantity::parse(input);
  if (!quantity) return;
  require(Quantity::parse(quantity->text()) == quantity, "the canonical form is another amount");
  Quantity doubled = *quantity;
  doubled += *quantity;
  require(doubled == *quantity * 2, "sum and product differ");
  require(quantity->is_negative() || (*quantity * INT32_MAX).rounded_up() >= quantity->rounded_up(),
          "it overflows");
}

void fuzz_time(std::string_view input) {
  if (const auto time = parse_time(input); time && *time >= Time() && *time < kNow + std::chrono::years(7000))
    require(parse_time(format_micro_time(*time)) == time, "the time reads back differently");
  if (const auto duration = parse_duration(input)) {
    require(parse_duration(format_duration(*duration)) == std::chrono::floor<std::chrono::seconds>(*duration),
            "the duration reads back differently");
  }
  require(history::parse_age(input).value_or(0s) >= 0s, "an age is negative");
  require(!parse_http_date(input) || !parse_time(input), "a time has two readings");
}

void fuzz_cron(std::string_view input) {
  static const std::optional<TimeZone> zone = TimeZone::find("Europe/Oslo");
  if (!zone) throw std::logic_error("the system has no time zones");
  const CronSchedule schedule = CronSchedule::parse(input);
  const std::optional<Time> first = schedule.first_after(kNow, *zone);
  if (!first) return;
  require(*first > kNow, "a tick is not later");
  require(schedule.last_after(kNow, *first, *zone) == first, "the first tick is not the last up to itself");
  require(!schedule.last_after(kNow, *first - 1s, *zone), "there is a tick before the first");
}

void fuzz_ignore_rules(std::string_view input) {
  const auto [line, rules] = first_line_and_rest(input);
  const Strings path = split(line, '/');
  const auto read = ray::IgnoreRules::from_text(rules);
  if (path.empty() || contains(line, std::string_view("\0", 1))) return;
  require(!ray::IgnoreRules::from_text(std::string(rules) + "\n!*").excludes(path),
          "the last match does not win");
  require(read.has_exceptions() || !read.excludes({path[0]}) || read.excludes(path),
          "a folder's contents stay");
}

/// What the API server would store is also planned, whether it is valid or not.
void fuzz_manifest(std::string_view input) {
  without_refusal([&] { return inspect::lint(input, "file", {}); });
  const op::Caches nothing({}, [](const kube::WorkKey&, bool) {});
  const plan::Settings settings;
  for (const model::ManifestObject& object : model::read_manifest(input, "file").ray_objects) {
    const plan::Plan plan = without_refusal([&] {
      return plan::find_controller(object["kind"].text())
          ->plan(object.json, {nothing, settings, kNow, "entropy"});
    });
    require(plan.actions.size() <= 2 * plan::kMaxActionsPerPass, "a pass has no bound");
  }
}

/// The files of `create cluster --file` and of `operator --config`.
void fuzz_config(std::string_view input) {
  model::Findings findings;
  const auto config = without_refusal([&] { return model::ClusterConfig::read(input, "file", findings); });
  if (!has_errors(findings)) without_refusal([&] { return config.ray_cluster(); });
  op::check(op::read_config(input, "file"));
}

/// Parsers of one short value each.
void fuzz_names(std::string_view input) {
  const auto toleration = model::Toleration::parse(input);
  require(model::Toleration::parse(toleration.text()) == toleration, "the toleration reads back differently");
  const std::string key = history::to_segment(input);
  const std::string text = without_refusal([&] { return history::from_segment(key); });
  require(!contains(key, "/") && (text == input || contains(key, "~")), "the key reads back differently");
  for (const auto& [log, segments] : history::logs_in({{std::string(input)}}))
    require(log + segments[0].name() == input && segments[0].start <= segments[0].end,
            "a segment is misread");
  const Json models = akash::read_gpu_models(input);
  require(without_refusal([&] { return akash::read_gpu_models(akash::gpu_models_text(models)); }) == models,
          "the GPU models read back differently");
}

void fuzz_sdl(std::string_view input) {
  without_refusal([&] { return inspect::lint(input, "file", {}); });
  const std::optional<akash::SdlFile> sdl = akash::read_sdl(input, "file");
  if (!sdl) return;
  const model::Manifest imported = without_refusal([&] { return akash::import_sdl(*sdl, "c"); });
  require(has_errors(imported.findings) || imported.ray_objects.size() == 1, "an import fails silently");
}

void fuzz_kubeconfig(std::string_view input) {
  // It would read whatever file the input names.
  if (contains(input, "provideClusterInfo")) return;
  static const os::TemporaryFolder folder(std::filesystem::temp_directory_path());
  os::write_private_file(folder.path() / "config", input);
  kube::Kubeconfig config;
  config.merge(folder.path() / "config");
  const kube::Access access = config.access({}, {});
  require(access.server.scheme == "https" || (access.token.empty() && !access.exec),
          "credentials would go in the clear");
}

Strings changes_from_watch(std::string_view input, std::string_view content_type, size_t piece_bytes) {
  Strings changes;
  const auto note = [&](const std::string&, const plan::PodView* before, const plan::PodView* after) {
    changes.push_back((before != nullptr ? before->uid : "-") + ">" + (after != nullptr ? after->uid : "-"));
  };
  const auto project = [](JsonView object) {
    plan::ResourceView::of(object);
    return plan::PodView::of(object);
  };
  kube::Store<plan::PodView> store({project, [](JsonView pod) { return ControllerRef::of(pod).uid; }, note});
  kube::WatchProgress progress(/*try_streamed_list=*/true);
  kube::WatchDecoder decoder(store, progress, content_type);
  try {
    for (size_t at = 0; at < input.size(); at += piece_bytes) decoder.take(input.substr(at, piece_bytes));
  } catch (const Error& error) {
    changes.emplace_back(error.what());
  }
  return changes;
}

void fuzz_watch_as(std::string_view content_type, std::string_view input) {
  require(changes_from_watch(input, content_type, input.size()) == changes_from_watch(input, content_type, 7),
          "the cuts between reads matter");
}

void fuzz_watch(std::string_view input) { fuzz_watch_as("application/json", input); }

/// Most edits break a length, so the input is also read as a bare Pod, which has fewer.
void fuzz_protobuf(std::string_view input) {
  fuzz_watch_as(kube::protobuf::kMediaType, input);
  Json pod;
  kube::protobuf::decode(input, kube::protobuf::fields_of("Pod"), pod.emplace_object());
  plan::PodView::of(pod);
  require(without_refusal([&] { return parse_json(to_json_text(pod)); }) == pod, "it is not valid JSON");
}

void fuzz_json_list(std::string_view input) {
  const auto read = [&](size_t piece_bytes) {
    Strings items;
    JsonListReader reader(/*max_string_bytes=*/20,
                          [&](JsonView item) { items.push_back(to_json_text(item.json())); });
    for (size_t at = 0; at < input.size(); at += piece_bytes) reader.take(input.substr(at, piece_bytes));
    reader.finish();
    return items;
  };
  const Strings whole = read(input.size());
  require(without_refusal([&] { return read(3); }) == whole, "the cuts between reads matter");
}

void fuzz_xml(std::string_view input) {
  const Json document = without_refusal([&] { return store::parse_xml(std::string(input)); });
  require(document.is_null() || document.is_object() || document.is_string(), "it is no element");
}

void fuzz_selector(std::string_view input) {
  for (const history::Requirement& one : history::parse_selector(input))
    require(!one.key.empty() && !contains(one.key + join(one.values, ""), "'"), "a quote gets through");
}

void fuzz_requirements(std::string_view input) {
  const auto [name, text] = first_line_and_rest(input);
  // A file that is included could be any on this machine.
  if (!is_one_of(name, {"requirements.txt", "pyproject.toml", "uv.lock"}) || contains(text, "..") ||
      contains(text, "dev/") || contains(text, "proc/"))
    return;
  static const os::TemporaryFolder folder(std::filesystem::temp_directory_path());
  os::write_private_file(folder.path() / "pyproject.toml", "[project]\nname = 'own'\ndependencies = ['a']\n");
  os::write_private_file(folder.path() / name, text);
  for (const std::string& line : ray::read_requirements(folder.path() / name, folder.path()).lines)
    require(!line.empty(), "a line is empty");
}

void fuzz_ray_nodes(std::string_view input) {
  require(ray::read_nodes(input).size() <= input.size() / 2, "there are more nodes than fields");
}

void fuzz_record(std::string_view input) {
  const Json stored = history::Record::from(parse_json(input)).to_json();
  require(without_refusal([&] { return history::Record::from(stored).to_json(); }) == stored,
          "what is stored reads back differently");
}

void fuzz_secrets(std::string_view input) {
  const std::string secret = "hf_abcdefghijklmnopqrstuvwxyzABCDEFGH";
  history::Mask mask;
  const std::string text = fmt::format("HF_TOKEN={} {} {}", secret, input, secret);
  const std::string shown = without_refusal([&] { return history::withhold_from_text(text, mask); });
  require(!contains(shown, secret) && !contains(mask.apply(text), secret), "a secret shows");
  history::withhold_from_manifest(parse_json(input), mask);
}

void fuzz_proxy_rules(std::string_view input) {
  const auto [url, exceptions] = first_line_and_rest(input);
  const net::Url server = net::Url::parse(url, "https");
  const auto proxy_with = [&](const std::string& no_proxy) {
    return net::proxy_from_environment(
        server, {{"HTTPS_PROXY", "proxy:1"}, {"HTTP_PROXY", "proxy:1"}, {"NO_PROXY", no_proxy}});
  };
  require(!proxy_with(std::string(exceptions)) || proxy_with(""), "an exception brings a proxy");
}

void fuzz_channels(std::string_view input) {
  kube::ExecChannels exec;
  kube::PortChannels port;
  const bool is_exec = input.starts_with('e');
  while (!input.empty()) {
    const auto [message, rest] = first_line_and_rest(input);
    const std::string_view data = is_exec ? exec.take(message) : port.take(message);
    require(data.empty() ||
                (message[0] == (is_exec ? 1 : 0) && data.size() < message.size() && message.ends_with(data)),
            "data comes from another channel");
    input = rest;
  }
}

Task<std::vector<Json>> no_pods(kube::Selection /*selection*/) { co_return std::vector<Json>(); }

void fuzz_admission_review(std::string_view input) {
  const auto [path, body] = first_line_and_rest(input);
  const webhook::ListPods list_pods(no_pods);
  const net::Request request{.method = "POST", .target = path, .body = std::string(body)};
  const net::Response response =
      without_refusal([&] { return os::block_on(webhook::answer(request, list_pods)); });
  if (response.headers.empty()) return;
  const Json review = without_refusal([&] { return parse_json(response.body); });
  require(JsonView(review)["response"]["allowed"].boolean().has_value(), "the review has no verdict");
}

void fuzz_tar(std::string_view input) {
  const auto check_name = [](const std::string& path) {
    require(!path.starts_with('/') && !contains("/" + path + "/", "/../"), "a name leaves the root");
  };
  TarReader({.begin_file = check_name, .add = [](std::string_view) {}}).read(input);
}

void fuzz_env_file(std::string_view input) {
  for (const auto& [name, value] : parse_env_file(input))
    require(is_variable_name(name), "a name is not one");
}

void fuzz_request_target(std::string_view input) {
  const net::Target target = net::Target::parse(input);
  const net::Target again = without_refusal([&] { return net::Target::parse(target.text()); });
  require(again.segments == target.segments && again.query == target.query,
          "what is passed on reads differently");
}

template <FuzzTarget Target>
void allowing_refusal(std::string_view input) {
  try {
    Target(input);
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal gives no cause");
  }
}

}  // namespace

const std::map<std::string_view, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string_view, FuzzTarget> all = {
      {"admission_review", allowing_refusal<fuzz_admission_review>},
      {"channels", allowing_refusal<fuzz_channels>},
      {"config", allowing_refusal<fuzz_config>},
      {"cron", allowing_refusal<fuzz_cron>},
      {"env_file", allowing_refusal<fuzz_env_file>},
      {"ignore_rules", allowing_refusal<fuzz_ignore_rules>},
      {"json_list", allowing_refusal<fuzz_json_list>},
      {"kubeconfig", allowing_refusal<fuzz_kubeconfig>},
      {"manifest", allowing_refusal<fuzz_manifest>},
      {"names", allowing_refusal<fuzz_names>},
      {"protobuf", allowing_refusal<fuzz_protobuf>},
      {"proxy_rules", allowing_refusal<fuzz_proxy_rules>},
      {"quantity", allowing_refusal<fuzz_quantity>},
      {"ray_nodes", allowing_refusal<fuzz_ray_nodes>},
      {"record", allowing_refusal<fuzz_record>},
      {"request_target", allowing_refusal<fuzz_request_target>},
      {"requirements", allowing_refusal<fuzz_requirements>},
      {"sdl", allowing_refusal<fuzz_sdl>},
      {"secrets", allowing_refusal<fuzz_secrets>},
      {"selector", allowing_refusal<fuzz_selector>},
      {"tar", allowing_refusal<fuzz_tar>},
      {"time", allowing_refusal<fuzz_time>},
      {"watch", allowing_refusal<fuzz_watch>},
      {"xml", allowing_refusal<fuzz_xml>},
      {"yaml", allowing_refusal<fuzz_yaml>}};
  return all;
}

}  // namespace helio::testing
