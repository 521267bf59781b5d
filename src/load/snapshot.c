/* Runs the query commands, and collects their output. */
#include "load/snapshot.h"

#include "base/command.h"
#include "base/text.h"
#include "load/readers.h"
#include "read/commands/transcript.h"

/* LSF's commands have no "--" to end the options, and read a word with blanks as several names. */
static gboolean can_be_argument(const char *user)
{
    for (const char *c = user; *c; c++) {
        if (*c == ' ' || g_ascii_iscntrl(*c))
            return FALSE;
    }
    return *user && *user != '-';
}

static ScCommandRun prepare(ScArena *arena, const ScCommandReader *row, const char *user)
{
    const char *users = user ? row->one_user : row->all_users;
    g_autofree char *line = g_strjoin(" ", row->command, row->arguments, users, NULL);
    g_auto(GStrv) fixed_words = NULL;
    g_shell_parse_argv(line, NULL, &fixed_words, NULL);
    ScList words = {0};
    for (char **word = fixed_words; word && *word; word++)
        sc_list_add(arena, &words, sc_strdup(arena, *word));
    if (user && users)
        sc_list_add(arena, &words, user);
    GString *text = g_string_new("$");
    SC_EACH (const char, word, words)
        g_string_append_printf(text, " %s", sc_text_shell_word(arena, word));
    return (ScCommandRun){.argv = (const char *const *)words.items,
                          .output = g_string_append_c(text, '\n')};
}

static void collect(ScArena *arena, ScCommandRun *run, ScSnapshot *snapshot)
{
    if (run->error) {
        sc_list_add(arena, &snapshot->failures, sc_strdup(arena, run->error->message));
        g_error_free(run->error);
        g_string_free(run->output, TRUE);
        return;
    }
    if (run->output->str[run->output->len - 1] != '\n')
        g_string_append_c(run->output, '\n');
    SC_ADD(arena, &snapshot->answers, ScCommandOutput, run->argv[0],
           sc_string_finish(arena, run->output));
}

gboolean sc_snapshot_take(ScArena *arena, const char *user, ScSnapshot *snapshot, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    *snapshot = (ScSnapshot){
        .output_time = sc_printf(arena, SC_SNAPSHOT_MARK " %d %s\n", SC_SNAPSHOT_FORMAT, time)};
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(ScCommandRun));
    for (const ScCommandReader *row = sc_command_readers; row->command; row++) {
        if (row->one_user && user && !can_be_argument(user)) {
            sc_list_add(arena, &snapshot->failures,
                        sc_printf(arena,
                                  "%s was not run, because it would not accept %s as a user name",
                                  row->command, sc_text_quote(arena, user)));
        } else if (row->arguments) {
            ScCommandRun run = prepare(arena, row, user);
            g_array_append_val(runs, run);
        }
    }
    gboolean ran = sc_run_commands((ScCommandRun *)runs->data, runs->len, error);
    for (guint i = 0; i < runs->len; i++)
        collect(arena, &g_array_index(runs, ScCommandRun, i), snapshot);
    return ran;
}

void sc_snapshot_read(const ScSnapshot *snapshot, ScRecords *records)
{
    SC_EACH (const ScCommandOutput, answer, snapshot->answers) {
        g_autofree char *text = g_strconcat(snapshot->output_time, answer->text, NULL);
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
