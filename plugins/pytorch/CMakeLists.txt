add_shipped_plugin(pytorch Analyzer::trace fmt::fmt)
