/* Keeps every file that a fuzzed input names inside one temporary directory. */
#include "sandbox.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 24, LONGEST_NAME = 80 };

static char *root;
/* libFuzzer's own calls are wrapped too, and come between inputs. */
static gboolean inside;
static gboolean has_files;
static Input current;

/* An empty path names nothing. The result holds until the next call. */
static const char *confine(const char *path)
{
    static char confined[PATH_MAX];
    if (!inside)
        return path;
    int length = g_snprintf(confined, sizeof confined, "%s/%s", root, path);
    return *path && length < PATH_MAX && !strstr(path, "..") ? confined : "";
}

/* The linker's --wrap sends the calls of slotcalc's objects here. */
#define WRAP(type, name, parameters, ...)                                                          \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return __real_##name(__VA_ARGS__);                                                         \
    }

WRAP(int, open, (const char *path, int flags, mode_t mode), confine(path), flags, mode)
WRAP(int, stat, (const char *path, struct stat *status), confine(path), status)
WRAP(int, lstat, (const char *path, struct stat *status), confine(path), status)
WRAP(DIR *, opendir, (const char *path), confine(path))
WRAP(gboolean, g_file_test, (const char *path, GFileTest test), confine(path), test)
/* A directory service is not to be asked about made-up names. */
WRAP(int, getpwnam_r,
     (const char *name, struct passwd *entry, char *buffer, size_t size, struct passwd **found),
     *name ? "root" : name, entry, buffer, size, found)
WRAP(int, getgrnam_r,
     (const char *name, struct group *entry, char *buffer, size_t size, struct group **found),
     *name ? "root" : name, entry, buffer, size, found)

/* An input has no links, and the result must be a path that confine can take again. */
char *__real_realpath(const char *path, char *resolved);
char *__wrap_realpath(const char *path, char *resolved);
char *__wrap_realpath(const char *path, char *resolved)
{
    if (!inside)
        return __real_realpath(path, resolved);
    g_assert_null(resolved);
    return strdup(path);
}

static void put(const char *name, const char *start, const char *end)
{
    has_files = TRUE;
    g_autofree char *directory = g_path_get_dirname(confine(name));
    if (strchr(name, '/') && *confine(name))
        g_mkdir_with_parents(directory, 0700);
    int descriptor = __real_open(confine(name), O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (descriptor < 0)
        return;
    g_assert_cmpint(write(descriptor, start, (size_t)(end - start)), ==, end - start);
    close(descriptor);
}

static char *name_in_heading(const char *line, gsize length)
{
    const gsize marks = strlen("==>  <==");
    gboolean is_heading = length > marks && length < LONGEST_NAME && memcmp(line, "==> ", 4) == 0 &&
                          memcmp(line + length - 4, " <==", 4) == 0;
    return is_heading ? g_strndup(line + 4, length - marks) : NULL;
}

static void remove_root(void)
{
    rmdir(root);
}

/* Files in memory are many times quicker to make than files on a disk. */
static void make_root(void)
{
    const char *parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : g_get_tmp_dir();
    root = g_mkdtemp(g_build_filename(parent, "slotcalc-fuzz-XXXXXX", NULL));
    g_assert_nonnull(root);
    (void)atexit(remove_root);
}

static void keep_text(const char *start, const char *end)
{
    current.length = (gsize)(end - start);
    char *text = memcpy(g_malloc0(current.length + 1), start, current.length);
    g_autofree char *lines = g_strchomp(g_strdup(text));
    current.text = text;
    current.words = (const char *const *)g_strsplit(lines, "\n", -1);
}

static void keep_part(const char *name, const char *start, const char *end)
{
    if (name)
        put(name, start, end);
    else
        keep_text(start, end);
}

const Input *sandbox_enter(const char *data, gsize size)
{
    if (!root)
        make_root();
    inside = TRUE;
    current.data = data;
    current.size = size;
    g_autofree char *name = NULL;
    const char *start = data;
    const char *end = data + size;
    const char *newline = NULL;
    int files = 0;
    for (const char *line = data;
         files < MOST_FILES && (newline = memchr(line, '\n', (size_t)(end - line)));
         line = newline + 1) {
        char *next = name_in_heading(line, (gsize)(newline - line));
        if (!next)
            continue;
        keep_part(name, start, line);
        g_free(name);
        name = next;
        start = newline + 1;
        files++;
    }
    keep_part(name, start, end);
    return &current;
}

const char *sandbox_save_text(void)
{
    put("input", current.text, current.text + current.length);
    return "input";
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    return walk->level ? remove(path) : 0;
}

void sandbox_leave(void)
{
    inside = FALSE;
    if (has_files)
        g_assert_cmpint(nftw(root, remove_entry, LONGEST_NAME, FTW_DEPTH | FTW_PHYS), ==, 0);
    has_files = FALSE;
    g_free((char *)current.text);
    g_strfreev((char **)current.words);
}
