/* A user whose login gave them only their own group, and whom the directory has since put in group
 * "late". Each question to the directory leaves a line on stderr. */
#include <grp.h>
#include <stdio.h>
#include <unistd.h>

enum { LATE = 424242 };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
int getgroups(int size, gid_t *ids)
{
    (void)size, (void)ids;
    return 0;
}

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
