#include "base/formats/json_list_reader.h"

#include "support/check.h"

namespace helio::testing {
namespace {

Json read_in_pieces(std::string_view text, size_t size) {
  JsonArray items;
  JsonListReader reader(5, [&](JsonView item) { items.push_back(item.json()); });
  for (size_t at = 0; at < text.size(); at += size) reader.take(text.substr(at, size));
  reader.finish();
  return items;
}

TEST(JsonListReader, GivesTheSameItemsHoweverTheTextIsCutAndEmptiesLongStrings) {
  const std::string text = R"( [{"a": "]}\"", "b": [{"c": 1}]}, {"long": "1234\"6\\", "d": "12345"}] )";
  for (size_t size = 1; size <= text.size(); ++size)
    EXPECT_EQ(read_in_pieces(text, size), yaml(R"([{a: ']}"', b: [{c: 1}]}, {long: '', d: '12345'}])"));
}

TEST(JsonListReader, RefusesWhatIsNotAWholeListOfObjects) {
  for (const char* text : {"", "{}", "[{}", "[1]", "[{]]", "[] []", "<html>"})
    EXPECT_THROW(read_in_pieces(text, 1), Error) << text;
}

}  // namespace
}  // namespace helio::testing
