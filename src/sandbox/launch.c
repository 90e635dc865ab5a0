#include "sandbox/launch.h"

#include <sys/socket.h>
#include <unistd.h>

/* The descriptors come with this, and then `size` bytes of arguments and variables. */
typedef struct {
    gsize size;
    int descriptors[KEEPER_DESCRIPTORS]; /* the sender's, to tell which there are */
} Heading;

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(KEEPER_DESCRIPTORS * sizeof(int))];
} Rights;

bool socket_send(int socket, const void *data, gsize size)
{
    /* Ctrl-Z, or any signal, cuts short a send that waits for room. */
    for (gsize done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0)
            return false;
        done += sent;
    }
    return true;
}

bool socket_receive(int socket, void *data, gsize size)
{
    return recv(socket, data, size, MSG_WAITALL) == (ssize_t)size;
}

bool launch_send(int socket, const Launch *launch)
{
    g_autoptr(GVariant) words =
        g_variant_ref_sink(g_variant_new("(^aay^aay)", launch->argv, launch->env));
    Heading heading = {.size = g_variant_get_size(words)};
    Rights rights = {};
    gsize length = 0;
    for (int i = 0; i < KEEPER_DESCRIPTORS; i++) {
        heading.descriptors[i] = launch->descriptors[i];
        if (launch->descriptors[i]) {
            memcpy(CMSG_DATA(&rights.header) + length, &launch->descriptors[i], sizeof(int));
            length += sizeof(int);
        }
    }
    rights.header.cmsg_len = CMSG_LEN(length);
    rights.header.cmsg_level = SOL_SOCKET;
    rights.header.cmsg_type = SCM_RIGHTS;
    struct msghdr message = {.msg_iov = &(struct iovec){&heading, sizeof heading},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = CMSG_SPACE(length)};
    return sendmsg(socket, &message, MSG_NOSIGNAL) == sizeof heading &&
           socket_send(socket, g_variant_get_data(words), heading.size);
}

bool launch_receive(int socket, Launch *launch)
{
    Heading heading;
    Rights rights;
    struct msghdr message = {.msg_iov = &(struct iovec){&heading, sizeof heading},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = sizeof rights};
    if (recvmsg(socket, &message, MSG_WAITALL) != sizeof heading || message.msg_flags & MSG_CTRUNC)
        return false;
    *launch = (Launch){};
    const unsigned char *next = CMSG_DATA(&rights.header);
    for (int i = 0; i < KEEPER_DESCRIPTORS; i++) {
        if (heading.descriptors[i]) {
            memcpy(&launch->descriptors[i], next, sizeof(int));
            next += sizeof(int);
        }
    }
    g_autofree char *data = g_malloc(heading.size);
    if (!socket_receive(socket, data, heading.size))
        return false;
    g_autoptr(GVariant) words = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE("(aayaay)"), data, heading.size, TRUE, NULL, NULL));
    g_variant_get(words, "(^aay^aay)", &launch->argv, &launch->env);
    return true;
}

void launch_clear(Launch *launch)
{
    g_strfreev((GStrv)launch->argv);
    g_strfreev((GStrv)launch->env);
    for (int i = 0; i < KEEPER_DESCRIPTORS; i++) {
        if (launch->descriptors[i])
            close(launch->descriptors[i]);
    }
}
