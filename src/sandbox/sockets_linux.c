/* What /proc says of TCP. */
#include "sandbox/system.h"

#include "base/files.h"

typedef struct {
    int first, last;
} PortRange;

static PortRange read_range(void)
{
    char text[64], *rest;
    file_read_small("/proc/sys/net/ipv4/ip_local_port_range", text, sizeof text);
    int first = (int)g_ascii_strtoll(text, &rest, 10);
    return (PortRange){first, (int)g_ascii_strtoll(rest, NULL, 10)};
}

int system_count_ports(void)
{
    PortRange range = read_range();
    return range.last ? range.last - range.first + 1 : 0;
}

static int number_after(const char *text, const char *word)
{
    const char *found = strstr(text, word);
    return found ? (int)g_ascii_strtoll(found + strlen(word), NULL, 10) : 0;
}

int system_count_sockets(void)
{
    char text[256];
    file_read_small("/proc/net/sockstat", text, sizeof text);
    return number_after(text, "TCP: inuse ") + number_after(text, " tw ");
}

/* A row begins like "7: 0100007F:9C40 ", with the local address and port. */
static void mark_ports(const char *path, bool *is_used)
{
    g_autofree char *table = NULL;
    g_file_get_contents(path, &table, NULL, NULL);
    for (const char *at = table; at && (at = strchr(at, '\n'));) {
        for (int colon = 0; at && colon < 2; colon++)
            at = strchr(at + 1, ':');
        if (at)
            is_used[(guint16)g_ascii_strtoull(at + 1, NULL, 16)] = true;
    }
}

int system_count_ports_in_use(void)
{
    g_autofree bool *is_used = g_new0(bool, G_MAXUINT16 + 1);
    mark_ports("/proc/net/tcp", is_used);
    mark_ports("/proc/net/tcp6", is_used);
    PortRange range = read_range();
    int count = 0;
    for (int port = range.first; port <= range.last; port++)
        count += is_used[port];
    return count;
}
