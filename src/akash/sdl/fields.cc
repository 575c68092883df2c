#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "akash/sdl/amounts.h"
#include "akash/sdl/sdl.h"
#include "akash/sdl/shapes.h"
#include "base/time.h"

namespace helio::akash {
namespace {

using namespace shape;  // NOLINT(google-build-using-namespace): the table is written in this vocabulary

constexpr int64_t kUnbounded = INT64_MAX;

void refuse_value(Judges judges, const Place& place, Verdict& verdict, std::string_view wanted) {
  verdict.refuse(judges, place, "wrong-value",
                 fmt::format("{:?} is not {}", abbreviate(place.as_written(), 60), wanted));
}

/// Rejects anything but a number or a string. Returns whether the value is one.
bool expect_scalar(const Place& place, Verdict& verdict) {
  const bool is_scalar = place.value.json().is_string() || place.value.number();
  if (!is_scalar) refuse_type(place, verdict, "a number or text");
  return is_scalar;
}

std::string unit_of(const std::string& text) {
  return text.substr(std::min(text.find_first_not_of("0123456789."), text.size()));
}

std::string number_of(const std::string& text) { return text.substr(0, text.size() - unit_of(text).size()); }

/// Like `one_of`, but the Go parser treats an empty string as unset.
Shape choice(const Strings& allowed, Judges judges) {
  return [=](const Place& place, Verdict& verdict) {
    one_of(allowed, place.value.json() == "" ? judges & ~kGo : judges)(place, verdict);
  };
}

void check_timeout(const Place& place, Verdict& verdict) {
  constexpr int64_t kLongestForGo = 60'000;
  if (!place.value.json().is_string()) {
    whole(0, UINT32_MAX)(place, verdict);
    refuse_value(only_if(place.value.integer() > kLongestForGo, kGo), place, verdict,
                 "60000 milliseconds or less");
    return;
  }
  const std::string text = place.text();
  const std::map<std::string, double> units = {{"", 1}, {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 3.6e6}};
  const auto unit = units.find(unit_of(text));
  const std::optional<int64_t> count = parse_integer(number_of(text));
  const bool is_readable =
      unit != units.end() && count && static_cast<double>(*count) * unit->second <= UINT32_MAX;
  refuse_value(kGo | only_if(!is_readable, kTypeScript), place, verdict, "a plain number of milliseconds");
}

void check_next_cases(const Place& place, Verdict& verdict) {
  if (place.items().size() > 1 && std::ranges::count(place.value.texts(), "off") > 0)
    verdict.refuse(kParsers, place, "wrong-value", "off cannot be combined with other cases");
}

void check_buffers(const Place& place, Verdict& verdict) {
  if (place.has("buffers_number") != place.has("buffers_size"))
    verdict.refuse(kTypeScript, place, "missing-field", "buffers_number and buffers_size need each other");
}

Shape http_options() {
  constexpr int64_t kLargestBody = 100 * kMiB;
  const Shape any = whole(0, UINT32_MAX);
  const Shape some = whole(1, UINT32_MAX);
  const Shape proxy = object({{"buffer_size", any},
                              {"buffering_disable", boolean()},
                              {"buffers_number", some},
                              {"buffers_size", some},
                              {"busy_buffers_size", any},
                              {"connect_timeout", any}});
  const Shape next_case =
      one_of({"error", "timeout", "500", "502", "503", "504", "403", "404", "429", "off"}, kParsers);
  return object({{"max_body_size", whole(0, kLargestBody, kParsers)},
                 {"read_timeout", check_timeout},
                 {"send_timeout", check_timeout},
                 {"next_tries", whole(0, kUnbounded)},
                 {"next_timeout", whole(0, kUnbounded)},
                 {"next_cases", with(list_of(next_case), check_next_cases)},
                 {"proxy", with(proxy, check_buffers)}});
}

void check_mount(const Place& place, Verdict& verdict) {
  if (!place.text().starts_with('/')) refuse_value(kParsers, place, verdict, "an absolute path");
}

void check_protocol(const Place& place, Verdict& verdict) {
  const std::string lower = to_lower(place.as_written());
  one_of({"tcp", "udp", "TCP", "UDP"},
         kTypeScript | only_if(!lower.empty() && lower != "tcp" && lower != "udp", kGo))(place, verdict);
}

Shape service() {
  const Shape texts = list_of(text());
  const Shape port =
      object({{"port", whole(1, UINT16_MAX, kParsers), kParsers},
              {"as", whole(1, UINT16_MAX)},
              {"proto", check_protocol},
              {"accept", texts},
              {"to", list_of(object({{"global", boolean()}, {"service", text()}, {"ip", text(1)}}))},
              {"http_options", http_options()}});
  const Shape params = object(
      {{"storage",
        map_of(never_null(object({{"mount", with(text(), check_mount), kGo}, {"readOnly", boolean()}})))},
       {"permissions", object({{"read", list_of(one_of({"deployment", "logs", "events"}, kTypeScript))}})},
       {"tee", choice({"cpu", "cpu-gpu"}, kParsers)}});
  const Shape credentials = object({{"host", text(1), kParsers},
                                    {"username", text(1), kParsers},
                                    {"password", text(6), kParsers},
                                    {"email", text(5)}});
  return object({{"image", text(1), kParsers},
                 {"command", or_null(texts)},
                 {"args", or_null(texts)},
                 {"env", or_null(texts)},
                 {"expose", or_null(list_of(port))},
                 {"params", params},
                 {"credentials", credentials},
                 {"dependencies", list_of(object({{"service", text()}}))}});
}

void check_cpus(const Place& place, Verdict& verdict) {
  if (!expect_scalar(place, verdict)) return;
  const std::string text = place.as_written();
  const std::string unit = to_lower(unit_of(text));
  const bool is_zero = parse_real(number_of(text)) == 0 && (unit.empty() || unit_of(text) == "m");
  const bool suits_typescript =
      place.value.number() ? place.value.number() > 0
                           : is_decimal(number_of(text)) && !is_zero &&
                                 std::ranges::all_of(unit, [](char c) { return c >= 'a' && c <= 'z'; });
  refuse_value(only_if(!suits_typescript, kTypeScript) | only_if(!millicpus_for_go(text), kGo), place,
               verdict, "a number of CPUs, such as 2, 0.5 or 500m");
}

void check_cpu_attributes(const Place& place, Verdict& verdict) {
  if (!place.value.json().is_object()) {
    refuse_type(place, verdict, "a mapping", /*go_minds=*/false);
    return;
  }
  object({{"arch", one_of({"amd64", "arm64"}, kTypeScript)}}, kParsers)(place, verdict);
}

void check_size(const Place& place, Verdict& verdict) {
  if (bytes_for_go(place.as_written())) return;
  const std::optional<int64_t> otherwise = bytes_for_typescript(place.text());
  verdict.refuse(kGo, place, "wrong-value",
                 fmt::format("{:?} is not a size such as 10Gi or 10G", abbreviate(place.as_written(), 60)),
                 otherwise > 0 ? "the other parser takes it for " + size_text(otherwise.value_or(0)) : "");
}

void check_gpu_count(const Place& place, Verdict& verdict) {
  if (expect_scalar(place, verdict) && parse_integer(place.as_written()).value_or(-1) < 0)
    refuse_value(kGo, place, verdict, "a whole number from 0");
}

void check_gpu_memory(const Place& place, Verdict& verdict) {
  const std::string text = place.as_written();
  if (!bytes_for_go(text) || !(text.ends_with('i') || unit_of(text).empty()))
    refuse_value(kGo, place, verdict, "a size such as 80Gi");
}

void check_interconnect(const Place& place, Verdict& verdict) {
  verdict.refuse(kGo, place, "unknown-field", "is not known to every parser yet");
  if (place.value.json() != JsonArray()) object({{"group", text(1), kTypeScript}})(place, verdict);
}

void check_vendor(const Place& place, Verdict& verdict) {
  if (place.value.json() == JsonObject())
    verdict.refuse(kTypeScript, place, "missing-field", "needs the key nvidia");
  std::set<std::string> keys;
  for (const Place& one : place["nvidia"].items()) {
    const std::string model = one["model"].as_written();
    if (!is_attribute_key("vendor/" + model))
      refuse_value(kGo | kChain, one["model"], verdict, "a model's name, such as a100");
    if (one.exists() &&
        !keys.insert(join({model, one["ram"].as_written(), one["interface"].text()}, "/")).second)
      verdict.refuse(kGo | kChain, one, "wrong-value", "is listed twice");
  }
}

void check_gpus(const Place& place, Verdict& verdict) {
  const Place units = place["units"];
  const bool has_some = parse_real(units.as_written()).value_or(1) > 0 && units.exists();
  // The TypeScript parser treats even a quoted "0" as having GPUs.
  const bool has_any = units.exists() && units.value.number() != 0;
  if (has_any && !place["attributes"]["vendor"].exists())
    verdict.refuse(kTypeScript | only_if(has_some, kGo), place["attributes"]["vendor"], "missing-field",
                   "is required with GPUs", "add \"vendor: {nvidia: }\" for any model");
  if (!has_some && place.has("attributes"))
    verdict.refuse(kTypeScript | only_if(place["attributes"].exists(), kGo | kChain), place["attributes"],
                   "wrong-value", "must be left out without GPUs");
}

Shape gpu() {
  const Shape model = object({{"model", text()},
                              {"ram", with(text(), check_gpu_memory)},
                              {"interface", one_of({"pcie", "sxm"}, kParsers)}});
  const Shape vendor = with(object({{"nvidia", or_null(list_of(model))}}), check_vendor);
  return with(
      object({{"units", check_gpu_count},
              {"attributes", object({{"vendor", vendor}, {"interconnect", check_interconnect}}, kParsers)}},
             kParsers),
      check_gpus);
}

void check_persistence(const Place& place, Verdict& verdict) {
  if (!place.value.boolean() && !place.value.json().is_string()) {
    refuse_type(place, verdict, "true or false");
    return;
  }
  const bool suits_go = is_one_of(place.as_written(), {"true", "false", "yes", "no", "on", "off"});
  refuse_value(only_if(!suits_go, kGo), place, verdict, "true or false");
}

void check_class(const Place& place, Verdict& verdict) {
  const std::string name = place["class"].text();
  const std::string persistent = place.has("persistent") ? place["persistent"].as_written() : "false";
  const bool is_disk = name == "default" || name == "beta1" || name == "beta2" || name == "beta3";
  if (place.has("class") && name.empty() && persistent != "true")
    verdict.refuse(kGo, place["class"], "missing-field", "is empty");
  if (name == "ram" && persistent != "false")
    verdict.refuse(kGo | only_if(persistent == "true", kTypeScript), place["persistent"], "wrong-value",
                   "must be false for class ram");
  if (is_disk && persistent != "true")
    verdict.refuse(kTypeScript | only_if(persistent == "false" || persistent.empty(), kGo),
                   place["persistent"], "wrong-value", "must be true for class " + name,
                   "or leave out the attributes");
}

void check_storage(const Place& place, Verdict& verdict) {
  const Shape attributes =
      object({{"class", choice({"default", "beta1", "beta2", "beta3", "ram"}, kGo), kTypeScript},
              {"persistent", check_persistence, kTypeScript}},
             kParsers);
  const Shape volume = object({{"name", text()},
                               {"size", with(text(), check_size), kParsers},
                               {"attributes", with(attributes, check_class)}});
  (place.value.json().is_array() ? list_of(never_null(volume)) : volume)(place, verdict);
}

void check_volume_names(const Place& resources, Verdict& verdict) {
  std::set<std::string> names;
  for (const Volume& volume : volumes_in(resources)) {
    if (!names.insert(volume.name).second)
      verdict.refuse(kGo, volume.place["name"], "name",
                     fmt::format("another volume is called {:?}", volume.name));
  }
}

Shape compute_profile() {
  const Shape cpu = object({{"units", check_cpus, kParsers}, {"attributes", check_cpu_attributes}});
  const Shape resources =
      object({{"cpu", cpu, kParsers},
              {"memory", object({{"size", with(text(), check_size), kParsers}}), kParsers},
              {"storage", check_storage, kParsers},
              {"gpu", gpu()}});
  return object({{"resources", with(resources, check_volume_names), kParsers}});
}

void check_amount(const Place& place, Verdict& verdict) {
  if (!expect_scalar(place, verdict)) return;
  const double amount =
      place.value.number().value_or(is_decimal(place.text()) ? parse_real(place.text()).value_or(0) : -1);
  refuse_value(only_if(amount < 0, kTypeScript) | only_if(amount <= 0, kGo), place, verdict,
               "a price above 0");
}

void check_placement_attribute(const Place& place, Verdict& verdict) {
  if (place.value.json().is_structured()) verdict.refuse(kGo, place, "wrong-type", "must be text");
}

Shape placement() {
  const Shape price = object(
      {{"denom", one_of({"uact", "uakt"}, kTypeScript), kParsers}, {"amount", check_amount, kParsers}});
  return object({{"attributes", map_of(check_placement_attribute)},
                 {"signedBy", object({{"allOf", list_of(text())}, {"anyOf", list_of(text())}})},
                 {"pricing", map_of(price), kParsers}});
}

void check_endpoint_name(const Place& place, Verdict& verdict) {
  const std::string& name = place.key();
  if (name.size() < 2 || name[0] < 'a' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
    verdict.refuse(kParsers, place, "name",
                   "must be two or more lower-case letters, digits, - or _, starting with a letter");
}

void check_window(const Place& place, Verdict& verdict) {
  const std::string text = place.text();
  const std::string unit = unit_of(text);
  const bool is_simple =
      parse_integer(number_of(text)) && !text.starts_with('0') && (unit == "s" || unit == "m" || unit == "h");
  const bool suits_go = !unit.empty() && parse_duration(text) > Duration();
  refuse_value(only_if(!is_simple, kTypeScript | only_if(!suits_go, kGo)), place, verdict,
               "a whole number of s, m or h");
}

void check_version(const Place& place, Verdict& verdict) {
  if (place.text() == "2.0" || place.text() == "2.1") return;
  const std::string text = place.as_written();
  const bool suits_go = unit_of(text).empty() && parse_real(text.substr(0, 3)) >= 2;
  verdict.refuse(kTypeScript | only_if(!suits_go, kGo), place, "wrong-value",
                 R"(must be "2.0" or "2.1", in quotes)");
}

}  // namespace

void check_shape(const Place& sdl, Verdict& verdict) {
  const Shape deployment =
      object({{"profile", text(), kParsers}, {"count", whole(1, kUnbounded), kTypeScript}});
  object({{"version", check_version, kParsers},
          {"services", map_of(service()), kParsers},
          {"profiles",
           object({{"compute", map_of(compute_profile()), kParsers},
                   {"placement", map_of(placement()), kParsers}}),
           kParsers},
          {"deployment", map_of(map_of(never_null(deployment))), kParsers},
          {"endpoints",
           map_of(with(object({{"kind", one_of({"ip"}, kParsers), kParsers}}), check_endpoint_name))},
          {"reclamation", never_null(object({{"min_window", check_window, kParsers}}))},
          {"include", list_of(text())}},
         kParsers)(sdl, verdict);
}

}  // namespace helio::akash
