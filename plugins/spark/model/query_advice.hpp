// Advice for the findings about operators. The fix is usually in the query rather than a setting.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace spark {

std::string on_row_explosion(const analyzer::sdk::Case& found);
std::string on_repeated_work(const analyzer::sdk::Case& found);
std::string on_small_files(const analyzer::sdk::Case& found);

}  // namespace spark
