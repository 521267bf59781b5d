#include "cli/why_reply.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "esub/settings.h"
#include "report/page.h"
#include "report/reply.h"

enum { MOST_NUMBERS = 20 };

typedef struct {
    const char *text;     /* about the first of the jobs */
    const char *first_id; /* or NULL */
    ScList other_ids;     /* at most MOST_NUMBERS */
    gint64 unlisted;      /* how many more there are */
    gboolean has_command;
} Answer;

static void warn(const char *id, const char *message)
{
    g_autoptr(GError) warning = NULL;
    sc_fail(&warning, SC_FAILURE_INPUT, "%s", message);
    if (id)
        g_prefix_error(&warning, "job %s: ", id);
    (void)sc_output_error(warning);
}

void sc_replies_add(ScReplies *replies, const ScResult *result)
{
    ScArena *arena = replies->arena;
    const char *id = result->job->id;
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (sc_reply_leaves_out(diag) && diag->severity != SC_NOTE)
            warn(id, diag->message);
    }
    if (!replies->by_text)
        replies->by_text = sc_text_table(arena);
    g_autofree char *key = sc_reply_without_number(result, replies->with_owners);
    Answer *answer = g_hash_table_lookup(replies->by_text, key);
    if (!answer) {
        const ScSuggestion *fix = sc_list_first(result->suggestions);
        GString *text = g_string_new(NULL);
        sc_report_reply(text, result, replies->with_owners);
        answer = SC_MAKE(arena, Answer, sc_string_finish(arena, text), sc_strdup(arena, id),
                         .has_command = fix && fix->commands.length);
        g_hash_table_insert(replies->by_text, sc_strdup(arena, key), answer);
        sc_list_add(arena, &replies->answers, answer);
    } else if (answer->other_ids.length == MOST_NUMBERS) {
        answer->unlisted++;
    } else if (id && g_strcmp0(id, answer->first_id) != 0) {
        sc_list_add_once(arena, &answer->other_ids, sc_strdup(arena, id));
    }
}

static void write_other_jobs(ScPage *page, const Answer *answer)
{
    ScArena *arena = page->arena;
    gboolean several = answer->other_ids.length > 1;
    const char *text = sc_printf(arena, "The same is true of job%s %s", several ? "s" : "",
                                 sc_list_join(arena, answer->other_ids, ", "));
    if (answer->unlisted)
        text = sc_printf(arena, "%s and " SC_COUNT " more", text, answer->unlisted);
    if (answer->has_command)
        text = sc_printf(arena, "%s. Run the command again with %s in place of %s", text,
                         several ? "each of these numbers" : "that number", answer->first_id);
    sc_page_gap(page);
    sc_page_wrap(page, 0, sc_printf(arena, "%s.", text));
}

/* The paths that name the cluster, and then LSF_ENVDIR, where the hook has its settings. */
static ScList settings_folders(ScArena *arena, const ScOptions *options)
{
    ScList folders = {0};
    char **words = (char **)options->cluster_options->pdata;
    for (; words[0] && words[1]; words += 2) {
        if (g_str_equal(words[0], "--cluster"))
            sc_list_add(arena, &folders, words[1]);
    }
    const char *paths = g_getenv("SLOTCALC_CLUSTER");
    const char *envdir = g_getenv("LSF_ENVDIR");
    if (!folders.length && paths)
        folders = sc_text_split(arena, paths, ":");
    if (envdir)
        sc_list_add(arena, &folders, envdir);
    return folders;
}

/* The first slotcalc.conf that is found counts. */
static const char *read_help_text(ScArena *arena, const ScOptions *options)
{
    ScList folders = settings_folders(arena, options);
    SC_EACH (const char, folder, folders) {
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            continue;
        ScHookSettings settings = sc_hook_settings_read(arena, folder);
        SC_EACH (const char, problem, settings.read_errors)
            warn(NULL, problem);
        if (settings.found)
            return settings.help_text;
    }
    return NULL;
}

gboolean sc_replies_print(const ScReplies *replies, const ScOptions *options, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ScPage page = {.out = out, .arena = replies->arena};
    SC_EACH (const Answer, answer, replies->answers) {
        g_string_append(g_string_append(out, out->len ? "\n" : ""), answer->text);
        if (answer->other_ids.length)
            write_other_jobs(&page, answer);
    }
    const char *help_text = read_help_text(replies->arena, options);
    if (help_text) {
        sc_page_gap(&page);
        sc_page_wrap(&page, 0, help_text);
    }
    return sc_output_write(out->str, error);
}
