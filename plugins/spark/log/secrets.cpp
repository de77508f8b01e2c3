#include "spark/log/secrets.hpp"

#include <algorithm>
#include <array>

#include "spark/text.hpp"

namespace spark {
namespace {

// These words match anywhere in the name, in any letter case.
constexpr std::array secret_words{"secret", "password", "token", "accesskey", "access.key"};

// Cloud storage credentials whose names have none of those words. A final '*' matches any text.
constexpr std::string_view hadoop_prefix = "spark.hadoop.";
constexpr std::array hadoop_secrets{"fs.s3a.encryption.key",
                                    "fs.azure.account.oauth2.client.id",
                                    "fs.azure.account.key.*",
                                    "fs.azure.account.auth.type.*",
                                    "fs.gs.encryption.key",
                                    "fs.gs.proxy.username",
                                    "fs.gs.auth.client.id",
                                    "fs.gs.auth.impersonation.service.account",
                                    "fs.gs.auth.impersonation.service.account.for.user.*",
                                    "fs.gs.auth.impersonation.service.account.for.group.*",
                                    "google.cloud.auth.service.account.json.keyfile"};

}  // namespace

bool is_secret(std::string_view property) {
  if (contains_any(lower_case(property), secret_words)) return true;
  if (!property.starts_with(hadoop_prefix)) return false;
  property.remove_prefix(hadoop_prefix.size());
  return std::ranges::any_of(hadoop_secrets, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? property.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : property == pattern;
  });
}

}  // namespace spark
