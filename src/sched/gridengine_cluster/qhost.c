/* Reads the hosts that qhost lists. */
#include "sched/gridengine/readers.h"

#include "read/commands/plain_table.h"
#include "sched/gridengine/values.h"

static void add_host(ScTranscript *in, ScList header, ScList row)
{
    gint64 count = 0;
    gint64 sockets = 0;
    gint64 cores = 0;
    double mb = 0;
    ScRecord *record = sc_transcript_record(in, SC_REC_GRID_HOST, in->line.number);
    sc_transcript_put(in, record, "HOST_NAME", sc_list_first(row));
    if (sc_count_parse(sc_cell_under(header, row, "NCPU"), &count))
        sc_transcript_put_count(in, record, "NCPUS", count);
    /* qhost counts for the whole host, and lshosts for one socket or core. */
    if (sc_count_parse(sc_cell_under(header, row, "NSOC"), &sockets) && sockets &&
        sc_count_parse(sc_cell_under(header, row, "NCOR"), &cores) && cores &&
        cores % sockets == 0 && count && count % cores == 0) {
        sc_transcript_put_count(in, record, "NPROCS", sockets);
        sc_transcript_put_count(in, record, "NCORES", cores / sockets);
        sc_transcript_put_count(in, record, "NTHREADS", count / cores);
    }
    const char *memory = sc_cell_under(header, row, "MEMTOT");
    if (sc_grid_engine_size(memory, &mb) && mb >= 1)
        sc_transcript_put(in, record, "MAXMEM", memory);
    sc_transcript_put(in, record, "ARCH", sc_cell_under(header, row, "ARCH"));
    sc_transcript_put(in, record, "MEMUSE", sc_cell_under(header, row, "MEMUSE"));
}

static gboolean read_host(ScTranscript *in, ScList header, ScList row)
{
    const char *cpus = sc_cell_under(header, row, "NCPU");
    gint64 count = 0;
    gboolean has_cpus = sc_count_parse(cpus, &count) || strcmp(cpus, "-") == 0;
    if (row.length == header.length && has_cpus) {
        if (strcmp(sc_list_first(row), "global") != 0)
            add_host(in, header, row);
        return TRUE;
    }
    /* -q, -j and -F add indented lines under each host. */
    if (in->text - in->buffer->str > 2 && strncmp(in->text - 2, "  ", 2) == 0 &&
        row.length != header.length)
        return TRUE;
    gboolean damaged = has_cpus || (row.length > 1 && g_str_has_prefix(row.items[1], "lx"));
    if (damaged)
        sc_transcript_error(in, SC_REC_GRID_HOST, NULL, in->line.number,
                            "this row of qhost does not match its header");
    return damaged;
}

void sc_read_qhost(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    sc_read_rows(in, read_host);
    sc_transcript_cover(in, "qhost", SC_REC_GRID_HOST, FALSE);
}
