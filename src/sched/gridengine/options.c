/* qsub's options. Each is a whole word, and its values are the next words. */
#include "sched/gridengine/gridengine.h"

#include "base/text.h"
#include "request/words.h"
#include "sched/option_helpers.h"

#include <string.h>

static const ScForeignSpec specs[] = {
    {"-@", NULL, SC_TAKES_VALUE | SC_CHANGES_SIZE, NULL},
    {"-ac", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"-b", NULL, SC_TAKES_VALUE, ""},
    {"-C", NULL, SC_TAKES_VALUE, ""},
    {"-clear", NULL, 0, ""},
    {"-cwd", NULL, 0, ""},
    {"-dc", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"-h", NULL, 0, "-H"},
    {"-hard", NULL, SC_ALL_COUNT, ""},
    {"-i", NULL, SC_TAKES_VALUE, "-i"},
    {"-jc", NULL, SC_TAKES_VALUE | SC_CHANGES_SIZE, NULL},
    {"-jsv", NULL, SC_TAKES_VALUE | SC_CHANGES_SIZE, NULL},
    {"-l", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"-M", NULL, SC_TAKES_VALUE, "-u"},
    {"-masterl", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"-P", NULL, SC_TAKES_VALUE, "-P"},
    {"-par", NULL, SC_TAKES_VALUE | SC_CHANGES_SIZE, NULL},
    {"-sc", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"-soft", NULL, SC_ALL_COUNT, ""},
    {"-V", NULL, 0, ""},
    {"-v", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"-wd", NULL, SC_TAKES_VALUE, "-cwd"},
    // clang-format off
    SC_VALUE("-A"), SC_VALUE("-a"), SC_VALUE("-ar"), SC_VALUE("-binding"), SC_VALUE("-c"),
    SC_VALUE("-ckpt"), SC_VALUE("-display"), SC_VALUE("-dl"), SC_VALUE("-e"), SC_VALUE("-hold_jid"),
    SC_VALUE("-hold_jid_ad"), SC_VALUE("-j"), SC_VALUE("-js"), SC_VALUE("-m"), SC_VALUE("-masterq"),
    SC_VALUE("-mbind"), SC_VALUE("-N"), SC_VALUE("-now"), SC_VALUE("-o"), SC_VALUE("-p"),
    SC_VALUE("-pe"), SC_VALUE("-pty"), SC_VALUE("-q"), SC_VALUE("-R"), SC_VALUE("-r"),
    SC_VALUE("-rdi"), SC_VALUE("-rou"), SC_VALUE("-S"), SC_VALUE("-shell"), SC_VALUE("-sync"),
    SC_VALUE("-t"), SC_VALUE("-tc"), SC_VALUE("-tcon"), SC_VALUE("-umask"), SC_VALUE("-w"),
    SC_VALUE("-xd"),
    SC_SWITCH("-help"), SC_SWITCH("-noshell"), SC_SWITCH("-nostdin"), SC_SWITCH("-notify"),
    SC_SWITCH("-terse"), SC_SWITCH("-verbose"), SC_SWITCH("-verify"),
    // clang-format on
    {0},
};

static guint count_values(const ScForeignSpec *spec, const ScSource *next)
{
    static const char *const binders[] = {"env", "pe", "set", NULL};
    if (strcmp(spec->name, "-pe") == 0 ||
        (strcmp(spec->name, "-binding") == 0 && next && g_strv_contains(binders, next->text)))
        return 2;
    return spec->flags & SC_TAKES_VALUE;
}

static const ScSource *pbs_resources(ScList words)
{
    for (guint i = 1; i < words.length; i++) {
        const ScSource *word = words.items[i];
        if (strcmp(((const ScSource *)words.items[i - 1])->text, "-l") == 0 &&
            g_regex_match_simple("(^|,)(nodes|select|procs|ncpus|walltime|pmem)=", word->text,
                                 G_REGEX_RAW, 0))
            return word;
    }
    return NULL;
}

static guint read_words(ScForeign *job, ScList words, ScOrigin origin)
{
    const ScSource *of_pbs = pbs_resources(words);
    if (of_pbs) {
        sc_warn_of_pbs(job, sc_location_whole(of_pbs));
        return words.length;
    }
    for (guint index = 0; index < words.length; index++) {
        const ScSource *word = words.items[index];
        if (word->text[0] != '-' || !word->text[1])
            return index;
        if (strcmp(word->text, "--") == 0)
            return index + 1;
        const ScForeignSpec *spec = sc_foreign_spec(&sc_grid_engine, word->text);
        if (!spec) {
            sc_refuse_unknown(job, word, strlen(word->text));
            break;
        }
        guint count = count_values(spec, words.items[index + 1]);
        if (index + count >= words.length) {
            if (index + 1 == words.length)
                sc_report_missing_value(job->request, word);
            else
                sc_diag(&job->request->diags, SC_ERROR, SC_CODE_MISSING_VALUE,
                        sc_location_whole(word), "%s needs two values, as in -pe mpi 8",
                        word->text);
            break;
        }
        ScSource value = *(const ScSource *)words.items[index + MIN(count, 1)];
        if (count != 1)
            value.text = count ? sc_printf(job->arena, "%s %s", value.text,
                                           ((const ScSource *)words.items[index + 2])->text)
                               : "";
        sc_foreign_add(job, spec, value, origin);
        index += count;
    }
    return words.length;
}

/* Tells "# -pe smp 4" from a comment that explains an option. */
static gboolean is_lone_qsub_option(const char *text)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScList words = sc_text_split(arena, sc_strndup(arena, text, strcspn(text, "#")), SC_BLANKS);
    const char *name = sc_list_first(words);
    const char *last = sc_list_last(words);
    if (g_strcmp0(name, "-pe") == 0)
        return words.length == 3 && strchr(G_CSET_DIGITS "-", *last);
    if (g_strcmp0(name, "-l") == 0)
        return words.length == 2 && strchr(last, '=');
    const ScForeignSpec *spec =
        name && words.length <= 2 ? sc_foreign_spec(&sc_grid_engine, name) : NULL;
    return spec && words.length == 1U + (spec->flags & SC_TAKES_VALUE);
}

static gsize prefix_length(const char *line, gboolean only_own)
{
    const char *end = line + strspn(line, " \t");
    gboolean has_hash = *end == '#';
    end += has_hash;
    const char *dollar = end + strspn(end, " \t");
    end = *dollar == '$' ? dollar + 1 : end;
    const char *rest = end + strspn(end, " \t");
    if (!sc_starts_with_dash(rest) || (!has_hash && *dollar != '$'))
        return 0;
    /* Without the "$", only -pe shows that the line is for qsub. Other schedulers have the rest. */
    if (only_own && *dollar != '$' && !strstr(line, "-pe"))
        return 0;
    return (has_hash && *dollar == '$') || is_lone_qsub_option(rest) ? (gsize)(end - line) : 0;
}

const ScScheduler sc_grid_engine = {
    .id = "gridengine",
    .name = "Grid Engine",
    .command = "qsub",
    .nouns = {"slot", "host", "queue", "slot"},
    .counts_threads = TRUE,
    .unknown_rules = "the queues' rules, resource quotas, and the defaults in sge_request files",
    .job_command = "qstat -j JOBID",
    .cancel_command = "qdel",
    .own_words =
        "job_info|Grid Engine|qstat|qacct|qconf|qhost|qsub|job-ID +prior|MEMTOT|allocation_rule",
    .prefix = "#$",
    .joiner = " ",
    .specs = specs,
    .read_words = read_words,
    .interpret = sc_grid_engine_interpret,
    .binary_option = "-b",
    .prefix_option = "-C",
    .comments_in_quotes = TRUE,
    .prefix_length = prefix_length,
};
