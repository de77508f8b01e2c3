// What the build makes of the sources in ../page.
#pragma once

extern "C" const char analyzer_page_script[];
extern "C" const char analyzer_page_style[];
