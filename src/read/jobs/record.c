/* Reads the fields of bjobs -o, from a row of a table or from a JSON record. */
#include "read/jobs/readers.h"

#include "base/text.h"
#include "read/jobs/ending.h"
#include "read/jobs/job_limits.h"

#include <string.h>

static const struct {
    const char *heading;
    ScJobField field;
} plain_fields[] = {
    {"QUEUE", SC_JOB_QUEUE},
    {"JOB_NAME", SC_JOB_NAME},
    {"PROJ_NAME", SC_JOB_PROJECT},
    {"APPLICATION", SC_JOB_APPLICATION},
    {"USER_GROUP", SC_JOB_USER_GROUP},
    {"LIC_PROJECT", SC_JOB_LICENSE_PROJECT},
    {"LICPROJECT", SC_JOB_LICENSE_PROJECT},
    {"SERVICE_CLASS", SC_JOB_SERVICE_CLASS},
    {"DEPENDENCY", SC_JOB_DEPENDENCY},
    {"RSVID", SC_JOB_RESERVATION},
    {"COMBINED_RESREQ", SC_JOB_COMBINED},
};

typedef struct {
    const void *record;
    ScCellFinder *find;
} Cells;

/* Returns NULL if the cell is absent or not set. */
static const char *cell_under(Cells cells, const char *heading)
{
    const char *value = cells.find(cells.record, heading);
    return value && *value && strcmp(value, "-") != 0 ? value : NULL;
}

/* Returns "5001" or "5001[3]". Without JOBINDEX, the end of the job's name gives the index. */
static char *full_id(Cells cells, const char *id)
{
    const char *index = cell_under(cells, "JOBINDEX");
    const char *name = cell_under(cells, "JOB_NAME");
    const char *bracket = name ? strrchr(name, '[') : NULL;
    if (strchr(id, '[') || (index && strcmp(index, "0") == 0))
        return g_strdup(id);
    if (index)
        return g_strdup_printf("%s[%s]", id, index);
    gsize digits = bracket ? strspn(bracket + 1, G_CSET_DIGITS) : 0;
    return g_strconcat(id, digits && strcmp(bracket + 1 + digits, "]") == 0 ? bracket : "", NULL);
}

/* The number of GPUs is taken from the combined -R. It is not known what GPU_NUM is counted for. */
static void read_gpus(ScJobDraft *draft, Cells cells)
{
    const char *combined = draft->values[SC_JOB_COMBINED];
    const char *mode = cell_under(cells, "GPU_MODE");
    const char *exclusive = cell_under(cells, "J_EXCLUSIVE");
    const char *count = cell_under(cells, "GPU_NUM");
    if (!combined || draft->values[SC_JOB_GPU])
        return;
    if (count && g_ascii_strtoll(count, NULL, 10) > 0 && !strstr(combined, "ngpus_")) {
        draft->values[SC_JOB_COMBINED] = NULL;
        draft->job.resreq_known = draft->values[SC_JOB_REQUESTED] != NULL;
        sc_draft_warn(draft, "the job's requirement is left out, because it lacks the GPUs that "
                             "GPU_NUM shows; bjobs -l shows the whole request");
    }
    if (!strstr(combined, SC_GPUS))
        return;
    draft->job.gpu_option_unknown = TRUE;
    if (mode && g_ascii_strcasecmp(mode, "exclusive_process") == 0)
        sc_draft_set(draft, SC_JOB_GPU, "mode=exclusive_process");
    else if (exclusive && g_ascii_toupper(*exclusive) == 'Y')
        sc_draft_set(draft, SC_JOB_GPU, "j_exclusive=yes");
}

static void read_request(ScJobDraft *draft, Cells cells)
{
    ScArena *arena = draft->arena;
    for (gsize i = 0; i < G_N_ELEMENTS(plain_fields); i++)
        sc_draft_set(draft, plain_fields[i].field, cell_under(cells, plain_fields[i].heading));
    if (!draft->values[SC_JOB_COMBINED])
        sc_draft_set(draft, SC_JOB_COMBINED, cell_under(cells, "EFFECTIVE_RESREQ"));
    read_gpus(draft, cells);
    sc_draft_set_run_limit(draft, cell_under(cells, "RUNTIMELIMIT"));
    sc_draft_set_memory_limit(draft, cell_under(cells, "MEMLIMIT"));
    const char *min = cell_under(cells, "MIN_REQ_PROC");
    const char *max = cell_under(cells, "MAX_REQ_PROC");
    sc_draft_set(draft, SC_JOB_TASKS,
                 min && max && strcmp(min, max) != 0 ? sc_printf(arena, "%s,%s", min, max) : min);
    const char *exclusive = cell_under(cells, "EXCLUSIVE");
    if (exclusive && g_ascii_toupper(*exclusive) == 'Y')
        sc_draft_set(draft, SC_JOB_EXCLUSIVE, "-x");
    const char *hosts = cell_under(cells, "ASK_HOSTS");
    if (hosts)
        sc_draft_set(draft, SC_JOB_HOSTS,
                     sc_list_join(arena, sc_text_split(arena, hosts, ":, "), " "));
}

static double number_in(const char *cell)
{
    double value = 0;
    return cell && sc_number_scan(&cell, &value) && value <= SC_MAX_AMOUNT ? value : 0;
}

static void read_ending(ScJobDraft *draft, Cells cells)
{
    if (g_strcmp0(draft->job.state, "EXIT") != 0 && g_strcmp0(draft->job.state, "DONE") != 0)
        return;
    ScEnding *ending = &draft->job.ending;
    const char *reason = cell_under(cells, "EXIT_REASON");
    const char *peak = cell_under(cells, "MAX_MEM");
    if (reason)
        sc_ending_read_status(draft, reason);
    ending->peak_mb = MAX(ending->peak_mb, peak ? sc_ending_read_mb(peak) : 0);
    ending->exit_code = MAX(ending->exit_code, (gint64)number_in(cell_under(cells, "EXIT_CODE")));
    ending->run_seconds = MAX(ending->run_seconds, number_in(cell_under(cells, "RUN_TIME")));
}

ScJobDraft *sc_job_record_read(const void *record, ScCellFinder *cell, ScJobMatcher *matcher)
{
    Cells cells = {record, cell};
    const char *number = cell_under(cells, "JOBID");
    if (!number || !g_ascii_isdigit(*number) || number[strspn(number, G_CSET_DIGITS "[]")])
        return NULL;
    const char *refusal = cell_under(cells, "ERROR");
    if (refusal) {
        g_autofree char *message =
            g_strdup_printf("of job %s bjobs says only \"%s\"", number, refusal);
        sc_matcher_note_error(matcher, message);
        return NULL;
    }
    g_autofree char *id = full_id(cells, number);
    ScJobDraft *draft = sc_matcher_open_job(matcher, id);
    const char *state = cell_under(cells, "STAT");
    const char *user = cell_under(cells, "USER");
    const char *reasons = cell_under(cells, "PEND_REASON");
    const char *slots = cell_under(cells, "ALLOC_SLOT");
    const char *hosts = cell_under(cells, "EXEC_HOST");
    if (state)
        draft->job.state = sc_strdup(draft->arena, state);
    if (user)
        draft->job.user = sc_strdup(draft->arena, user);
    if (reasons)
        sc_draft_add_reasons(draft, reasons, FALSE);
    if (slots || hosts) {
        sc_draft_clear_allocation(draft);
        sc_draft_allocate(draft, slots ? slots : hosts);
    }
    read_request(draft, cells);
    read_ending(draft, cells);
    return draft;
}
