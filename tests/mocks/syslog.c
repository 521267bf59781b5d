/* Preloaded by the tests, so that what is meant for syslog goes to the file $MOCK_SYSLOG. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The second is what the first becomes under _FORTIFY_SOURCE. */
void syslog(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));
void __syslog_chk(int priority, int flag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

__attribute__((format(printf, 1, 0))) static void append(const char *format, va_list arguments)
{
    const char *path = getenv("MOCK_SYSLOG");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file)
        return;
    (void)vfprintf(file, format, arguments);
    (void)fputc('\n', file);
    (void)fclose(file);
}

void syslog(int priority, const char *format, ...)
{
    (void)priority;
    va_list arguments;
    va_start(arguments, format);
    append(format, arguments);
    va_end(arguments);
}

void __syslog_chk(int priority, int flag, const char *format, ...)
{
    (void)priority;
    (void)flag;
    va_list arguments;
    va_start(arguments, format);
    append(format, arguments);
    va_end(arguments);
}
