/* Separates slotcalc's own options from bsub's, and loads the cluster that they describe. */
#include "cli/options.h"

#include "base/error.h"
#include "base/text.h"
#include "load/cluster.h"
#include "load/context.h"
#include "load/readers.h"
#include "load/snapshot.h"
#include "report/fields.h"
#include "sched/slurm_cluster/conf.h"
#include "sched/verdict/scheduler_rules.h"

#include <string.h>
#include <unistd.h>

static gboolean terminal_wants_color(void)
{
    const char *no_color = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static gboolean set_color(ScOptions *options, const char *when, GError **error)
{
    static const char *const choices[] = {"auto", "always", "never", NULL};
    options->color =
        strcmp(when, "always") == 0 || (strcmp(when, "auto") == 0 && terminal_wants_color());
    return g_strv_contains(choices, when) ||
           sc_fail(error, SC_FAILURE_USAGE, "--color takes auto, always or never, not \"%s\"",
                   when);
}

/* The hook is left out: it is chosen before any option is read. */
static ScMode mode_named(const char *word)
{
    for (ScMode mode = 0; mode < SC_MODES; mode++) {
        if (mode != SC_MODE_ESUB && g_strcmp0(sc_modes[mode].name, word) == 0)
            return mode;
    }
    return SC_MODE_CHECK;
}

static gboolean set_mode(ScOptions *options, const char *name, GError **error)
{
    if (options->mode != SC_MODE_CHECK && options->mode != mode_named(name))
        return sc_fail(error, SC_FAILURE_USAGE, "give %s or %s, not both",
                       sc_modes[options->mode].name, name);
    options->mode = mode_named(name);
    return TRUE;
}

static gboolean apply(ScOptions *options, const ScOwnOption *option, const char *value,
                      GError **error)
{
    if (option->noun && !*value)
        return sc_fail(error, SC_FAILURE_USAGE, "%s needs a %s", option->name, option->noun);
    if (option->store == SC_STORE_MODE)
        return set_mode(options, option->name, error);
    if (option->store == SC_STORE_COLOR)
        return set_color(options, value, error);
    if (option->store == SC_STORE_FLAG) {
        G_STRUCT_MEMBER(gboolean, options, option->offset) = TRUE;
    } else if (option->store == SC_STORE_TEXT) {
        G_STRUCT_MEMBER(const char *, options, option->offset) = value;
    } else if (option->store == SC_STORE_CLUSTER) {
        g_ptr_array_add(options->cluster_options, (char *)option->name);
        g_ptr_array_add(options->cluster_options, (char *)value);
    }
    return TRUE;
}

static gboolean fail_unrecognized(const ScOptions *options, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const ScOwnOption *option = sc_own_options; option->name; option++)
        g_ptr_array_add(names, (char *)option->name);
    g_ptr_array_add(names, NULL);
    const char *meant = sc_option_named(name + 1)
                            ? name + 1
                            : sc_text_nearest(name, (const char *const *)names->pdata);
    const char *command = sc_modes[options->mode].name;
    if (meant)
        return sc_fail(error, SC_FAILURE_USAGE, "unrecognized option %s; did you mean %s?", name,
                       meant);
    return sc_fail(error, SC_FAILURE_USAGE, "unrecognized option %s; see slotcalc %s%s--help", name,
                   command ? command : "", command ? " " : "");
}

/* Reads the option at `**cursor`, adds it to `given`, and leaves the cursor on its last word. */
static gboolean read_own(ScOptions *options, char ***cursor, GPtrArray *given, GError **error)
{
    const char *word = **cursor;
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    const ScOwnOption *option = sc_own_options;
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    if (!option->name)
        return fail_unrecognized(options, name, error);
    g_ptr_array_add(given, (gpointer)option);
    if (!option->value)
        return equals ? sc_fail(error, SC_FAILURE_USAGE, "%s takes no value", name)
                      : apply(options, option, "", error);
    if (!equals && !(*cursor)[1])
        return sc_fail(error, SC_FAILURE_USAGE, "%s needs a value", name);
    return apply(options, option, equals ? equals + 1 : *++*cursor, error);
}

/* The options of a check are accepted here for every command. The command may still refuse them. */
static gboolean check_mode(const ScOptions *options, const GPtrArray *given, GError **error)
{
    for (guint i = 0; i < given->len; i++) {
        const ScOwnOption *option = given->pdata[i];
        if (sc_option_is_for(option, options->mode) || sc_option_is_for(option, SC_MODE_CHECK))
            continue;
        return sc_fail(error, SC_FAILURE_USAGE, "%s is only for slotcalc %s%s", option->name,
                       sc_modes[g_bit_nth_lsf(option->modes, -1)].name,
                       g_str_equal(option->name, "--output") ? "; bsub's option is -o" : "");
    }
    return TRUE;
}

/* FALSE if `word` starts the job's own command line. */
static gboolean read_plain_word(ScOptions *options, char *word)
{
    gboolean is_first = !options->arguments->len && !options->named_bsub && !options->scripts->len;
    if (options->mode != SC_MODE_CHECK)
        g_ptr_array_add(options->arguments, word);
    else if (is_first && mode_named(word) != SC_MODE_CHECK)
        options->mode = mode_named(word);
    else if (is_first && (strcmp(word, "bsub") == 0 || g_str_has_suffix(word, "/bsub")))
        options->named_bsub = TRUE;
    else if (options->each)
        g_ptr_array_add(options->scripts, word);
    else
        return FALSE;
    return TRUE;
}

static gboolean check_each(const ScOptions *options, GError **error)
{
    if (options->mode != SC_MODE_CHECK)
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--each checks job scripts, and goes with no other command");
    if (g_strv_contains((const char *const *)options->arguments->pdata, "-pack"))
        return sc_fail(error, SC_FAILURE_USAGE, "give --each or -pack, not both");
    return options->scripts->len ||
           sc_fail(error, SC_FAILURE_USAGE, "--each needs the names of job scripts after it");
}

gboolean sc_options_parse(ScOptions *options, char **arguments, GError **error)
{
    *options = (ScOptions){.cluster_options = g_ptr_array_new(),
                           .color = terminal_wants_color(),
                           .scripts = g_ptr_array_new(),
                           .arguments = g_ptr_array_new()};
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    char **cursor = arguments;
    for (; *cursor && strcmp(*cursor, "--") != 0; cursor++) {
        char *word = *cursor;
        const ScOptionSpec *spec = sc_option_named(word);
        if (g_str_has_prefix(word, "--")) {
            if (!read_own(options, &cursor, given, error))
                return FALSE;
        } else if (spec && (spec->flags & SC_OPT_SUBMITS_NOTHING)) {
            *(strcmp(word, "-V") == 0 ? &options->version : &options->help) = TRUE;
        } else if (word[0] == '-' && word[1]) {
            g_ptr_array_add(options->arguments, word);
            /* An unknown option might take a value, so a plain word after it is not taken as the
             * start of the job's command. */
            if (cursor[1] &&
                (sc_option_takes_next(word) || (!sc_option_match(word) && cursor[1][0] != '-')))
                g_ptr_array_add(options->arguments, *++cursor);
        } else if (!read_plain_word(options, word)) {
            break;
        }
    }
    options->option_words = options->arguments->len;
    /* Any word that is left after --each is "--", or a script that follows it. */
    for (cursor += options->each && *cursor; *cursor; cursor++)
        g_ptr_array_add(options->each ? options->scripts : options->arguments, *cursor);
    g_ptr_array_add(options->arguments, NULL);
    g_ptr_array_add(options->cluster_options, NULL);
    if (options->json && options->field)
        return sc_fail(error, SC_FAILURE_USAGE, "give --json or --print, not both");
    if (options->help || options->version)
        return TRUE;
    if (options->each && !check_each(options, error))
        return FALSE;
    if (options->reply && (options->audit || options->explain || !sc_options_want_report(options)))
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--reply prints a text for the job's owner, so it does not go with --json, "
                       "--print, --explain or --audit");
    options->context.without_fixes =
        options->mode == SC_MODE_CHECK && options->field && !sc_field_needs_fixes(options->field);
    return check_mode(options, given, error) &&
           sc_read_time(options->at, &options->context.time, error);
}

static gboolean load(ScOptions *options, const char *only_user, const char *text, const char *name,
                     GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(ScCluster) cluster =
        sc_read_cluster_records((const char *const *)options->cluster_options->pdata,
                                (const char *const *)environment, only_user, error);
    if (!cluster)
        return FALSE;
    cluster->records.now = options->context.time;
    if (options->live && !sc_read_live(&cluster->records, options->user, error))
        return FALSE;
    if (text) {
        sc_read_output(&cluster->records, text, name, SC_RANK_SAVED);
        sc_slurm_conf_report_stray(&cluster->records, name, text);
    }
    if (!sc_cluster_finish_any(cluster, error))
        return FALSE;
    options->context.user = sc_read_user(cluster->arena, options->user, cluster);
    options->cluster = g_steal_pointer(&cluster);
    return TRUE;
}

gboolean sc_options_load(ScOptions *options, const char *text, const char *name, GError **error)
{
    return load(options, NULL, text, name, error);
}

gboolean sc_options_load_for(ScOptions *options, const ScRequest *request, GError **error)
{
    /* A job with -user is judged for that user and for the one who submits it. */
    g_autofree char *only_user =
        sc_request_value(request, "-user") ? NULL : sc_account_name(options->user);
    return load(options, only_user, NULL, NULL, error);
}

gboolean sc_options_want_report(const ScOptions *options)
{
    return !options->json && !options->field;
}

void sc_options_clear(ScOptions *options)
{
    sc_cluster_free(options->cluster);
    g_clear_pointer(&options->cluster_options, g_ptr_array_unref);
    g_clear_pointer(&options->scripts, g_ptr_array_unref);
    g_clear_pointer(&options->arguments, g_ptr_array_unref);
}
