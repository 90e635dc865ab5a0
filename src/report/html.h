/* The report's page, for a server. */
#pragma once

#include "report/review.h"

/* So much of an id does the page have. */
#define PAGE_ID_LENGTH 12

typedef struct {
    const Review *review;
    json_t *served; /* see web/types.d.ts; NULL for a file */
} Page;

/* `data` is a Page. */
void html_print(FILE *out, const void *data);

/* All before the body. `allowed` is what its content security policy lets in beside the styles. */
void html_print_head(FILE *out, const char *allowed);
