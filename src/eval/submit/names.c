#include "eval/submit/submit.h"

#include "base/text.h"
#include "eval/submit/chosen_hosts.h"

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

void sc_resolve_names(ScEvaluation *eval)
{
    const ScClusterState *state = eval->state;
    const char *application = sc_request_value(eval->request, "-app");
    if (!application)
        application = sc_settings_value(&state->settings, "DEFAULT_APPLICATION");
    const char *queue = eval->result->queue;
    eval->queue = queue ? g_hash_table_lookup(state->queues_by_name, queue) : NULL;
    if (!eval->queue)
        eval->queue = find_config(eval, &queues, state->queues, queue);
    eval->application = find_config(eval, &applications, state->applications, application);
    sc_choose_hosts(eval);
}
