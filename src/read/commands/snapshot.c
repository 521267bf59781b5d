#include "read/commands/snapshot.h"

#include "base/command.h"
#include "base/text.h"
#include "read/commands/output.h"

#include <string.h>

enum { MOST_WORDS = 4 };

typedef struct {
    const char *words[MOST_WORDS];
    gboolean per_user;
    const char *user_option; /* what precedes one user's name, if anything */
    const char *everyone;    /* what asks for all users, if anything */
} Question;

/* -w keeps names whole, and -X keeps a condensed group from standing for its hosts. */
static const Question questions[] = {
    {.words = {"lsid"}},
    {.words = {"lsinfo", "-w"}},
    {.words = {"lshosts", "-w"}},
    {.words = {"lshosts", "-o", "HOST_NAME nprocs ncores nthreads maxtmp"}},
    {.words = {"lsload", "-w"}},
    {.words = {"bhosts", "-w", "-X"}},
    {.words = {"bhosts", "-aff"}},
    {.words = {"bmgroup", "-w"}},
    {.words = {"bqueues", "-l"}},
    {.words = {"bapp", "-l"}},
    {.words = {"bparams", "-a"}},
    {.words = {"bugroup", "-w"}},
    {.words = {"busers", "-w"}, .per_user = TRUE, .everyone = "all"},
    {.words = {"blimits", "-a", "-w"}, .per_user = TRUE, .user_option = "-u"},
};

/* LSF's commands know no "--", and take a word with blanks for a list of names. */
static gboolean can_be_argument(const char *user)
{
    for (const char *c = user; *c; c++) {
        if (*c == ' ' || g_ascii_iscntrl(*c))
            return FALSE;
    }
    return *user && *user != '-';
}

static ScQueryRun prepare(ScArena *arena, const Question *question, const char *user)
{
    ScList words = {0};
    for (const char *const *word = question->words; *word; word++)
        sc_list_add(arena, &words, *word);
    if (user && question->user_option)
        sc_list_add(arena, &words, question->user_option);
    const char *whom = user ? user : question->everyone;
    if (question->per_user && whom)
        sc_list_add(arena, &words, whom);
    GString *text = g_string_new("$");
    SC_EACH (const char, word, words)
        g_string_append_printf(text, " %s", sc_text_shell_word(arena, word));
    return (ScQueryRun){.argv = (const char *const *)words.items,
                        .output = g_string_append_c(text, '\n')};
}

static void collect(ScArena *arena, ScQueryRun *run, ScSnapshot *snapshot)
{
    if (run->error) {
        sc_list_add(arena, &snapshot->failures, sc_strdup(arena, run->error->message));
        g_error_free(run->error);
        g_string_free(run->output, TRUE);
        return;
    }
    if (run->output->str[run->output->len - 1] != '\n')
        g_string_append_c(run->output, '\n');
    ScAnswer answer = {run->argv[0], sc_string_finish(arena, run->output)};
    sc_list_add(arena, &snapshot->answers, SC_COPY(arena, ScAnswer, &answer));
}

gboolean sc_snapshot_take(ScArena *arena, const char *user, ScSnapshot *snapshot, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    *snapshot = (ScSnapshot){.stamp = sc_printf(arena, "# slotcalc snapshot 1 %s\n", time)};
    ScQueryRun runs[G_N_ELEMENTS(questions)] = {0};
    gsize count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(questions); i++) {
        if (questions[i].per_user && user && !can_be_argument(user))
            sc_list_add(arena, &snapshot->failures,
                        sc_printf(arena, "%s was not run: it would not take %s for a user's name",
                                  questions[i].words[0], sc_text_quote(arena, user)));
        else
            runs[count++] = prepare(arena, &questions[i], user);
    }
    gboolean ran = sc_query_run_all(runs, count, error);
    for (gsize i = 0; i < count; i++)
        collect(arena, &runs[i], snapshot);
    return ran;
}

void sc_snapshot_read(const ScSnapshot *snapshot, ScRecords *records)
{
    SC_EACH (const ScAnswer, answer, snapshot->answers) {
        g_autofree char *text = g_strconcat(snapshot->stamp, answer->text, NULL);
        sc_read_output(records, text, answer->program, SC_RANK_LIVE);
    }
    SC_EACH (const char, failure, snapshot->failures)
        sc_read_error_add(records->arena, &records->read_errors, (ScReadError){.file = "--live"},
                          "%s", failure);
}

gboolean sc_read_live(ScRecords *records, const char *user, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScSnapshot snapshot;
    if (!sc_snapshot_take(arena, user ? user : g_get_user_name(), &snapshot, error))
        return FALSE;
    sc_snapshot_read(&snapshot, records);
    return TRUE;
}
