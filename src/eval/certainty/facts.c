#include "eval/certainty/facts.h"

#include "eval/hosts/availability.h"

#include <string.h>

enum { DAY = SC_DAY_MINUTES * 60 };

#define HOST_OUTPUT_KINDS                                                                          \
    (SC_KIND(SC_REC_HOST_SIZE) | SC_KIND(SC_REC_HOST_STATE) | SC_KIND(SC_REC_HOST_DOWN))

/* What one verdict or reason depends on. */
typedef struct {
    ScEvaluation *eval;
    const ScReason *reason; /* NULL for a verdict that has no reasons */
    ScKinds kinds;
    gboolean can_run; /* it says that the job can run, which anything might disprove */
} Claim;

/* Whether `location`, such as "hosts.snapshot:12", lies in the output. */
static gboolean holds_location(const ScDataSource *source, const char *location)
{
    gsize length = strlen(source->file);
    if (!location || strncmp(location, source->file, length) != 0 || location[length] != ':')
        return FALSE;
    gint64 line = g_ascii_strtoll(location + length + 1, NULL, 10);
    return line >= source->output->line && line <= source->last_line;
}

static gboolean is_cited(const Claim *claim, const ScDataSource *source)
{
    const ScReason *reason = claim->reason;
    const ScCap *cap = reason && reason->effect == SC_WAITS ? reason->statement->cap : NULL;
    return (reason && holds_location(source, reason->limit_location)) ||
           (cap && cap->usage && holds_location(source, cap->usage->location));
}

/* Whether the output tells of the job's queue or application, or that there is no such one. */
static gboolean describes(const Claim *claim, const ScDataSource *source, ScRecordKind kind,
                          const ScQueueConfig *config)
{
    if (!config)
        return !(claim->eval->state->configured_kinds & SC_KIND(kind));
    return source->output->is_lost || g_hash_table_contains(source->names, config->name);
}

/* Another limit can only stop more jobs, unless it replaces the limit of the reason. */
static gboolean limits_matter(const Claim *claim, const ScDataSource *source)
{
    const ScReason *reason = claim->reason;
    return claim->can_run || !reason->limit || (source->cut && reason->grounds.replaceable) ||
           g_hash_table_contains(source->names, reason->limit);
}

static gboolean uses(const Claim *claim, const ScDataSource *source)
{
    const ScEvaluation *eval = claim->eval;
    ScKinds kinds = claim->kinds & source->needed_kinds;
    if (!source->output)
        return kinds != 0;
    if (!describes(claim, source, SC_REC_QUEUE, eval->queue))
        kinds &= ~SC_KIND(SC_REC_QUEUE);
    if (!describes(claim, source, SC_REC_APPLICATION, eval->application))
        kinds &= ~SC_KIND(SC_REC_APPLICATION);
    if (!limits_matter(claim, source))
        kinds &= ~SC_KIND(SC_REC_LIMIT);
    if (eval->state->from_hosts_option)
        kinds &= ~(HOST_OUTPUT_KINDS | SC_KIND(SC_REC_HOST_GPU));
    /* The configuration never tells which hosts are closed or down. */
    if (claim->reason && claim->reason->effect == SC_WAITS)
        kinds |= claim->reason->grounds.kinds & source->kinds & HOST_OUTPUT_KINDS;
    return kinds || (source->kinds && is_cited(claim, source));
}

static const ScStatement *flaw_of(ScEvaluation *eval, const ScDataSource *source)
{
    gint64 time = source->output->time;
    gint64 age = eval->context->time - time;
    if (source->cut)
        return SC_SAY(eval->arena, sc_say_assume_nothing_lost, .name = source->file);
    if (sc_time_is_future(time, eval->context->time))
        return SC_SAY(eval->arena, sc_say_assume_future_is_current, .name = source->file);
    if (time && age > DAY)
        return SC_SAY(eval->arena, sc_say_assume_unchanged, .name = source->file,
                      .count = age / DAY);
    return NULL;
}

static const char *sentence_for(const ScDataSource *source)
{
    if (source->output->is_lost)
        return sc_say_fact_lost;
    if (source->output->rank == SC_RANK_LIVE)
        return sc_say_fact_live_output;
    return source->cut ? sc_say_fact_cut_output : sc_say_fact_output;
}

static ScFact fact_of(ScEvaluation *eval, const ScDataSource *source)
{
    const ScOutput *output = source->output;
    if (!output)
        return (ScFact){source->file,
                        SC_SAY(eval->arena, sc_say_fact_configuration, .text = source->file), -1,
                        NULL};

    gboolean has_age = output->time && !sc_time_is_future(output->time, eval->context->time);
    const char *program = *output->program ? output->program : "a command";
    return (ScFact){source->file,
                    SC_SAY(eval->arena, sentence_for(source), .text = source->file, .name = program,
                           .part = sc_usage_age(eval, output->time)),
                    has_age ? MAX(eval->context->time - output->time, 0) : -1,
                    flaw_of(eval, source)};
}

gboolean sc_uses_host_gpus(const ScEvaluation *eval)
{
    return eval->result->size.gpus.max > 0 || eval->selects_by_gpus;
}

void sc_rest_on_gpu_listings(ScEvaluation *eval)
{
    if (!sc_uses_host_gpus(eval))
        return;
    SC_EACH (ScReason, reason, eval->result->reasons) {
        ScGrounds *grounds = &reason->grounds;
        gboolean is_about_hosts =
            reason->effect == SC_NEVER
                ? grounds->needs_host_list
                : reason->effect == SC_WAITS && (grounds->kinds & SC_KIND(SC_REC_HOST_DOWN));
        if (is_about_hosts && (!grounds->holds_without_gpus || eval->selects_by_gpus))
            grounds->kinds |= SC_KIND(SC_REC_HOST_GPU);
    }
}

/* Two outputs of one program, such as lshosts -w and lshosts -o, may be described alike. */
static gboolean is_listed(ScList facts, const ScFact *fact)
{
    for (guint i = facts.length; i-- > 0;) {
        const ScFact *other = facts.items[i];
        if (other->name != fact->name || other->age != fact->age)
            return FALSE;
        if (other->description->sentence == fact->description->sentence &&
            g_strcmp0(other->description->name, fact->description->name) == 0 &&
            !other->flaw == !fact->flaw)
            return TRUE;
    }
    return FALSE;
}

static void record(ScEvaluation *eval, const ScReason *reason, ScGrounds *grounds)
{
    Claim claim = {eval, reason, grounds->kinds, !reason || !sc_verdict_blocks(reason->effect)};
    if (claim.can_run)
        claim.kinds = SC_ALL_KINDS;
    else if (claim.kinds)
        claim.kinds |= SC_KIND(SC_REC_CONF) | SC_KIND(SC_REC_PARAMETERS);
    if (!sc_uses_host_gpus(eval))
        claim.kinds &= ~SC_KIND(SC_REC_HOST_GPU) | grounds->kinds;
    if (grounds->needs_host_list)
        claim.kinds |= SC_HOST_KINDS;
    if (!eval->application && !sc_request_find(eval->request, "-app"))
        claim.kinds &= ~SC_KIND(SC_REC_APPLICATION);
    SC_EACH (const ScDataSource, source, eval->state->sources) {
        if (!uses(&claim, source))
            continue;
        ScFact fact = fact_of(eval, source);
        /* GPUs that are missing from a list cannot stop a job that fits without them. */
        if (!fact.flaw && source->may_lack_gpus && reason && reason->effect != SC_FITS &&
            (grounds->kinds & SC_KIND(SC_REC_HOST_GPU)))
            fact.flaw = SC_SAY(eval->arena, sc_say_assume_all_gpus_listed, .name = source->file);
        if (!is_listed(grounds->facts, &fact))
            sc_list_add(eval->arena, &grounds->facts, SC_COPY(eval->arena, ScFact, &fact));
    }
}

void sc_record_facts(ScEvaluation *eval)
{
    SC_EACH (ScReason, reason, eval->result->reasons)
        record(eval, reason, &reason->grounds);
    if (!eval->result->reasons.length)
        record(eval, NULL, &eval->result->grounds);
}
