// Embeds the script and the style sheet that the build bundles from page/. page.cpp uses them.

// Defines `symbol` as the file's bytes, followed by a zero.
#define EMBED_PAGE_FILE(symbol, file)                                                       \
  __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n.incbin \"" PAGE_FOLDER \
          "/" file "\"\n.byte 0\n.popsection")

EMBED_PAGE_FILE(analyzer_page_script, "main.js");
EMBED_PAGE_FILE(analyzer_page_style, "style.css");
