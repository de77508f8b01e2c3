cmake_minimum_required(VERSION 3.22)
project(joblog LANGUAGES C)

find_package(Analyzer REQUIRED)
analyzer_add_plugin(joblog joblog.c)
set_target_properties(joblog PROPERTIES C_STANDARD 11)
