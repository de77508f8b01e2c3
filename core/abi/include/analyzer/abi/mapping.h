/* The interface of the library that runs mapping files. The host finds NAME.toml on the plugin
 * search path, and asks this library for a descriptor. From then on, the mapping is a plugin like
 * any other. Only that library needs this header. */
#ifndef ANALYZER_ABI_MAPPING_H
#define ANALYZER_ABI_MAPPING_H

#include "plugin.h"

/* One library serves all mappings, so each callback asks which of them it is for. */
#define ANALYZER_ABILITY_MAPPING "mapping"
typedef struct analyzer_mapping_api {
  size_t size;
  /* Returns the `path` that `analyzer_mapping_descriptor` received. */
  analyzer_text (*path)(analyzer_call* call);
} analyzer_mapping_api;

enum {
  /* Compile the mapping's expressions now, and not only when they are needed. */
  ANALYZER_MAPPING_CHECK_ALL = 1 << 0
};

/* Returns the descriptor for a mapping file that has this `text`. It is valid until the function
 * receives another text for the same `path`. If the mapping has a mistake, the function returns
 * null and sets `problem`, which is valid until the next call. If the text is TOML for some other
 * purpose, it returns null and leaves `problem` alone. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((visibility("default"))) const analyzer_plugin*
    analyzer_mapping_descriptor(analyzer_text path, analyzer_text text, uint32_t flags,
                                analyzer_text* problem);

#endif
