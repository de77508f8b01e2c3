add_shipped_plugin(spark Analyzer::json Analyzer::unicode fmt::fmt)
