/* Ctrl-C and its kin, as something that any waiting thread can poll for. */
#pragma once

#include "base/base.h"

bool interrupt_catch_signals(GError **error);

/* For a server, in place of that: between the first two, the third does what a signal would. */
bool interrupt_arm(GError **error);
void interrupt_disarm(void);
void interrupt_raise(void);

/* Readable once a signal has come; -1 while signals are not caught. */
int interrupt_descriptor(void);

/* Fails with FAULT_INTERRUPTED once a signal has come. */
bool interrupt_check(GError **error);
