#include "base/unicode.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/ostreamwrapper.h>

#include <sstream>

#include <boost/nowide/utf/convert.hpp>

namespace helio {

std::optional<std::string> to_utf8(std::string bytes) {
  const size_t size = bytes.size();
  // RapidJSON reads four bytes to detect the encoding, and needs a null terminator.
  bytes.append(4, '\0');
  rapidjson::MemoryStream source(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(source);
  if (input.GetType() == rapidjson::kUTF8) {
    bytes.resize(size);
    return bytes.substr(input.HasBOM() ? 3 : 0);
  }
  // RapidJSON's own StringBuffer adds to a null pointer, which is undefined.
  std::ostringstream text;
  rapidjson::OStreamWrapper output(text);
  while (input.Peek() != 0) {
    if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output))
      return std::nullopt;
  }
  if (source.Tell() < size) return std::nullopt;
  return std::move(text).str();
}

std::string replace_invalid_utf8(std::string_view bytes) {
  return boost::nowide::utf::convert_string<char>(bytes.data(), bytes.data() + bytes.size());
}

}  // namespace helio
