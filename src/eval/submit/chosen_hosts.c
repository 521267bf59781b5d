#include "eval/submit/chosen_hosts.h"

#include "base/text.h"
#include "cluster/host_list.h"
#include "eval/submit/refuse.h"

enum { MOST_REPORTED = 8 };

static void report_unknown_host(ScEvaluation *eval, const char *name, ScLocation location)
{
    const ScClusterState *state = eval->state;
    ScList names = sc_list_of_keys(eval->arena, state->host_groups);
    for (guint host = 0; host < state->host_count; host++)
        sc_list_add(eval->arena, &names, state->hosts[host].name);
    const char *meant = sc_text_nearest(name, (const char *const *)names.items);
    gboolean refused = state->hosts_listed && state->coverage[SC_REC_HOST_GROUP] == SC_COVERS_ALL &&
                       sc_reading(eval, SC_RULE_NO_OTHER_NAMES) == 0;
    if (!refused && !meant) {
        SC_NOT_CHECKED(eval, sc_say_skip_host_group, .text = name);
        return;
    }
    const char *sentence = refused ? sc_say_no_such_host : sc_say_host_not_known;
    ScDiag *diag = SC_DIAGNOSE(eval, refused ? SC_ERROR : SC_WARNING, SC_CODE_UNKNOWN_HOST,
                               location, sentence, .text = name);
    diag->unsure = !state->host_groups_known;
    diag->kinds = SC_HOST_KINDS | SC_KIND(SC_REC_HOST_PARTITION) | SC_KIND(SC_REC_HOST_ALIASES);
    diag->needs_host_list = TRUE;
    if (location.source && strcmp(location.source->option, "-m") == 0)
        sc_diag_offer(&eval->result->diags, diag, meant);
}

static void choose_host(ScEvaluation *eval, ScHostSet *chosen, const char *name,
                        ScLocation location)
{
    gboolean known = TRUE;
    gboolean had_all = chosen->has_all;
    if (!sc_spend(eval, MAX(sc_host_pattern_count(name), 1), 300))
        return;
    sc_host_list_add(eval->state, chosen, name, &known);
    /* It is documented only for a group that "all" takes the job out of the queue's hosts. */
    if (!g_hash_table_contains(eval->state->host_groups, name) &&
        !(g_ascii_strcasecmp(name, "all") == 0 && eval->queue_hosts &&
          sc_reading(eval, SC_RULE_BARE_ALL)))
        chosen->has_all = had_all;
    if (!known && !eval->state->host_groups_known && eval->queue_hosts &&
        sc_reading(eval, SC_RULE_GROUP_WITHOUT_ALL))
        chosen->has_all = TRUE;
    if (!known && eval->state->host_count && eval->result->diags.errors < MOST_REPORTED)
        report_unknown_host(eval, name, location);
    if (strchr(name, '@') && eval->caveats.length < MOST_REPORTED)
        sc_list_add(eval->arena, &eval->caveats,
                    SC_SAY(eval->arena, sc_say_caveat_remote_host, .name = name));
    /* A name that is not known here, or is of another cluster, might stand for any host. */
    if (!known || strchr(name, '@'))
        sc_host_set_fill(chosen, SC_MAYBE);
}

static ScFirstHosts first_hosts_of_job(ScEvaluation *eval)
{
    const char *list = sc_request_value(eval->request, "-m");
    return sc_host_list_first_hosts(eval->arena, eval->state,
                                    sc_text_split(eval->arena, list ? list : "", SC_BLANKS));
}

void sc_choose_hosts(ScEvaluation *eval)
{
    const ScRequest *request = eval->request;
    if (eval->queue) {
        eval->queue_hosts = eval->queue->hosts;
        eval->first_hosts = eval->queue->first_hosts;
    }
    eval->chosen_hosts = eval->context->allowed_hosts;
    if (!request->hosts.length && !request->hostfile.length)
        return;
    ScHostSet *chosen = sc_host_set_new(eval->arena, eval->state->host_count);
    SC_EACH (const ScName, name, request->hosts)
        choose_host(eval, chosen, name->text, name->location);
    SC_EACH (const ScHostShare, share, request->hostfile)
        choose_host(eval, chosen, share->host,
                    sc_location_whole(&sc_request_find(request, "-hostfile")->value));
    eval->chosen_hosts = chosen;
    if (chosen->has_all)
        eval->queue_hosts = NULL;
    ScFirstHosts own = first_hosts_of_job(eval);
    if (own.marked || (eval->first_hosts.marked && sc_reading(eval, SC_RULE_FIRST_HOST_OF_QUEUE)))
        eval->first_hosts = own;
}

static gboolean may_be_in_queue(const ScEvaluation *eval, const ScHostSet *hosts)
{
    if (!eval->state->hosts_listed && hosts->unlisted && eval->queue_hosts->unlisted)
        return TRUE;
    for (guint host = 0; host < eval->state->host_count; host++) {
        if (sc_host_set_has(hosts, host) && sc_host_set_has(eval->queue_hosts, host))
            return TRUE;
    }
    return hosts->has_remote && (eval->queue->borrows || eval->queue->forwards);
}

/* A host that -m names, by itself or by a group, and that is not in the queue; or NULL. */
static const char *host_outside_queue(ScEvaluation *eval)
{
    ScHostSet *named = sc_host_set_new(eval->arena, eval->state->host_count);
    SC_EACH (const ScName, name, eval->request->hosts) {
        if (strcmp(name->text, "others") != 0)
            sc_host_list_add(eval->state, named, name->text, &(gboolean){TRUE});
    }
    for (guint host = 0; host < eval->state->host_count; host++) {
        if (sc_host_set_has(named, host) == SC_YES && !sc_host_set_has(eval->queue_hosts, host))
            return eval->state->hosts[host].name;
    }
    return NULL;
}

static ScReason *refuse_hosts(ScEvaluation *eval, const char *sentence, const char *host)
{
    ScReason *reason =
        sc_refuse_job(eval, SC_CODE_QUEUE_HOSTS, "HOSTS", eval->queue->hosts_location,
                      SC_SAY(eval->arena, sentence, .queue = eval->queue->name, .name = host));
    reason->grounds.kinds |= SC_HOST_KINDS;
    reason->grounds.needs_host_list = TRUE;
    return reason;
}

/* For IBM LSF it is enough that one of the hosts, and one of the first hosts, is in the queue. */
void sc_check_chosen_hosts(ScEvaluation *eval, const ScQueueConfig *queue)
{
    if (!eval->chosen_hosts || !eval->queue_hosts || eval->context->allowed_hosts)
        return;
    const ScHostSet *first = eval->first_hosts.marked;
    const char *outside = eval->state->is_peer ? host_outside_queue(eval) : NULL;
    if (!may_be_in_queue(eval, eval->chosen_hosts))
        refuse_hosts(eval, sc_say_hosts_not_in_queue, NULL);
    else if (first && first != queue->first_hosts.marked && !may_be_in_queue(eval, first))
        refuse_hosts(eval, sc_say_first_hosts_not_in_queue, NULL)->lsf_text =
            sc_say_lsf_first_hosts;
    else if (outside)
        sc_reason_uses(refuse_hosts(eval, sc_say_host_not_in_queue, outside),
                       SC_RULE_ALL_HOSTS_IN_QUEUE);
}
