/* The rules of the plugin interface, and the types that all its parts share. The "host" is the
 * analyzer program, which loads the plugin and calls it.
 *
 * Growth. A struct whose first member is `size` only ever grows at its end. The side that fills
 *   such a struct zeroes it and sets `size` to its sizeof. The reader treats members beyond `size`
 *   as zero, and ignores members that it does not know. Zero always means "not given". In an array,
 *   the first element's `size` is the stride. Structs without a `size` never change.
 * Ownership. Neither side frees the other's memory. The host copies its arguments before it
 *   returns. Pointers that the host hands out stay valid until the plugin's callback returns,
 *   unless a function says otherwise.
 * Text. A text is a pointer and a length, with no terminator. It is UTF-8, except for paths and
 *   classic output, which are raw bytes. The host shows an invalid byte as U+FFFD. No text or array
 *   may be longer than 2^31 - 1, and a pointer may be null only if its length is 0.
 * Failure. A host function that fails returns a status other than ANALYZER_OK, or null, or id 0,
 *   and `last_error` says why. The plugin must handle a failure to read input. Any other failure
 *   also fails the unit of work (one call of `parse`), so a plugin need not check the result of
 *   adding each event or row.
 * Threads. The host makes one callback at a time. During a callback, any thread may call host
 *   functions, but only one thread at a time may use a given stream or sink.
 * No exception or longjmp may cross the interface in either direction. A plugin must not print or
 * write files itself: any output on standard output fails the callback.
 *
 * A compiled plugin loads in every later host, and its source keeps compiling. Whoever changes the
 * interface keeps that promise by following these rules:
 * 1. No member moves, changes its type or changes its meaning.
 * 2. Zero in a new member means what the interface did before, so a new member needs no new
 *    ANALYZER_INTERFACE_VERSION.
 * 3. A constant keeps its value. The reader ignores an unknown bit in `flags`.
 * 4. A new host function goes at the end of its table, or into a new table that `ability` finds by
 *    name. Growing a table raises the version, and so does a new value of a constant that the host
 *    checks. A new ability does not.
 * 5. A descriptor states the oldest version that the plugin works with, and an older host refuses
 *    the plugin with that reason. A plugin that checks a table's `size` before it calls a newer
 *    function may state a lower version than that of its headers.
 * 6. The lists of reserved report and option names never grow. A plugin's report or option wins
 *    over one that the host adds later.
 * 7. A struct of the C++ SDK gains members only at its end, each with a default value. */
#ifndef ANALYZER_ABI_BASE_H
#define ANALYZER_ABI_BASE_H

#include <stddef.h>
#include <stdint.h>

#define ANALYZER_INTERFACE_VERSION 1

typedef int32_t analyzer_status;
enum {
  /* The call succeeded. */
  ANALYZER_OK = 0,
  /* The input cannot be used. The exit code is 1. */
  ANALYZER_UNUSABLE = 1,
  /* The command line is wrong. The exit code is 2. */
  ANALYZER_USAGE = 2,
  /* The input cannot be used because a file does not exist. The exit code is 1. */
  ANALYZER_MISSING = 3,
  /* The plugin is at fault, and not the input. The exit code is 1. */
  ANALYZER_DEFECT = 4
};

typedef struct analyzer_text {
  const char* data;
  size_t size;
} analyzer_text;

/* Makes an analyzer_text initialiser from a string literal. */
#define ANALYZER_TEXT(literal) \
  { "" literal, sizeof(literal) - 1 }

/* An integer that the input may lack. Leave `known` 0 for a missing value; never report it as 0. */
typedef struct analyzer_optional {
  int64_t value;
  int32_t known;
} analyzer_optional;

typedef uint32_t analyzer_type;
enum {
  ANALYZER_TYPE_NULL = 0,
  ANALYZER_TYPE_BOOLEAN = 1, /* in `as.integer` */
  ANALYZER_TYPE_INTEGER = 2,
  ANALYZER_TYPE_REAL = 3, /* NaN and the infinities are treated as null */
  ANALYZER_TYPE_TEXT = 4
};

typedef struct analyzer_value {
  analyzer_type type;
  union {
    int64_t integer;
    double real;
    analyzer_text text;
  } as;
} analyzer_value;

/* A named integer, real or text. */
typedef struct analyzer_fact {
  analyzer_text name;
  analyzer_value value;
} analyzer_fact;

typedef struct analyzer_facts {
  const analyzer_fact* items;
  size_t count;
} analyzer_facts;

/* One call from the host into the plugin. It gives access to the user's options. */
typedef struct analyzer_call analyzer_call;
/* A file or folder of the input tree. */
typedef struct analyzer_entry analyzer_entry;
/* One execution of one distributed job. */
typedef struct analyzer_run analyzer_run;
/* Collects one thread's events, rows and warnings for a run, and keeps their order. */
typedef struct analyzer_sink analyzer_sink;

#endif
