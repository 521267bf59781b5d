#include "eval/submit/submit.h"

#include "base/text.h"
#include "cluster/host_list.h"
#include "resreq/select.h"

#include <string.h>

enum { MOST_LISTED = 8 };

/* Where `word` stands in the value of `option`, which may be NULL. */
static ScLocation location_in(const ScOption *option, const char *word)
{
    const char *text = option ? option->value.text : "";
    gsize length = strlen(word);
    for (const char *at = strstr(text, word); option && at && length; at = strstr(at + 1, word)) {
        if ((at == text || g_ascii_isspace(at[-1])) && (!at[length] || g_ascii_isspace(at[length])))
            return sc_location(&option->value, (gsize)(at - text), (gsize)(at - text) + length);
    }
    return SC_NOWHERE;
}

/* Queues and applications are looked up in the same way. */
typedef struct {
    const char *word, *option;
    ScRecordKind kind;
    ScCode code;
    const char *automatic; /* a name that LSF defines by itself when it needs to; or NULL */
} ConfigKind;

static const ConfigKind queues = {"queue", "-q", SC_REC_QUEUE, SC_CODE_UNKNOWN_QUEUE, "default"};
static const ConfigKind applications = {"application", "-app", SC_REC_APPLICATION,
                                        SC_CODE_UNKNOWN_APPLICATION, NULL};

static const ScQueueConfig *find_config(ScEvaluation *eval, const ConfigKind *kind, ScList configs,
                                        const char *name)
{
    const ScQueueConfig *config = name ? sc_queue_config_find(configs, name) : NULL;
    ScCoverage coverage = eval->state->coverage[kind->kind];
    if (config || !name || coverage == SC_COVERS_NONE || g_strcmp0(name, kind->automatic) == 0)
        return config;
    ScList names = {0};
    SC_EACH (const ScQueueConfig, known, configs)
        sc_list_add(eval->arena, &names, known->name);
    ScLocation location = location_in(sc_request_find(eval->request, kind->option), name);
    gboolean refused = coverage >= SC_COVERS_PROBABLY_ALL && location.source;
    const char *sentence = refused ? sc_say_no_such : sc_say_nothing_known_of;
    ScDiag *diag = SC_DIAGNOSE(eval, refused ? SC_ERROR : SC_WARNING, kind->code, location,
                               sentence, .kind = kind->word, .text = name);
    /* If there are none at all, their file may only be missing from a copied directory. */
    diag->unsure = coverage < SC_COVERS_ALL || !configs.length;
    diag->kinds = SC_KIND(kind->kind);
    if (names.length && names.length <= MOST_LISTED)
        diag->hint = SC_WORDS(eval, sc_say_expected, .names = names);
    sc_diag_offer(&eval->result->diags, diag,
                  location.source ? sc_text_nearest(name, (const char *const *)names.items) : NULL);
    return NULL;
}

static void report_unknown_host(ScEvaluation *eval, const char *name, ScLocation location)
{
    const ScClusterState *state = eval->state;
    ScList names = sc_list_of_keys(eval->arena, state->host_groups);
    for (guint host = 0; host < state->host_count; host++)
        sc_list_add(eval->arena, &names, state->hosts[host].name);
    const char *meant = sc_text_nearest(name, (const char *const *)names.items);
    gboolean refused = state->hosts_listed && state->coverage[SC_REC_HOST_GROUP] == SC_COVERS_ALL;
    if (!refused && !meant) {
        SC_NOT_CHECKED(eval, sc_say_skip_host_group, .text = name);
        return;
    }
    const char *sentence = refused ? sc_say_no_such_host : sc_say_host_not_known;
    ScDiag *diag = SC_DIAGNOSE(eval, refused ? SC_ERROR : SC_WARNING, SC_CODE_UNKNOWN_HOST,
                               location, sentence, .text = name);
    diag->unsure = !state->host_groups_known;
    diag->kinds = SC_HOST_KINDS;
    diag->needs_host_list = TRUE;
    if (location.source && strcmp(location.source->option, "-m") == 0)
        sc_diag_offer(&eval->result->diags, diag, meant);
}

static void choose_host(ScEvaluation *eval, ScHostSet *chosen, const char *name,
                        ScLocation location)
{
    gboolean known = TRUE;
    sc_host_list_add(eval->state, chosen, name, &known);
    if (!known && eval->state->host_count && eval->result->diags.errors < MOST_LISTED)
        report_unknown_host(eval, name, location);
    /* A name that is not known here, or is of another cluster, might stand for any host. */
    if (!known || strchr(name, '@'))
        sc_host_set_fill(chosen, SC_MAYBE);
}

static void choose_hosts(ScEvaluation *eval)
{
    const ScRequest *request = eval->request;
    if (!request->hosts.length && !request->hostfile.length)
        return;
    ScHostSet *chosen = sc_host_set_new(eval->arena, eval->state->host_count);
    SC_EACH (const ScName, name, request->hosts)
        choose_host(eval, chosen, name->text, name->location);
    SC_EACH (const ScHostShare, share, request->hostfile)
        choose_host(eval, chosen, share->host,
                    sc_location_whole(&sc_request_find(request, "-hostfile")->value));
    eval->chosen_hosts = chosen;
}

void sc_resolve_names(ScEvaluation *eval)
{
    const ScClusterState *state = eval->state;
    const char *application = sc_request_value(eval->request, "-app");
    if (!application)
        application = sc_settings_value(&state->settings, "DEFAULT_APPLICATION");
    eval->queue = find_config(eval, &queues, state->queues, eval->result->queue);
    eval->application = find_config(eval, &applications, state->applications, application);
    choose_hosts(eval);
}
