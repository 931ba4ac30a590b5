#ifndef CLPULSE_CAPTURE_INCLUDES_H
#define CLPULSE_CAPTURE_INCLUDES_H

#include "journal.h"

/*
 * Adds a "header" part for each file that the source includes, directly or not, as found through the options' -I and
 * the working directory. No preprocessor runs: an #include in an #if counts, and one of a macro does not.
 */
void includes_add(struct entry *entry, const char *source, const char *options);

#endif
