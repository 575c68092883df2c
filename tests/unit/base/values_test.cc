#include <rapidcheck.h>

#include "base/encoding.h"
#include "base/kubernetes/quantity.h"
#include "base/time.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Quantity quantity(std::string_view text) { return must(Quantity::parse(text)); }

TEST(Quantity, HasKubernetesCanonicalForms) {
  const StringMap cases = {{"0.5", "500m"},
                           {"1000m", "1"},
                           {"1.5Gi", "1536Mi"},
                           {"1024Mi", "1Gi"},
                           {"1000", "1k"},
                           {"12e6", "12e6"},
                           {"0.1Ki", "102400m"},
                           {"-2", "-2"},
                           {"0Gi", "0"},
                           {"+1E", "1E"},
                           {"1e-20", "1e-9"},
                           {"922178394040238407680001m", "9223372036854775807"},
                           {"922178394040238407680m", "922178394040238407680m"},
                           {"100Ei", "9223372036854775807"}};
  for (const auto& [written, canonical] : cases) EXPECT_EQ(quantity(written).text(), canonical) << written;
}

TEST(Quantity, RefusesWhatKubernetesRefuses) {
  for (const char* text : {"", "Gi", "4GB", "4gi", "4 Gi", "1.2.3", ".", "1e", "1,5", "1K"}) {
    EXPECT_FALSE(Quantity::parse(text).has_value()) << text;
  }
}

TEST(Quantity, RoundsUpAddsAndSaturates) {
  EXPECT_EQ(quantity("1100m").rounded_up(), 2);
  EXPECT_EQ(quantity("4Gi").rounded_up(), 4294967296);
  Quantity sum;
  sum += quantity("512Mi") * 3;
  sum += quantity("536870912");
  EXPECT_EQ(sum.text(), "2Gi");
  EXPECT_EQ((quantity("7Ei") * INT64_MAX).rounded_up(), INT64_MAX);
}

TEST(Quantity, ItsTextReadsBackToTheSameAmount) {
  EXPECT_TRUE(rc::check([](int32_t whole, uint16_t fraction) {
    const auto suffix = *rc::gen::element<std::string>("", "m", "u", "k", "G", "Ki", "Gi", "Pi", "e3", "e-2");
    const Quantity amount = quantity(fmt::format("{}.{}{}", whole, fraction, suffix));
    RC_ASSERT(quantity(amount.text()) == amount);
  }));
}

TEST(Times, AreReadWithAnyOffsetAndWrittenInUtc) {
  const Time time = must(parse_time("2024-02-29T23:30:00.5-01:00"));
  EXPECT_EQ(format_time(time), "2024-03-01T00:30:00Z");
  EXPECT_EQ(format_micro_time(time), "2024-03-01T00:30:00.500000Z");
  for (const char* text :
       {"", "2023-02-29T00:00:00Z", "2024-01-01T00:00:00", "2024-01-01 00:00:00Z", "infinite-future",
        " 2024-01-01T00:00:00Z", "2024-01-01T00:00:00Z ", "2024-01-01T00:00:00+01", "2024-1-1T0:0:0Z"}) {
    EXPECT_FALSE(parse_time(text).has_value()) << text;
  }
}

TEST(Encoding, Base64RoundTripsAndRefusesOtherText) {
  EXPECT_TRUE(
      rc::check([](const std::string& bytes) { RC_ASSERT(must(from_base64(to_base64(bytes))) == bytes); }));
  EXPECT_EQ(from_base64("aG\nk="), "hi");
  EXPECT_EQ(from_base64("a!k="), std::nullopt);
}

TEST(Encoding, EscapedTextStaysOneSegmentOfAUrl) {
  EXPECT_EQ(url_escape("a/b?c d.e"), "a%2Fb%3Fc%20d.e");
  EXPECT_EQ(url_escape(".."), "%2E%2E");
}

TEST(Text, IsAbbreviatedBetweenCharacters) {
  EXPECT_EQ(abbreviate("short", 5), "short");
  EXPECT_EQ(abbreviate("a\xC3\xA9\xC3\xA9\xC3\xA9", 5), "a...");
}

TEST(Text, SuggestsOnlyWordsThatAreClose) {
  EXPECT_EQ(closest_word("replica", {"minReplicas", "replicas"}), "replicas");
  EXPECT_EQ(closest_word("ENTRY_POINT", {"entrypoint"}), "entrypoint");
  EXPECT_EQ(closest_word("colour", {"replicas", "template"}), std::nullopt);
}

TEST(FieldPaths, QuoteKeysThatWouldBeMisread) {
  EXPECT_EQ((FieldPath() / "spec" / "groups" / 0 / "labels" / "ray.io/x").text(),
            R"(spec.groups[0].labels["ray.io/x"])");
}

}  // namespace
}  // namespace helio::testing
