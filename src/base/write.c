/* Writing to a file descriptor. */
#include "base/write.h"

#include <errno.h>
#include <unistd.h>

gboolean sc_write_all(int descriptor, const void *bytes, gsize size)
{
    for (gsize done = 0; done < size;) {
        gssize written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return FALSE;
        done += (gsize)MAX(written, 0);
    }
    return TRUE;
}
