#include "net/target.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/check.h"

namespace helio::testing {
namespace {

using net::Target;

TEST(Target, UndoesEscapesOnce) {
  const Target target = Target::parse("/a%20b/%2541/c+d/?x=1+2&y=%3D%26&z");
  EXPECT_THAT(target.segments, ElementsAre("a b", "%41", "c+d", ""));
  EXPECT_EQ(target.parameter("x"), "1 2");
  EXPECT_EQ(target.parameter("y"), "=&");
  EXPECT_EQ(target.text(), "/a%20b/%2541/c%2Bd/?x=1%202&y=%3D%26&z=");
}

TEST(Target, TakesWhatBrowsersLeaveUnescaped) {
  const Target target = Target::parse("//a|b?x={\"y\":[1]}&&z=a=b?");
  EXPECT_THAT(target.segments, ElementsAre("", "a|b"));
  EXPECT_THAT(target.query, ElementsAre(std::pair("x", "{\"y\":[1]}"), std::pair("z", "a=b?")));
  EXPECT_THAT(Target::parse("/").segments, ElementsAre(""));
}

TEST(Target, RefusesWhatAnotherServerMightReadDifferently) {
  for (const char* text : {"", "a", "http://a/b", "/..", "/a/./b", "/%2e%2E", "/a%2fb", "/a\\b", "/%00", "/%",
                           "/%4", "/%-1", "/?%g0"})
    EXPECT_THROW(Target::parse(text), Error) << text;
}

RC_GTEST_PROP(Target, WhatIsPassedOnReadsTheSame, ()) {
  const auto pieces = *rc::gen::container<Strings>(
      rc::gen::element<std::string>("/", ".", "%", "2e", "2f", "25", "?", "&", "=", "+", "#", ";", "a"));
  Target first;
  try {
    first = Target::parse("/" + join(pieces, ""));
  } catch (const Error&) {
    return;
  }
  const Target second = Target::parse(first.text());
  RC_ASSERT(second.segments == first.segments);
  RC_ASSERT(second.query == first.query);
}

}  // namespace
}  // namespace helio::testing
