/* For make coverage. The hook kills a child as soon as it has answered, so gcov's counts are saved
 * before each answer. */
#include <glib.h>

void __gcov_dump(void);
void __gcov_reset(void);
gboolean __real_sc_write_all(int descriptor, const void *record, gsize size);
gboolean __wrap_sc_write_all(int descriptor, const void *record, gsize size);

gboolean __wrap_sc_write_all(int descriptor, const void *record, gsize size)
{
    __gcov_dump();
    __gcov_reset();
    return __real_sc_write_all(descriptor, record, size);
}
