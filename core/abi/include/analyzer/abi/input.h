/* The input tree: files, folders, archives and standard input as one read-only tree of streams.
 * The host undoes compression, and opens an archive as a folder, both by content. It opens those
 * that it meets on its way to a claim, and one at `at_path`; `list` and `find` give one as a file.
 */
#ifndef ANALYZER_ABI_INPUT_H
#define ANALYZER_ABI_INPUT_H

#include "base.h"

typedef struct analyzer_stream analyzer_stream;

enum {
  ANALYZER_OPEN_TEXT = 0, /* drops a UTF-8 byte order mark, and refuses UTF-16 */
  ANALYZER_OPEN_BINARY = 1
};

typedef struct analyzer_input_api {
  size_t size;
  analyzer_text (*name)(const analyzer_entry* entry);
  /* As the user typed it, followed by the way from there to this entry. */
  analyzer_text (*path)(const analyzer_entry* entry);
  int32_t (*is_folder)(const analyzer_entry* entry);
  /* The size as stored, before decoding, and the time of the last change since 1970. */
  analyzer_optional (*stored_bytes)(const analyzer_entry* entry);
  analyzer_optional (*modified_ns)(const analyzer_entry* entry);

  /* These three give null where there is no such entry. `path` may have several parts. */
  const analyzer_entry* (*parent)(analyzer_call* call, const analyzer_entry* entry);
  const analyzer_entry* (*find)(analyzer_call* call, const analyzer_entry* folder,
                                analyzer_text path);
  const analyzer_entry* (*at_path)(analyzer_call* call, analyzer_text path);
  /* The files and folders that a folder holds now, in byte order of their names. */
  analyzer_status (*list)(analyzer_call* call, const analyzer_entry* folder,
                          const analyzer_entry* const** entries, size_t* count);

  /* Files open in any order and any number of times. Close each before the callback returns. */
  analyzer_status (*open)(analyzer_call* call, const analyzer_entry* file, uint32_t mode,
                          analyzer_stream** stream);
  /* Gives 1 to `capacity` bytes, or 0 at the end. A damaged compressed stream gives all that
   * decodes, with a line feed for a lost block in its middle, and the host warns of it at the end.
   */
  analyzer_status (*read)(analyzer_stream* stream, char* buffer, size_t capacity, size_t* count);
  /* Known where the stream allows `read_at`: a compressed one does not. */
  analyzer_optional (*seekable_bytes)(analyzer_stream* stream);
  /* Fills the buffer unless the stream ends first. Several threads may call it at once. */
  analyzer_status (*read_at)(analyzer_stream* stream, uint64_t offset, char* buffer,
                             size_t capacity, size_t* count);
  /* Null is allowed. */
  void (*close)(analyzer_stream* stream);
} analyzer_input_api;

#endif
