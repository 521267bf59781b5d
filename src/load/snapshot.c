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

/* The words of the command at one attempt, from 0. Empty if the row has no more ways to ask. */
static ScList words_of(ScArena *arena, const ScCommandReader *row, guint attempt, const char *user)
{
    g_auto(GStrv) choices = g_strsplit(row->arguments, "|", -1);
    ScList words = {0};
    if (attempt > 0 && attempt >= g_strv_length(choices))
        return words;
    const char *users = user ? row->one_user : row->all_users;
    g_autofree char *line = g_strjoin(" ", row->command, choices[attempt], users, NULL);
    g_auto(GStrv) fixed_words = NULL;
    g_shell_parse_argv(line, NULL, &fixed_words, NULL);
    for (char **word = fixed_words; word && *word; word++)
        sc_list_add(arena, &words, sc_strdup(arena, *word));
    if (user && users)
        sc_list_add(arena, &words, user);
    return words;
}

static const char *command_line(ScArena *arena, ScList words)
{
    ScList quoted = {0};
    SC_EACH (const char, word, words)
        sc_list_add(arena, &quoted, sc_text_shell_word(arena, word));
    return sc_list_join(arena, quoted, " ");
}

gboolean sc_snapshot_asks(const ScCommandReader *row, const char *command)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    for (guint attempt = 0;; attempt++) {
        ScList words = words_of(arena, row, attempt, NULL);
        if (!words.length || g_strcmp0(command_line(arena, words), command) == 0)
            return words.length > 0;
    }
}

/* Some commands fail with a message such as "No user group defined", which is an answer. */
static gboolean found_none(const ScCommandRun *run, const ScCommandReader *row)
{
    const char *message = run->stderr_start;
    return run->refused && !row->never_empty && g_str_has_prefix(message, "No ") &&
           (strstr(message, " found") || strstr(message, " defined"));
}

/* Stores what the command gave. Returns whether other options might give more. */
static gboolean collect(ScArena *arena, ScCommandRun *run, ScList words, ScAnswer *answer)
{
    g_autoptr(GError) error = run->error;
    g_autoptr(GString) output = run->output;
    const char *command = command_line(arena, words);
    if (error && !found_none(run, answer->row)) {
        answer->failure = answer->text ? NULL : sc_strdup(arena, error->message);
        return run->refused;
    }
    if (output->len && output->str[output->len - 1] != '\n')
        g_string_append_c(output, '\n');
    /* A single line is a header without rows, or a complaint about an option. */
    gboolean one_line = output->len && !strchr(output->str, '\n')[1];
    if ((!output->len || one_line) && answer->row->never_empty) {
        const char *what = one_line ? "only one line" : "nothing";
        answer->failure = answer->text ? NULL : sc_printf(arena, "%s printed %s", command, what);
        return TRUE;
    }
    answer->text = sc_printf(arena, "$ %s\n%s", command, output->str);
    answer->failure = NULL;
    return one_line;
}

/* Runs the commands of `wanted` together, and leaves in it those that are to be asked again. */
static gboolean ask(ScArena *arena, ScList *wanted, guint attempt, const char *user, GError **error)
{
    ScCommandRun *runs = SC_NEW_ARRAY(arena, ScCommandRun, wanted->length);
    ScList *words = SC_NEW_ARRAY(arena, ScList, wanted->length);
    ScList asked = {0};
    SC_EACH (const ScAnswer, answer, *wanted) {
        guint i = asked.length;
        words[i] = words_of(arena, answer->row, attempt, user);
        if (!words[i].length)
            continue;
        runs[i] = (ScCommandRun){.argv = (const char *const *)words[i].items,
                                 .output = g_string_new(NULL)};
        sc_list_add(arena, &asked, answer);
    }
    gboolean ran = sc_run_commands(runs, asked.length, error);
    *wanted = (ScList){0};
    for (guint i = 0; i < asked.length; i++) {
        if (collect(arena, &runs[i], words[i], asked.items[i]))
            sc_list_add(arena, wanted, asked.items[i]);
    }
    return ran;
}

gboolean sc_snapshot_take(ScArena *arena, const char *user, ScSnapshot *snapshot, GError **error)
{
    *snapshot = (ScSnapshot){.time = g_get_real_time() / G_USEC_PER_SEC};
    ScList wanted = {0};
    for (const ScCommandReader *row = sc_command_readers; row->command; row++) {
        if (!row->arguments || (!user && row->one_user && !row->all_users))
            continue;
        ScAnswer *answer = SC_MAKE(arena, ScAnswer, .row = row);
        sc_list_add(arena, &snapshot->answers, answer);
        if (row->one_user && user && !can_be_argument(user))
            answer->failure =
                sc_printf(arena, "%s was not run, because it would not accept %s as a user name",
                          row->command, sc_text_quote(arena, user));
        else
            sc_list_add(arena, &wanted, answer);
    }
    for (guint attempt = 0; wanted.length; attempt++) {
        if (!ask(arena, &wanted, attempt, user, error))
            return FALSE;
    }
    return TRUE;
}

void sc_snapshot_append_time(GString *out, const char *words, gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time);
    g_autofree char *text = moment ? g_date_time_format(moment, "%Y-%m-%dT%H:%M:%SZ") : NULL;
    g_string_append_printf(out, "%s %s\n", words, text ? text : "unknown");
}

void sc_snapshot_append_stamp(GString *out, gint64 time)
{
    g_autofree char *words = g_strdup_printf(SC_SNAPSHOT_MARK " %d", SC_SNAPSHOT_FORMAT);
    sc_snapshot_append_time(out, words, time);
}

void sc_snapshot_read(const ScSnapshot *snapshot, ScRecords *records)
{
    SC_EACH (const ScAnswer, answer, snapshot->answers) {
        if (!answer->text)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        sc_snapshot_append_stamp(text, snapshot->time);
        g_string_append(g_string_append(text, answer->text), SC_SNAPSHOT_END "\n");
        sc_read_output(records, text->str, answer->row->command, SC_RANK_LIVE);
    }
}

gboolean sc_answer_is_missed(const ScAnswer *answer, const ScRecords *records)
{
    const ScCommandReader *row = answer->row;
    return answer->failure && !row->dispensable && !(row->peers_lack && records->is_peer) &&
           !(row->same_as & sc_records_configured(records));
}

gboolean sc_read_live(ScRecords *records, const char *user, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScSnapshot snapshot;
    if (!sc_snapshot_take(arena, user ? user : g_get_user_name(), &snapshot, error))
        return FALSE;
    /* This output has just been taken, so an earlier --at does not put it in the future. */
    if (records->now > 0)
        snapshot.time = MIN(snapshot.time, records->now);
    sc_snapshot_read(&snapshot, records);
    SC_EACH (const ScAnswer, answer, snapshot.answers) {
        if (sc_answer_is_missed(answer, records))
            sc_read_error_add(records->arena, &records->read_errors,
                              (ScReadError){.file = "--live"}, "%s", answer->failure);
    }
    return TRUE;
}
