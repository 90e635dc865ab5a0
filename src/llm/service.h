/* Requests to the provider's service, within the budget and by its rules for trying again. */
#pragma once

#include "llm/budget.h"

typedef struct {
    const Provider *provider;
    Budget budget;
    GMutex lock; /* for what follows */
    bool is_prepared;
    guint replies;
    char *trouble; /* once it is set, no more is sent */
} Service;

void service_clear(Service *service);

/* The reply's text is NULL if there is none; the service's trouble may then say why. */
Reply service_ask(Service *service, Prompt prompt);
