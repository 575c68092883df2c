#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/problem.h"
#include "server/failure.h"

/// Checks of a request's fields. Each throws a Failure that names the field.
namespace helio::server {

[[noreturn]] void refuse(const FieldPath& field, std::string_view cause);
void require(bool is_given, const FieldPath& field);
void require(const std::string& text, const FieldPath& field);
/// Returns the quantity as Kubernetes would write it.
std::string checked_quantity(const std::string& text, const FieldPath& field);
/// Returns the decimal number that the caller wrote, such as 0.1, rather than its nearest float.
double checked_amount(float amount, const FieldPath& field);

/// Allows "", Always or IfNotPresent. `path` is the path of the message that contains the field.
std::string checked_pull_policy(const std::string& policy, const FieldPath& path);

/// A container's `resources`, with requests equal to limits.
Json fixed_resources(const std::string& cpu, const std::string& memory, const FieldPath& path);

void check_namespace(const std::string& ns);
/// Checks that `inner`, the namespace in the message at `path`, matches the request's namespace `ns`.
void check_same_namespace(const std::string& ns, const std::string& inner, const FieldPath& path);
void check_name(const std::string& name, const FieldPath& field);
void check_label_value(const std::string& value, const FieldPath& field);

}  // namespace helio::server
