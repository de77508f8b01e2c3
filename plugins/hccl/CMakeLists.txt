add_shipped_plugin(hccl Analyzer::json Analyzer::unicode Boost::headers fmt::fmt PkgConfig::sqlite)
