#include <algorithm>

#include <fmt/format.h>

#include "akash/export/parts.h"
#include "layout/environment.h"
#include "layout/references.h"
#include "model/kinds.h"

namespace helio::akash {
namespace {

bool mentions(std::string_view text, const std::string& variable) {
  for (const std::string& form : {"$" + variable, "${" + variable, "$(" + variable}) {
    for (size_t at = text.find(form); at != std::string_view::npos; at = text.find(form, at + 1)) {
      const char next = at + form.size() < text.size() ? text[at + form.size()] : ' ';
      if (std::isalnum(static_cast<unsigned char>(next)) == 0 && next != '_') return true;
    }
  }
  return false;
}

class Composer {
 public:
  Composer(const Source& source, const layout::HeadAddress& head, Problems& problems)
      : source_(source), group_(source.group), head_(head), problems_(problems) {}

  Program build(const Hardware& hardware, const ObjectMeta& identity) && {
    for (const Place& entry : source_.container()["envFrom"].items()) add_variables_of(entry);
    for (const Place& entry : source_.container()["env"].items()) add_variable(entry);
    Program program = start_of(source_, hardware, head_, identity, problems_);
    add_operators_variables(program.script, identity);
    for (const auto& [name, value] : variables_)
      program.environment.push_back(fmt::format("{}={}", name, value));
    const std::string all = program.script + "\n" + join(program.environment, "\n");
    for (const Place& entry : unknown_) {
      if (mentions(all, entry["name"].text())) {
        problems_.error(entry.path, "is used, but Akash cannot tell a container about its Pod",
                        "work it out in the command");
      } else {
        problems_.warn(kNotCarried, entry.path,
                       "is left out, as Akash cannot tell a container about its Pod");
      }
    }
    if (contains(all, ".svc.") || contains(all, ".svc:"))
      problems_.warn(kNotCarried, source_.container().path,
                     "seems to name a Kubernetes Service, which will not be there");
    return program;
  }

 private:
  void set(const std::string& name, std::string value) {
    // Drop the auth and address variables: the export sets its own for Akash.
    if (name.starts_with("RAY_AUTH_") || name == "RAY_ENABLE_K8S_TOKEN_AUTH" || name == "RAY_ADDRESS") return;
    variables_.emplace_back(name, std::move(value));
  }

  void report_source(const Place& entry, JsonView reference, bool is_secret, bool is_found) {
    if (is_found && is_secret && source_.warns_of_secrets)
      problems_.warn(kNotCarried, entry.path, "goes into the SDL as plain text, which the provider can read");
    if (!is_found && !reference["optional"].is_true())
      problems_.error(
          entry.path, "needs a value that is not in this file",
          fmt::format("add the {} {} to it", is_secret ? "Secret" : "ConfigMap", reference["name"].text()));
  }

  void add_variables_of(const Place& entry) {
    const bool is_secret = entry["secretRef"].exists();
    const JsonView reference = entry.value[is_secret ? "secretRef" : "configMapRef"];
    const std::optional<StringMap> data =
        layout::data_of(source_.objects, is_secret ? "Secret" : "ConfigMap", reference["name"].text());
    report_source(entry, reference, is_secret, data.has_value());
    for (const auto& [key, value] : data.value_or(StringMap()))
      set(entry["prefix"].text() + key, as_literal(value));
  }

  void add_variable(const Place& entry) {
    const std::string name = entry["name"].text();
    const JsonView from = entry.value["valueFrom"];
    if (!from.exists() || name.starts_with("RAY_AUTH_")) {
      set(name, entry["value"].text());
      return;
    }
    const std::optional<std::string> value = layout::stored_value(from, source_.group, source_.objects);
    const bool is_secret = from["secretKeyRef"].exists();
    if (value) set(name, as_literal(*value));
    if (is_secret || from["configMapKeyRef"].exists()) {
      report_source(entry, from[is_secret ? "secretKeyRef" : "configMapKeyRef"], is_secret,
                    value.has_value());
    } else if (!value) {
      unknown_.push_back(entry);
    }
  }

  /// Adds the operator's variables only if they are used, because some would make Ray assume Kubernetes.
  void add_operators_variables(std::string used, const ObjectMeta& identity) {
    for (const auto& [name, value] : variables_) used += "\n" + value;
    const std::map<layout::NodeFact, std::string> facts = {
        {layout::NodeFact::kClusterName, identity.ref.name}, {layout::NodeFact::kGroupName, group_.name}};
    for (const layout::Variable& variable : layout::node_variables(
             source_.spec, group_, group_.ray_container(), head_, "", model::kRayCluster)) {
      const auto* fact = std::get_if<layout::NodeFact>(&variable.value);
      const bool is_set =
          std::ranges::any_of(variables_, [&](const auto& one) { return one.first == variable.name; });
      if (is_set || !mentions(used, variable.name)) continue;
      if (fact != nullptr && !facts.contains(*fact)) {
        problems_.error(source_.container().path,
                        fmt::format("uses {}, which only Kubernetes can give", variable.name));
      } else {
        variables_.emplace_back(variable.name,
                                fact != nullptr ? facts.at(*fact) : std::get<std::string>(variable.value));
      }
    }
  }

  const Source& source_;
  const model::GroupSpec& group_;
  const layout::HeadAddress& head_;
  Problems& problems_;
  std::vector<std::pair<std::string, std::string>> variables_;
  std::vector<Place> unknown_;  ///< Downward API variables that Akash cannot provide.
};

}  // namespace

Program program_of(const Source& source, const Hardware& hardware, const layout::HeadAddress& head,
                   const ObjectMeta& identity, Problems& problems) {
  return Composer(source, head, problems).build(hardware, identity);
}

}  // namespace helio::akash
