#include "base/document.h"

#include <rapidcheck.h>

#include "base/formats/yaml_writer.h"
#include "base/unicode.h"
#include "support/check.h"

namespace helio::testing {
namespace {

std::string place_of(const Document& document, const FieldPath& path) {
  const Position position = document.source.find(path).position;
  return fmt::format("{}:{}", position.line, position.column);
}

TEST(Yaml, ResolvesScalarsAsKubectlDoes) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"0777", "511"},
      {"0o17", "15"},
      {"0x1F", "31"},
      {"-0b11", "-3"},
      {"1_000", "1000"},
      {"08", "8"},
      {"+5", "5"},
      {"1e3", "1000"},
      {"2.50", "2.5"},
      {".5", "0.5"},
      {"yes", "true"},
      {"Off", "false"},
      {"~", "null"},
      {"", "null"},
      {"'0777'", R"("0777")"},
      {"!!str 5", R"("5")"},
      {"!!int '5'", "5"},
      {"2.54.0", R"("2.54.0")"},
      {"1:30", R"("1:30")"},
      {"2024-01-01", R"("2024-01-01")"},
      {"500m", R"("500m")"},
      {"-inf", R"("-inf")"},
      {"!!binary aGk=", R"("hi")"},
      {"-9223372036854775808", "-9223372036854775808"}};
  for (const auto& [written, meant] : cases)
    EXPECT_EQ(to_json_text(yaml("v: " + written).at("v")), meant) << written;
}

TEST(Yaml, MergesAnchorsWithEarlierOnesAndOwnKeysWinning) {
  EXPECT_EQ(yaml("a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {<<: [*a, *b], p: 3}").at("c"),
            yaml("{p: 3, q: 1, r: 2}"));
}

TEST(Yaml, WarnsWhereAValueIsSilentlyLost) {
  const auto documents = parse_documents("a: &a {k: 1}\nb: {k: 2, <<: *a}\nc: 1\nc: 2");
  EXPECT_EQ(documents.at(0).value, yaml("{a: {k: 1}, b: {k: 1}, c: 2}"));
  EXPECT_THAT(texts_of(documents.at(0).warnings),
              ElementsAre(HasSubstr("b.k: is overridden"), HasSubstr("c: is given twice")));
}

TEST(Yaml, ReadsByteOrderMarksCrlfAndEmptyDocuments) {
  const auto documents =
      parse_documents("\xEF\xBB\xBF---\r\n# nothing\r\n---\r\na: |\r\n  x\r\n  z\r\n---\r\nb: 1\r\n...\r\n");
  ASSERT_EQ(documents.size(), 2);
  EXPECT_EQ(documents[0].value.at("a"), "x\nz\n");
  EXPECT_EQ(place_of(documents[1], FieldPath() / "b"), "8:1");
  EXPECT_EQ(yaml(std::string("\xFF\xFE"
                             "a\0:\0 \0"
                             "1\0",
                             10)),
            yaml("a: 1"));
}

TEST(Yaml, LocatesFieldsOrTheNearestThatIsWritten) {
  const Document document = parse_documents("base: &base\n  deep: 1\nlist:\n  - a: 1\n  - <<: *base\n").at(0);
  EXPECT_EQ(place_of(document, FieldPath() / "list" / 0 / "a"), "4:5");
  EXPECT_EQ(place_of(document, FieldPath() / "list" / 1 / "deep"), "2:3");
  EXPECT_EQ(place_of(document, FieldPath() / "list" / 1 / "absent" / "too"), "5:5");
}

TEST(Yaml, NamesThePlaceTheCauseAndTheFixOfAFault) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a:\n\tb: 1", "line 2, column 1: a: found character that cannot start any token"},
      {"a:\n\tb: 1", "indent with spaces"},
      {"a: b: c", "quote any value"},
      {"a:\u00A0x\nb: 1", "no-break space on the line before"},
      {"a: 'b", "close the quotation"},
      {"a: *b", "no anchor of this name"},
      {"a: &a [*a]", "no anchor of this name"},
      {"a: {{ .Values.b }}", "render it first"},
      {"a: .inf", "not a number that Kubernetes can hold"},
      {"a: 1\nb: caf\xE9 x", "line 2"},
      {"a: 1\nb: caf\xE9 x", "save the file as UTF-8"},
      {"a: {<<: 1}", "<< takes a mapping"},
      {"{\"a\": 1\n \"b\": 2}", "line 2"},
      {"a: 1\n---\nb: 2", "only one document"},
      {std::string(5000, '['), "nested more than 100"}};
  for (const auto& one : cases)
    EXPECT_THAT(error_of([&] { yaml(one.first); }), HasSubstr(one.second)) << one.first;
}

TEST(Yaml, RefusesAliasesThatExpandWithoutBound) {
  std::string text = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(error_of([&] { yaml(text); }), HasSubstr("aliases expand to more than"));
}

TEST(JsonText, ReadsStreamsTabsAndSurrogatePairsWithPositions) {
  const auto documents =
      parse_documents("{\"a\": \"\\ud83d\\ude00\"}\n{\n\t\"b\": [1, {\"c\\\"\": null}]\n}");
  ASSERT_EQ(documents.size(), 2);
  EXPECT_EQ(documents[0].value.at("a"), "\xF0\x9F\x98\x80");
  EXPECT_EQ(place_of(documents[1], FieldPath() / "b" / 1 / "c\""), "3:12");
}

TEST(YamlWriter, AnyTextReadsBackAsItself) {
  const std::string alphabet = "01789.exo_-+:#&*!|>'\"%@`~<=[]{}, \n\tynN";
  EXPECT_TRUE(rc::check([&] {
    const auto text = *rc::gen::scale(0.08, rc::gen::container<std::string>(rc::gen::elementOf(alphabet)));
    const Json value = JsonObject{{text, JsonArray{text, 1, 0.5, true, nullptr}}};
    RC_ASSERT(parse_document(to_yaml_text({value})) == value);
    RC_ASSERT(parse_document(to_pretty_json_text(value)) == value);
  }));
}

TEST(Yaml, AnyBytesGiveValuesOrASyntaxError) {
  const std::string alphabet = "a1 \n\t-:&*<[]{}\"'\\,#!|\xFF";
  EXPECT_TRUE(rc::check([&] {
    const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(alphabet));
    try {
      for (const Document& document : parse_documents(text)) RC_ASSERT(!document.value.is_null());
    } catch (const SyntaxError& error) {
      RC_ASSERT(error.position().line <= text.size() + 1);
    }
  }));
}

TEST(Dialects, ReadEachFileAsItsOwnerDoes) {
  constexpr std::string_view kText = "{N: n, on: 1e-3, a: yes, b: 1.5e+3, c: 08}";
  EXPECT_EQ(parse_document(kText),
            parse_json(R"({"false": false, "true": 0.001, "a": true, "b": 1500, "c": 8})"));
  EXPECT_EQ(parse_yaml_field(kText),
            parse_json(R"({"N": false, "on": 0.001, "a": true, "b": 1500, "c": 8})"));
  EXPECT_EQ(parse_document(kText, YamlDialect::kPyYaml),
            parse_json(R"({"N": "n", "on": "1e-3", "a": true, "b": 1500, "c": "08"})"));
}

TEST(Text, IsTheSameHoweverItWasSaved) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"é\n"s, "\xEF\xBB\xBFé\n"s, "\xFF\xFE\xE9\0\n\0"s, "\xFE\xFF\0\xE9\0\n"s})
    EXPECT_EQ(to_utf8(bytes), "é\n");
  for (const char* empty : {"", "\xFF\xFE", "\xEF\xBB\xBF"}) EXPECT_EQ(to_utf8(empty), "");
  EXPECT_EQ(to_utf8("caf\xE9"), "caf\xE9");
  EXPECT_EQ(to_utf8("\xFF\xFE\x3D\xD8x\0"s), std::nullopt);
}

}  // namespace
}  // namespace helio::testing
