#include "model/exact.hpp"

#include <boost/json/serialize.hpp>

#include "base/unicode.hpp"

namespace analyzer {

std::string quote(std::string_view text) {
  if (!is_valid_utf8(text)) return quote(to_valid_utf8(text));
  return boost::json::serialize(boost::json::string_view(text));
}

}  // namespace analyzer
