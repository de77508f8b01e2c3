#include "render/html/assets.hpp"

// The assembler takes in the file, and ends it with a zero.
#define EMBED_PAGE_FILE(symbol, file)                                                       \
  __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n.incbin \"" PAGE_FOLDER \
          "/" file "\"\n.byte 0\n.popsection")

EMBED_PAGE_FILE(analyzer_page_script, "main.js");
EMBED_PAGE_FILE(analyzer_page_style, "style.css");
