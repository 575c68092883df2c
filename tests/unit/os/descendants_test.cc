#include "os/guard/descendants.h"

#include "support/check.h"

namespace helio::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr pid_t kInit = 1;
constexpr os::ProcessEntry kGuard{.pid = 10, .parent = 5, .session = 10};
constexpr os::ProcessEntry kStranger{.pid = 99, .parent = kInit, .session = 99};

TEST(Descendants, AreFoundInAnyOrderAndAcrossSessions) {
  EXPECT_THAT(
      os::Descendants(kGuard.pid).update({{13, 12, 13}, kStranger, {12, 11, 10}, {11, 10, 10}, kGuard}),
      ElementsAre(11, 12, 13));
}

TEST(Descendants, IncludeAnOrphanThatWasSeenOrThatSharesASession) {
  os::Descendants descendants(kGuard.pid);
  descendants.update({kGuard, {11, 10, 10}, {12, 11, 12}, {13, 12, 12}});
  EXPECT_THAT(descendants.update({kGuard, {13, kInit, 12}, {14, kInit, 12}, {15, kInit, 10}, kStranger}),
              ElementsAre(13, 14, 15));
}

TEST(Descendants, ExcludeALaterProcessWithTheSamePid) {
  os::Descendants descendants(kGuard.pid);
  descendants.update({kGuard, {.pid = 11, .parent = 10, .session = 11, .started_at = 100}});
  EXPECT_THAT(descendants.update({kGuard, {.pid = 11, .parent = kInit, .session = 11, .started_at = 200}}),
              IsEmpty());
}

TEST(Descendants, ExcludeTheShellWhoseSessionTheAncestorIsIn) {
  EXPECT_THAT(os::Descendants(10).update({{5, kInit, 5}, {10, 5, 5}, {11, 10, 5}, {12, 5, 5}}),
              ElementsAre(11));
}

}  // namespace
}  // namespace helio::testing
