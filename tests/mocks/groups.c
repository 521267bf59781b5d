/* Preloaded by the tests as a directory service. The groups "late" and "daemon" list the users root
 * and nobody. Everyone's primary group is "own", which lists only root. Each question about a
 * user's groups leaves a line on stderr. */
#include <grp.h>
#include <stdio.h>
#include <unistd.h>

enum { LATE = 424242, DAEMON };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
int getgrouplist(const char *user, gid_t primary, gid_t *ids, int *count)
{
    (void)user;
    (void)fputs("directory asked\n", stderr);
    ids[0] = primary;
    ids[1] = LATE;
    ids[2] = DAEMON;
    return *count = 3;
}

int getgrgid_r(gid_t id, struct group *entry, char *buffer, size_t size, struct group **found)
{
    static char *members[] = {(char *)"nobody", (char *)"root", NULL};
    const char *name = id == LATE ? "late" : "daemon";
    int is_primary = id != LATE && id != DAEMON;
    (void)snprintf(buffer, size, "%s", is_primary ? "own" : name);
    *entry = (struct group){.gr_name = buffer, .gr_gid = id, .gr_mem = members + is_primary};
    *found = entry;
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
