#pragma once

#include <functional>
#include <ostream>
#include <stdexcept>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "support/objects.h"

namespace boost::json {

// GoogleTest would print JSON as a container or as bytes.
inline void PrintTo(const value& json, std::ostream* out) { *out << helio::to_json_text(json); }

}  // namespace boost::json

namespace helio::testing {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

/// The message of the Error that `action` throws.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

/// The value of an optional that must have one.
template <class T>
T must(std::optional<T> optional) {
  if (!optional) throw std::logic_error("expected a value, and there is none");
  return std::move(*optional);
}

}  // namespace helio::testing
