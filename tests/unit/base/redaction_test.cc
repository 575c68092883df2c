#include "base/redaction.h"

#include <gtest/gtest.h>

namespace helio::testing {
namespace {

TEST(Redaction, HidesTheCredentialsOfEachUrlAndNothingElse) {
  EXPECT_EQ(without_url_credentials("no https://me:p@ss@a.example/x.zip, nor 'redis://:pw@b:1'"),
            "no https://***@a.example/x.zip, nor 'redis://***@b:1'");
  for (const char* text : {"", "://", "git+https://a.example/repo@main", "http://a by me@b.example"})
    EXPECT_EQ(without_url_credentials(text), text);
}

}  // namespace
}  // namespace helio::testing
