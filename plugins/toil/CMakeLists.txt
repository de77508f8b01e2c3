add_shipped_plugin(toil Analyzer::json Analyzer::unicode fmt::fmt)
