add_shipped_plugin(ducc Analyzer::json Analyzer::unicode Boost::headers fmt::fmt)
