#include "sched/slurm_cluster/findings.h"

#include "base/text.h"
#include "sched/slurm_cluster/readers.h"

enum { DAY = SC_DAY_MINUTES * 60, MOST_LISTED = 8 };

const ScForeignOption *sc_slurm_option(const ScForeignCase *in, const char *name)
{
    ScForeign first = *in->job;
    first.component = 0;
    const ScForeignOption *option = sc_peek(&first, name);
    return option && *option->value.text ? option : NULL;
}

gboolean sc_slurm_knows_settings(const ScCluster *cluster)
{
    return sc_slurm_model(cluster)->settings.length &&
           cluster->records.coverage[SC_REC_SLURM_SETTINGS] >= SC_COVERS_PROBABLY_ALL;
}

gboolean sc_slurm_may_have_accounts(const ScCluster *cluster)
{
    const ScField *storage = sc_slurm_setting(cluster, "AccountingStorageType");
    return storage ? !g_str_has_suffix(storage->value, "none") : !sc_slurm_knows_settings(cluster);
}

static void doubt_output(const ScForeignCase *in, ScReason *reason, const ScOutput *output)
{
    gint64 age = output && output->time ? in->context.time - output->time : 0;
    if (output && output->cut)
        sc_reason_doubt(in->arena, reason,
                        SC_SAY(in->arena, sc_say_assume_nothing_lost, .name = output->file));
    else if (age > DAY)
        sc_reason_doubt(
            in->arena, reason,
            SC_SAY(in->arena, sc_say_assume_unchanged, .name = output->file, .count = age / DAY));
}

ScReason *sc_slurm_finding(const ScForeignCase *in, ScVerdict effect, ScCode code,
                           const ScField *limit, const ScStatement *statement)
{
    ScReason *reason = sc_reason_new(in->arena, effect, code, statement);
    if (limit) {
        reason->limit = limit->key;
        reason->limit_location = sc_file_line_text(in->arena, limit->file, limit->line);
    }
    SC_EACH (const ScOutput, output, sc_slurm_model(in->cluster)->outputs)
        doubt_output(in, reason, output);
    SC_EACH (const ScReadError, error, in->cluster->records.read_errors) {
        if (error->kinds & SC_SLURM_CLUSTER_KINDS)
            sc_reason_doubt(in->arena, reason, SC_SAY(in->arena, sc_say_assume_unread_harmless));
    }
    return reason;
}

ScReason *sc_slurm_unknown_name(const ScForeignCase *in, ScCode code, const char *kind,
                                const ScForeignOption *option, const char *name, ScList known)
{
    ScReason *reason = sc_slurm_finding(
        in, SC_REJECTED, code, NULL, SC_SAY(in->arena, sc_say_no_such, .kind = kind, .text = name));
    const char *meant =
        known.length ? sc_text_nearest(name, (const char *const *)known.items) : NULL;
    if (meant)
        sc_reason_extend(reason, SC_SAY(in->arena, "{part}; did you mean {name}?", .name = meant));
    else if (known.length && known.length <= MOST_LISTED)
        sc_reason_extend(reason, SC_SAY(in->arena, "{part}; it has {names}", .names = known));
    const char *at = strstr(option->value.text, name);
    gsize start = at ? (gsize)(at - option->value.text) : 0;
    reason->location = at ? sc_location(&option->value, start, start + strlen(name))
                          : sc_location_whole(&option->value);
    return reason;
}

void sc_slurm_leave_unchecked(ScResult *result, const ScStatement *why)
{
    result->reasons = result->placement = result->assumptions = (ScList){0};
    result->tightest = NULL;
    result->grant = -1;
    sc_result_lead_with(result,
                        sc_reason_new(result->arena, SC_UNCHECKED, SC_CODE_FACT_MISSING, why));
}
