add_shipped_plugin(bigslice Analyzer::json Analyzer::unicode Boost::headers fmt::fmt)
