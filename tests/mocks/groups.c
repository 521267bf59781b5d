/* Preloaded by the tests as a directory service that has every user in the group "late". Each
 * question about a user's groups leaves a line on stderr. */
#include <grp.h>
#include <stdio.h>
#include <unistd.h>

enum { LATE = 424242 };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
int getgrouplist(const char *user, gid_t primary, gid_t *ids, int *count)
{
    (void)user, (void)primary;
    (void)fputs("directory asked\n", stderr);
    *ids = LATE;
    return *count = 1;
}

int getgrgid_r(gid_t id, struct group *entry, char *buffer, size_t size, struct group **found)
{
    (void)snprintf(buffer, size, "%s", id == LATE ? "late" : "own");
    *entry = (struct group){.gr_name = buffer, .gr_gid = id};
    *found = entry;
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
