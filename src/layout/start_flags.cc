#include "layout/start_flags.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "layout/ports.h"

namespace helio::layout {
namespace {

struct Accelerator {
  std::string_view kubernetes_name;
  std::string_view ray_name;
};

constexpr std::array<Accelerator, 2> kAccelerators = {
    {{"aws.amazon.com/neuroncore", "neuron_cores"}, {"google.com/tpu", "TPU"}}};

using Amounts = std::map<std::string, Quantity, std::less<>>;

Amounts non_zero_amounts(JsonView resources) {
  Amounts amounts;
  for (const auto& member : resources.members()) {
    const auto amount = Quantity::from(member.value());
    if (amount && !amount->is_zero()) amounts.emplace(member.key(), *amount);
  }
  return amounts;
}

std::string whole(const Quantity& amount) { return std::to_string(amount.rounded_up()); }

/// Escapes `$`, because the kubelet would expand $(NAME) even inside quotes.
std::string resources_flag(const JsonObject& resources) {
  return shell_quote(replace_all(to_json_text(resources), "$", "\\u0024"));
}

void add_group_resources(const StringMap& resources, StartFlags& flags) {
  JsonObject custom;
  for (const auto& [name, text] : resources) {
    const auto amount = Quantity::parse(text);
    if (!amount) continue;
    if (const std::string lower = to_lower(name); lower == "cpu") {
      flags["num-cpus"] = whole(*amount);
    } else if (lower == "memory") {
      flags["memory"] = whole(*amount);
    } else if (model::is_gpu_resource(lower)) {
      flags["num-gpus"] = whole(*amount);
    } else {
      custom[name] = amount->to_double();
    }
  }
  if (!custom.empty()) flags["resources"] = resources_flag(custom);
}

void add_accelerator(const Amounts& limits, StartFlags& flags) {
  auto resources = parse_resources_flag(flags.contains("resources") ? flags["resources"] : "{}");
  if (!resources) return;
  for (const Accelerator& accelerator : kAccelerators) {
    if (resources->contains(accelerator.ray_name)) return;
  }
  for (const Accelerator& accelerator : kAccelerators) {
    if (const auto limit = limits.find(accelerator.kubernetes_name); limit != limits.end()) {
      (*resources)[accelerator.ray_name] = limit->second.to_double();
      flags["resources"] = resources_flag(*resources);
      return;
    }
  }
}

void add_container_resources(JsonView resources, StartFlags& flags) {
  const Amounts limits = non_zero_amounts(resources["limits"]);
  const Amounts requests = non_zero_amounts(resources["requests"]);
  if (limits.contains("cpu")) flags.emplace("num-cpus", whole(limits.at("cpu")));
  if (requests.contains("cpu")) flags.emplace("num-cpus", whole(requests.at("cpu")));
  if (limits.contains("memory")) flags.emplace("memory", whole(limits.at("memory")));
  for (const auto& [name, amount] : limits) {
    if (model::is_gpu_resource(name)) flags.emplace("num-gpus", whole(amount));
  }
  add_accelerator(limits, flags);
}

/// Whether the manifest says anything about GPUs for this container, under whichever name.
bool mentions_gpus(const model::GroupSpec& group) {
  const JsonView resources = group.ray_container()["resources"];
  const auto is_gpu = [](const auto& amount) {
    return contains(amount.first, "gpu") || amount.first.starts_with("nvidia.com/");
  };
  // GPU-sharing schedulers such as KAI take the request from an annotation.
  return std::ranges::any_of(JsonView(group.pod_template)["metadata"]["annotations"].text_map(), is_gpu) ||
         std::ranges::any_of(non_zero_amounts(resources["limits"]), is_gpu) ||
         std::ranges::any_of(non_zero_amounts(resources["requests"]), is_gpu) ||
         !resources["claims"].items().empty() || group.sets_env("NVIDIA_VISIBLE_DEVICES") ||
         group.sets_env("CUDA_VISIBLE_DEVICES");
}

/// These take true or false as a value; any other flag is a switch.
bool takes_boolean_value(std::string_view flag) {
  return flag == "log-color" || flag == "include-dashboard" || flag == "include-log-monitor";
}

/// Whether `script` might `exit` or `exec`, and so end the shell before it starts Ray.
bool may_end_its_shell(std::string script) {
  std::ranges::replace_if(script, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  return std::ranges::any_of(split(script, ' '),
                             [](const std::string& word) { return word == "exit" || word == "exec"; });
}

/// `sh -c SCRIPT` or `bash -c -- SCRIPT`, with no other option or argument.
bool is_plain_shell_call(const Strings& words) {
  const std::string program = words[0].substr(words[0].rfind('/') + 1);
  return (program == "sh" || program == "bash") &&
         (words.size() == 3 || (words.size() == 4 && words[2] == "--")) && words[1] == "-c";
}

}  // namespace

std::optional<JsonObject> parse_resources_flag(std::string_view word) {
  word = trim(word);
  Json resources =
      parsed_or_null(parse_json, word.starts_with('\'') ? word.substr(1, word.size() - 2) : word);
  // A double-quoted shell word has the same escapes as a JSON string, so parse it twice.
  if (resources.is_string()) resources = parsed_or_null(parse_json, resources.get_string());
  return resources.is_object() ? std::optional(resources.get_object()) : std::nullopt;
}

bool is_bare_json(std::string_view value) {
  return trim(value).starts_with('{') && !JsonView(parsed_or_null(parse_json, value)).members().empty();
}

HeadAddress HeadAddress::at(std::string host, const model::ClusterSpec& spec) {
  const std::string port = lookup(spec.head.ray_start_params, "port");
  return {.host = std::move(host), .port = port.empty() ? std::to_string(kGcsPort) : port};
}

StartFlags start_flags(const model::ClusterSpec& spec, const model::GroupSpec& group,
                       const HeadAddress& head) {
  StartFlags flags = group.ray_start_params;
  for (auto& [name, value] : flags) {
    if (is_bare_json(value)) value = shell_quote(value);
  }
  add_group_resources(group.resources, flags);
  add_container_resources(group.ray_container()["resources"], flags);

  Strings labels;
  for (const auto& [key, value] : group.labels) labels.push_back(fmt::format("{}={}", key, value));
  if (!labels.empty()) flags["labels"] = join(labels, ",");

  // A CUDA image sees all GPUs of its node, even those of other Pods, and Ray would schedule work on them.
  if (!mentions_gpus(group)) flags.emplace("num-gpus", "0");
  if (group.is_head) {
    flags.emplace("dashboard-host", "0.0.0.0");
    if (spec.autoscaling) flags["no-monitor"] = "true";
  } else {
    flags.emplace("address", head.text());
  }
  flags.emplace("metrics-export-port", std::to_string(kMetricsPort));
  flags.emplace("dashboard-agent-listen-port", std::to_string(kAgentPort));
  flags["block"] = "true";
  return flags;
}

std::string start_command(bool is_head, const StartFlags& flags, std::string_view ray_program) {
  std::string command = fmt::format("{} start{}", ray_program, is_head ? " --head" : "");
  for (const auto& [name, value] : flags) {
    const std::string lower = to_lower(value);
    if (takes_boolean_value(name) || (lower != "true" && lower != "false")) {
      command += fmt::format(" --{}={}", name, value);
    } else if (lower == "true") {
      command += " --" + name;
    }
  }
  return command;
}

Strings command_words(JsonView container) {
  Strings words = container["command"].texts();
  std::ranges::move(container["args"].texts(), std::back_inserter(words));
  return words;
}

std::string setup_script(const Strings& words) {
  // Such a first word is not a program's name: manifests written for KubeRay put shell scripts there.
  if (words.empty() || words[0].empty() || words[0].find_first_of(" \t\n;&|<>$") != std::string::npos)
    return std::string(trim(join(words, " ")));
  // Run it in the same shell, so that Ray inherits the variables and working directory that it sets.
  if (is_plain_shell_call(words) && !may_end_its_shell(words.back()))
    return "eval " + shell_quote(words.back()) + "; set +eu";
  Strings quoted;
  for (const std::string& word : words)
    quoted.push_back(is_one_of(word, {"&&", "||", ";", "|", "&", ">", ">>", "<", "2>&1"}) ? word
                                                                                          : shell_word(word));
  return join(quoted, " ");
}

}  // namespace helio::layout
