// Advice for the findings about operators. The fix is usually in the query rather than a setting.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace spark {

std::string row_explosion_advice(const analyzer::sdk::Case& finding);
std::string repeated_work_advice(const analyzer::sdk::Case& finding);
std::string small_files_advice(const analyzer::sdk::Case& finding);

}  // namespace spark
