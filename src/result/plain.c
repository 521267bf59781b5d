#include "result/plain.h"

#include "base/text.h"

#define SC_PLAIN_SENTENCE(name, text) {sc_say_##name, text, "", SC_RULE_NONE},
#define SC_PLAIN_UNCHECKED(name, text, commands) {sc_say_##name, text, commands, SC_RULE_NONE},
#define SC_PLAIN_RULE(constant, text) {sc_say_text, text, "", SC_RULE_##constant},
static const struct Row {
    const char *sentence, *plain, *commands;
    ScRule rule;
} rows[] = {
#include "result/plain.def"
};

static const struct Row *row_of(const ScStatement *statement)
{
    for (const struct Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (row->sentence == statement->sentence &&
            (!row->rule || sc_rules[row->rule].text == statement->text))
            return row;
    }
    return NULL;
}

static const char *replaced(ScArena *arena, const char *text, const char *from, const char *to)
{
    g_auto(GStrv) pieces = g_strsplit(text, from, -1);
    return sc_arena_own(arena, g_strjoinv(to, pieces), g_free);
}

const ScStatement *sc_plain(ScArena *arena, const ScStatement *statement)
{
    if (!statement)
        return NULL;
    const struct Row *row = row_of(statement);
    ScStatement *copy = SC_COPY(arena, ScStatement, statement);
    copy->sentence = row ? row->plain : statement->sentence;
    copy->in_reply = TRUE;
    /* A few sentences without placeholders are also used as the text of another. */
    const struct Row *inner =
        statement->text ? row_of(&(ScStatement){.sentence = statement->text}) : NULL;
    copy->text = inner ? inner->plain : statement->text;
    copy->location = "the cluster's configuration";
    copy->part = sc_plain(arena, statement->part);
    copy->parts = sc_plain_list(arena, statement->parts);
    return copy;
}

ScList sc_plain_list(ScArena *arena, ScList statements)
{
    ScList copies = {0};
    SC_EACH (const ScStatement, statement, statements)
        sc_list_add(arena, &copies, sc_plain(arena, statement));
    return copies;
}

static ScList commands_of(ScArena *arena, const char *text, const char *job_id)
{
    ScList patterns = sc_text_split(arena, text, ";");
    ScList commands = {0};
    const char *word = job_id ? sc_printf(arena, " %s", sc_text_shell_word(arena, job_id)) : "";
    SC_EACH (const char, pattern, patterns)
        sc_list_add(arena, &commands, replaced(arena, pattern, " JOBID", word));
    return commands;
}

ScList sc_plain_commands(ScArena *arena, const ScStatement *not_checked, const char *job_id)
{
    const struct Row *row = row_of(not_checked);
    return commands_of(arena, row ? row->commands : "", job_id);
}

ScList sc_plain_usual_commands(ScArena *arena, const char *scheduler_id, const char *job_id)
{
    static const char *const usual[][2] = {
        {"lsf", "bjobs -l JOBID"},
        {"slurm", "scontrol --details show job JOBID;scontrol show config;scontrol show node;"
                  "scontrol show partition;sacctmgr show qos -P;sacctmgr show assoc tree -P"},
        {"gridengine",
         "qstat -j JOBID;qhost;qconf -sc;qconf -srqs;qconf -sql | xargs -n 1 qconf -sq;"
         "qconf -spl | xargs -n 1 qconf -sp;qconf -sel | xargs -n 1 qconf -se"},
        {NULL, NULL}};
    return commands_of(arena, sc_text_lookup(usual, scheduler_id, ""), job_id);
}
