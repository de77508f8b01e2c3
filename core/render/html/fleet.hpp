#pragma once

#include "model/result.hpp"
#include "render/html/page_json.hpp"

namespace analyzer::page {

// Where the tables would pass `most_bytes`, it has their first rows.
Json fleet_json(const Result& fleet, std::size_t most_bytes);

}  // namespace analyzer::page
