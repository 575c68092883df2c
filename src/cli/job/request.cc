#include "cli/job/request.h"

#include <algorithm>

#include "base/document.h"
#include "base/formats/yaml_writer.h"
#include "base/kubernetes/quantity.h"
#include "cli/terminal.h"
#include "os/files.h"

namespace helio::cli {
namespace {

Json runtime_env_in(const std::string& file) {
  try {
    Json value = parse_document(os::read_file(file), YamlDialect::kPyYaml);
    if (!value.is_object() && !value.is_null())
      throw Error("{} must hold a mapping, such as pip: [requests]", file);
    return value;
  } catch (const SyntaxError& error) {
    throw error.in_file(file);
  }
}

void set_amount(Json& request, const char* key, const std::string& text, const char* flag) {
  const std::optional<Quantity> amount = Quantity::parse(text.empty() ? "0" : text);
  if (!amount || amount->is_negative()) throw UsageError("{}: {:?} is not an amount from 0", flag, text);
  if (amount->is_zero()) return;
  value_at(request, {key}) =
      std::string_view(key).ends_with("memory") ? Json(amount->rounded_up()) : Json(amount->to_double());
}

}  // namespace

Json json_object_in(const std::string& text, std::string_view flag) {
  try {
    Json value = parse_json(text);
    if (!value.is_object()) throw Error("it must be an object");
    return value;
  } catch (const Error& error) {
    throw UsageError("{} is not a JSON object: {}", flag, error.what());
  }
}

void JobRequestFlags::declare(Flags& flags) {
  flags.trailing(command_);
  flags.heading("");
  flags.arguments("STRAY", stray_words_, "");
  flags.heading(kHeading);
  flags.option("--working-dir", working_dir_, "PATH", "The code to upload: a folder, a zip file or a URI");
  flags.option("--runtime-env", runtime_env_file_, "FILE",
               "A YAML file with Ray's runtime environment, such as pip packages");
  flags.option("--runtime-env-json", runtime_env_json_, "JSON",
               "The runtime environment as JSON, in place of --runtime-env");
  flags.option("--submission-id", id_, "ID", "The job's id in Ray; random by default");
  flags.option("--entrypoint-num-cpus", cpus_, "N",
               "CPUs to reserve for the command itself, apart from its tasks");
  flags.option("--entrypoint-num-gpus", gpus_, "N", "GPUs to reserve for the command itself");
  flags.option("--entrypoint-memory", memory_, "BYTES", "Memory to reserve for the command itself");
  flags.option("--entrypoint-resources", resources_, "JSON",
               "Custom resources to reserve for the command itself");
  flags.option("--metadata-json", metadata_, "JSON", "Keys and text values for Ray to store with the job");
}

Json request_in(const model::JobSpec& spec, const std::string& id) {
  Json request = model::submission(spec, id);
  value_at(request, {"entrypoint"}) = spec.entrypoint;
  return request;
}

void write_request(JsonView request, Json& spec) {
  for (const auto& [key, field] : {std::pair("entrypoint", "entrypoint"), std::pair("metadata", "metadata"),
                                   std::pair("entrypoint_num_cpus", "entrypointNumCpus"),
                                   std::pair("entrypoint_num_gpus", "entrypointNumGpus")}) {
    if (request[key].exists()) value_at(spec, {field}) = request[key].json();
  }
  if (const std::string id = request["submission_id"].text(); !id.empty()) value_at(spec, {"jobId"}) = id;
  if (request["entrypoint_resources"].exists())
    value_at(spec, {"entrypointResources"}) = to_json_text(request["entrypoint_resources"].json());
  if (request["runtime_env"].exists())
    value_at(spec, {"runtimeEnvYAML"}) = to_yaml_text(std::vector<Json>(1, request["runtime_env"].json()));
}

void JobRequestFlags::make_working_dir_absolute() {
  if (!working_dir_.empty() && !contains(working_dir_, "://") && !working_dir_.starts_with('~'))
    working_dir_ = std::filesystem::absolute(working_dir_);
}

std::string command_line_of(const Strings& words) {
  if (words.size() == 1) return words.front();
  const auto is_operator = [](const std::string& word) {
    return !word.empty() && word.find_first_not_of("&|;<>") == std::string::npos;
  };
  if (contains(words.front(), " ") || std::ranges::any_of(words, is_operator))
    print_line(
        "Warning: each word after -- reaches the command as it is; for a shell to read them, quote them all "
        "as one");
  Strings quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_word);
  return join(quoted, " ");
}

void JobRequestFlags::apply_runtime_env(Json& request) const {
  if (!runtime_env_file_.empty() && !runtime_env_json_.empty())
    throw UsageError("give --runtime-env or --runtime-env-json, not both");
  Json& runtime_env = value_at(request, {"runtime_env"});
  if (!runtime_env_file_.empty()) runtime_env = runtime_env_in(runtime_env_file_);
  if (!runtime_env_json_.empty()) runtime_env = json_object_in(runtime_env_json_, "--runtime-env-json");
  if (!working_dir_.empty()) value_at(runtime_env, {"working_dir"}) = working_dir_;
}

void JobRequestFlags::apply_resources(Json& request) const {
  set_amount(request, "entrypoint_num_cpus", cpus_, "--entrypoint-num-cpus");
  set_amount(request, "entrypoint_num_gpus", gpus_, "--entrypoint-num-gpus");
  set_amount(request, "entrypoint_memory", memory_, "--entrypoint-memory");
  if (resources_.empty()) return;
  const Json& resources = value_at(request, {"entrypoint_resources"}) =
      json_object_in(resources_, "--entrypoint-resources");
  for (const auto& resource : resources.get_object()) {
    if (JsonView(resource.value()).number().value_or(-1) < 0)
      throw UsageError("--entrypoint-resources: {:?} must be a number from 0",
                       std::string_view(resource.key()));
  }
}

Json JobRequestFlags::applied_to(Json request) const {
  if (!command_.empty()) value_at(request, {"entrypoint"}) = command_line_of(command_);
  if (trim(JsonView(request)["entrypoint"].text()).empty() || (command_.empty() && !stray_words_.empty()))
    throw UsageError("put the command to run after --, as in: -- {}",
                     stray_words_.empty() ? "python main.py" : join(stray_words_, " "));
  for (const std::string& word : stray_words_)
    print_line(fmt::format("Warning: {:?} is ignored; the command to run is what follows --", word));
  if (!id_.empty()) value_at(request, {"submission_id"}) = id_;
  apply_runtime_env(request);
  apply_resources(request);
  if (metadata_.empty()) return request;
  const Json& metadata = value_at(request, {"metadata"}) = json_object_in(metadata_, "--metadata-json");
  for (const auto& member : metadata.get_object()) {
    if (!member.value().is_string())
      throw UsageError("--metadata-json: {:?} must be text", std::string_view(member.key()));
  }
  return request;
}

}  // namespace helio::cli
