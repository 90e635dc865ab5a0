/* One HTTP request, by libcurl. */
#pragma once

#include "base/base.h"

typedef struct {
    long status;   /* 0 if no whole response has come */
    bool was_sent; /* the service may have worked on it */
    GString *body;
    double retry_after; /* in seconds; 0 if it names no time */
    bool forbids_retry;
    const char *trouble; /* static; set if the status is 0 */
} Posting;

void posting_clear(Posting *posting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Posting, posting_clear)

/* Before the first request, on one thread. */
bool post_prepare(GError **error);

/* Follows no redirect. An interrupt ends it. */
Posting post_json(const char *url, char *const *headers, const char *body);
