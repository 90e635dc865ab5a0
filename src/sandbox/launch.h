/* A command that a keeper is to run, and how it crosses the socket from sabot. */
#pragma once

#include "base/base.h"

/* A launch's descriptors, after the standard three. */
enum {
    KEEPER_FIRST_CHANNEL = 3, /* this and the next go on to the command */
    KEEPER_SECOND_CHANNEL,
    KEEPER_CONTAINMENT,
    KEEPER_JANITOR, /* held open, to keep the janitor waiting */
    KEEPER_FOLDER,
    KEEPER_DESCRIPTORS,
};

typedef struct {
    char *const *argv;
    char *const *env;
    const char *folder;                  /* process_start() makes a descriptor of it */
    int descriptors[KEEPER_DESCRIPTORS]; /* 0 for none */
} Launch;

/* A keeper answers a launch with an int, which is 0 or an errno, and later with this. It then
 * expects one byte, which may also come earlier, to end the command. */
typedef struct {
    int status; /* the command's, or 128 plus the signal that ended it */
    double cpu_seconds;
} Ending;

bool launch_send(int socket, const Launch *launch);

/* False once sabot has gone. Otherwise, launch_clear() frees what it has received. */
bool launch_receive(int socket, Launch *launch);
void launch_clear(Launch *launch);

bool socket_send(int socket, const void *data, gsize size);
bool socket_receive(int socket, void *data, gsize size);
