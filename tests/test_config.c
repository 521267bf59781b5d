/* Reading LSF's configuration files: their syntax, and finding them. */
#include "support/harness.h"

#include "base/error.h"
#include "read/config/config.h"

#include <string.h>

#define QUEUE(name) "Begin Queue\nQUEUE_NAME = " name "\nEnd Queue\n"
#define HOSTS(name) "Begin Host\nHOSTNAME model\n" name " !\nEnd Host\n"
#define MONDAY(hour) (SC_DAY_MINUTES + (hour)*60)

typedef struct {
    Scratch scratch;
    ScRecords records;
    GPtrArray *snapshots;
    GError *error;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = g_new0(Fixture, 1);
    fixture->scratch = scratch_new();
    fixture->records.arena = sc_arena_new();
    fixture->snapshots = g_ptr_array_new_with_free_func(g_free);
    *state = fixture;
    return 0;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    scratch_remove(&fixture->scratch);
    sc_arena_free(fixture->records.arena);
    g_ptr_array_unref(fixture->snapshots);
    g_clear_error(&fixture->error);
    g_free(fixture);
    return 0;
}

static const char *path_of(Fixture *fixture, const char *name)
{
    return sc_printf(fixture->records.arena, "%s/%s", fixture->scratch.path, name);
}

static void put(Fixture *fixture, const char *name, const char *text)
{
    g_autofree char *directory = g_path_get_dirname(path_of(fixture, name));
    assert_int_equal(g_mkdir_with_parents(directory, 0700), 0);
    assert_true(g_file_set_contents(path_of(fixture, name), text, -1, NULL));
}

static void shell(Fixture *fixture, const char *command)
{
    g_auto(Outcome) outcome = run_shell(&fixture->scratch, command);
    assert_int_equal(outcome.status, 0);
}

static void forget(Fixture *fixture)
{
    fixture->records = (ScRecords){.arena = fixture->records.arena};
    g_ptr_array_set_size(fixture->snapshots, 0);
    g_clear_error(&fixture->error);
}

static gboolean read_text(Fixture *fixture, const char *name, const char *text)
{
    forget(fixture);
    return sc_read_config_text(&fixture->records, path_of(fixture, name), text, &fixture->error);
}

static void read_tree(Fixture *fixture, const char *name, gboolean is_envdir)
{
    forget(fixture);
    assert_true(sc_read_config_tree(&fixture->records, path_of(fixture, name), is_envdir,
                                    fixture->snapshots, NULL));
}

/* The records in force at `minute`, as "file:line KEY=value|KEY=value" lines. */
static const char *records_at(Fixture *fixture, ScRecordKind kind, int minute)
{
    GString *out = g_string_new(NULL);
    SC_EACH (const ScRecord, record, fixture->records.by_kind[kind]) {
        if (!sc_week_has(record->when, minute))
            continue;
        assert_int_equal(record->rank, SC_RANK_CONFIG);
        g_string_append_printf(out, "%s:%d", record->file, (int)record->line);
        char separator = ' ';
        SC_EACH (const ScField, field, record->fields) {
            if (sc_week_has(field->when, minute))
                g_string_append_printf(out, "%c%s=%s", separator, field->key, field->value);
            separator = '|';
        }
        g_string_append_c(out, '\n');
    }
    return sc_string_finish(fixture->records.arena, out);
}

static const char *records(Fixture *fixture, ScRecordKind kind)
{
    return records_at(fixture, kind, 0);
}

/* As "file:line [subject] message" lines, without the scratch directory. Each must have `kinds`. */
static const char *read_errors(Fixture *fixture, ScKinds kinds)
{
    GString *out = g_string_new(NULL);
    SC_EACH (const ScReadError, read_error, fixture->records.read_errors) {
        assert_int_equal(read_error->kinds, kinds);
        g_auto(GStrv) parts = g_strsplit(read_error->message, path_of(fixture, ""), -1);
        g_autofree char *message = g_strjoinv("", parts);
        g_string_append_printf(out, "%s:%d [%s] %s\n", read_error->file, (int)read_error->line,
                               read_error->subject ? read_error->subject : "", message);
    }
    return sc_string_finish(fixture->records.arena, out);
}

static void assert_limit(const Fixture *fixture, const char *words)
{
    assert_true(g_error_matches(fixture->error, SC_FAILURE, SC_FAILURE_LIMIT));
    assert_non_null(strstr(fixture->error->message, words));
}

static void knows_files_by_name_and_content(void **state)
{
    (void)state;
    assert_true(sc_config_is_named("conf/lsb.queues"));
    assert_true(sc_config_is_named("lsf.cluster.old"));
    assert_false(sc_config_is_named("lsf.cluster.x.old"));
    assert_false(sc_config_is_named("lsf.cluster.x~"));
    assert_false(sc_config_is_named("lsb.queues.bak"));
    assert_true(sc_config_recognise("# ours\r\n  BEGIN\tlimit # one\r\n"));
    assert_false(sc_config_recognise("#Begin Limit\nBegin here\nBegin\nQueue\n"));
}

static void reads_horizontal_sections(void **state)
{
    Fixture *fixture = *state;
    assert_true(read_text(fixture, "lsb.queues",
                          "\xEF\xBB\xBF  begin\tQUEUE # first\r\n"
                          "queue_name=gpu#was ml\r\n"
                          "HOSTS = a \\\r\n# b \\\r\n  c \\ # why\r\n d\r\n"
                          "RES_REQ = rusage[gmodel=K80#12G] # select[old]\r\n"
                          "GPU_REQ = gmodel=K80#12G\r\n"
                          "Note = it's \"no. #1\" # isn't it\r\n"
                          "USERS =\r\n"
                          "END queue\r\n"
                          "Begin Novelty\r\nany ( thing\r\nEnd Novelty"));
    assert_string_equal(records(fixture, SC_REC_QUEUE),
                        "lsb.queues:1 QUEUE_NAME=gpu|HOSTS=a c d|RES_REQ=rusage[gmodel=K80#12G]|"
                        "GPU_REQ=gmodel=K80#12G|NOTE=it's \"no. #1\"|USERS=-\n");
    const ScRecord *queue = sc_list_first(fixture->records.by_kind[SC_REC_QUEUE]);
    assert_int_equal(sc_record_field(queue, "HOSTS", 0)->line, 3);
    assert_int_equal(sc_record_field(queue, "RES_REQ", 0)->line, 7);
    assert_string_equal(read_errors(fixture, 0), "");
    assert_int_equal(fixture->records.coverage[SC_REC_QUEUE], SC_COVERS_ALL);
    assert_int_equal(fixture->records.coverage[SC_REC_LIMIT], SC_COVERS_NONE);
}

static void reads_tables(void **state)
{
    Fixture *fixture = *state;
    assert_true(read_text(fixture, "lsb.resources",
                          "Begin Limit\nname PER_USER\tRESOURCE SLOTS # keywords\n"
                          "a ( all ~x ) ([l, 1] (m))(4)\n- () [l, 2] -\n"
                          "short ann 3\n- ann - 3 4\nopen (ann - 3\nEnd Limit\n"));
    assert_string_equal(records(fixture, SC_REC_LIMIT),
                        "lsb.resources:3 NAME=a|PER_USER=all ~x|RESOURCE=[l, 1] (m)|SLOTS=4\n"
                        "lsb.resources:4 NAME=-|PER_USER=-|RESOURCE=[l, 2]|SLOTS=-\n");
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_LIMIT)),
                        "lsb.resources:5 [short] the row has 3 cells, but the header has 4\n"
                        "lsb.resources:6 [] the row has 5 cells, but the header has 4\n"
                        "lsb.resources:7 [open] a bracket in this row is not closed\n");
    assert_true(read_text(fixture, "lsb.users", "Begin User\nann 4\nbob 5\nEnd User\n"));
    assert_string_equal(records(fixture, SC_REC_USER), "");
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_USER)),
                        "lsb.users:2 [] expected KEY = value or a row of keywords\n");
}

static void tells_the_two_host_sections_apart(void **state)
{
    Fixture *fixture = *state;
    const char *parameters = "Begin Parameters\nPRODUCTS=LSF_Base\nEnd Parameters\n";
    assert_true(read_text(fixture, "lsf.cluster.x", parameters));
    assert_string_equal(records(fixture, SC_REC_PARAMETERS), "");
    assert_string_equal(read_errors(fixture, 0), "");
    assert_int_equal(fixture->records.coverage[SC_REC_CLUSTER_HOST], SC_COVERS_NONE);
    assert_int_equal(fixture->records.coverage[SC_REC_RESOURCE_MAP], SC_COVERS_ALL);

    assert_true(read_text(fixture, "pasted.txt",
                          "Begin Host\nHostName server r1m RESOURCES\na 1\nb 1 (ib)\nEnd Host\n"
                          "Begin Host\nHOST_NAME = a\nMXJ = 4\nEnd Host\n"));
    assert_string_equal(records(fixture, SC_REC_CLUSTER_HOST),
                        "pasted.txt:3 HOSTNAME=a|SERVER=1|R1M=-|RESOURCES=-\n"
                        "pasted.txt:4 HOSTNAME=b|SERVER=1|R1M=-|RESOURCES=ib\n");
    assert_string_equal(records(fixture, SC_REC_BATCH_HOST), "pasted.txt:6 HOST_NAME=a|MXJ=4\n");
    assert_string_equal(read_errors(fixture, 0), "");
    assert_int_equal(fixture->records.coverage[SC_REC_CLUSTER_HOST], SC_COVERS_SOME);
}

static void reads_settings(void **state)
{
    Fixture *fixture = *state;
    assert_true(read_text(fixture, "lsf.conf",
                          "a=\"x # y\" # z\nexport B='1'\nexport B\nC = 2\nD=\nnonsense\n"));
    assert_string_equal(records(fixture, SC_REC_CONF), "lsf.conf:1 A=x # y|B=1|C=2|D=-\n");
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_CONF)),
                        "lsf.conf:6 [] expected NAME=VALUE, not \"nonsense\"\n");
}

static void errors_name_their_location_and_subject(void **state)
{
    Fixture *fixture = *state;
    assert_true(read_text(fixture, "lsb.queues",
                          "Begin Queue\nUJOB_LIMIT 4\nQUEUE_NAME = a\nHOSTS x\n"
                          "Begin Queue\nQUEUE_NAME = b\nEnd Limit\n"
                          "stray\ntext\nEnd Queue\nBegin Queue\nQUEUE_NAME = c\n"));
    assert_int_equal(fixture->records.by_kind[SC_REC_QUEUE].length, 3);
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_QUEUE)),
                        "lsb.queues:2 [a] expected KEY = value or a row of keywords\n"
                        "lsb.queues:4 [a] expected KEY = value, not \"HOSTS x\"\n"
                        "lsb.queues:1 [a] section \"Queue\" has no End\n"
                        "lsb.queues:7 [b] section \"Queue\" ends with the End of \"Limit\"\n"
                        "lsb.queues:8 [] \"stray\" is outside any section\n"
                        "lsb.queues:10 [] End has no Begin\n"
                        "lsb.queues:11 [] section \"Queue\" has no End\n");
}

static void keeps_every_branch_of_a_time_condition(void **state)
{
    Fixture *fixture = *state;
    assert_true(
        read_text(fixture, "lsb.users",
                  "Begin User\nUSER_NAME MAX_JOBS\n"
                  "#if time(8:00-18:00 && !(12-13)) # by day\n"
                  "#IF !time(9-18)\nann 1\n#else\nann 2\n#endif\n"
                  "#elif (time(12-13) || time(1:20:00-1:21:00))\nann 3\n"
                  "#else\nann 4\n#endif\n"
                  "# if time(1-2)\n#if you want\n#else ask\n#include the rest\nEnd User\n"));
    assert_string_equal(records_at(fixture, SC_REC_USER, MONDAY(8)),
                        "lsb.users:5 USER_NAME=ann|MAX_JOBS=1\n");
    assert_string_equal(records_at(fixture, SC_REC_USER, MONDAY(9)),
                        "lsb.users:7 USER_NAME=ann|MAX_JOBS=2\n");
    assert_string_equal(records_at(fixture, SC_REC_USER, MONDAY(12)),
                        "lsb.users:10 USER_NAME=ann|MAX_JOBS=3\n");
    assert_string_equal(records_at(fixture, SC_REC_USER, MONDAY(20)),
                        "lsb.users:10 USER_NAME=ann|MAX_JOBS=3\n");
    assert_string_equal(records_at(fixture, SC_REC_USER, SC_DAY_MINUTES + MONDAY(20)),
                        "lsb.users:12 USER_NAME=ann|MAX_JOBS=4\n");
    assert_string_equal(read_errors(fixture, 0), "");
}

static void reports_broken_conditions(void **state)
{
    Fixture *fixture = *state;
    assert_true(read_text(fixture, "lsb.queues",
                          "Begin Queue\n#if time(noon)\nNICE=1\n#else\nNICE=2\n#endif\n"
                          "QUEUE_NAME=a\nEnd Queue\n#endif\n#if time(1-2)\n" QUEUE("b")));
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 NICE=1|QUEUE_NAME=a\n");
    assert_non_null(strstr(records_at(fixture, SC_REC_QUEUE, MONDAY(1)), "QUEUE_NAME=b"));
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_QUEUE)),
                        "lsb.queues:2 [a] invalid time condition \"time(noon)\"\n"
                        "lsb.queues:9 [] #endif has no #if time() before it\n"
                        "lsb.queues:10 [] #if has no #endif\n");

    g_autofree char *deep = g_strnfill(SC_MAX_NESTING + 1, '(');
    assert_false(
        read_text(fixture, "lsb.queues", sc_printf(fixture->records.arena, "#if time%s", deep)));
    assert_limit(fixture, "100 nested parentheses");
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 1; i <= 1001; i++)
        g_string_append_printf(many, "#if time(0:00-%d:%d)\n#endif\n", i / 60, i % 60);
    assert_false(read_text(fixture, "lsb.queues", many->str));
    assert_limit(fixture, "1000 different time conditions");
}

static void includes_files_anywhere(void **state)
{
    Fixture *fixture = *state;
    put(fixture, "parts/common", "NICE = 1\n#include \"more\"\n#INCLUDE \"../parts/common\"\n");
    put(fixture, "parts/more", "USERS = ann\n");
    assert_true(read_text(fixture, "lsb.queues",
                          "Begin Queue\n#Include \"parts/common\"\n#INCLUDE \"gone\"\n"
                          "QUEUE_NAME = a\nEnd Queue\n"));
    assert_string_equal(records(fixture, SC_REC_QUEUE),
                        "lsb.queues:1 NICE=1|USERS=ann|QUEUE_NAME=a\n");
    const ScRecord *queue = sc_list_first(fixture->records.by_kind[SC_REC_QUEUE]);
    assert_string_equal(sc_record_field(queue, "USERS", 0)->file, "more");
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_QUEUE)),
                        "common:3 [a] \"../parts/common\" includes itself\n"
                        "lsb.queues:3 [a] could not read gone: No such file or directory\n");
    assert_int_equal(fixture->records.paths.length, 3);
}

static void includes_are_limited(void **state)
{
    Fixture *fixture = *state;
    shell(fixture, "for i in {1..16}; do echo \"#INCLUDE 'd$((i+1))'\" >d$i;"
                   "  printf \"#INCLUDE 'w$((i+1))'\\n%.0s\" 1 2 3 4 >w$i; done; touch d17 w17");
    assert_true(read_text(fixture, "lsb.users", "#INCLUDE \"d2\""));
    assert_false(read_text(fixture, "lsb.users", "#INCLUDE \"d1\""));
    assert_limit(fixture, "16 levels of #INCLUDE");
    assert_false(read_text(fixture, "lsb.users", "#INCLUDE \"w2\""));
    assert_limit(fixture, "10000 #INCLUDE lines");
}

static void follows_lsf_conf_from_the_envdir(void **state)
{
    Fixture *fixture = *state;
    const char *top = path_of(fixture, "top");
    put(fixture, "etc/lsf.conf",
        sc_printf(fixture->records.arena,
                  "LSF_CONFDIR=%s\nLSB_CONFDIR=%s/batch/\nLSF_LIVE_CONFDIR=%s/live\n"
                  "LSF_MASTER_LIST=\"m2 m3\"\n",
                  top, top, top));
    put(fixture, "etc/b.snapshot", "");
    put(fixture, "etc/a.snapshot", "");
    put(fixture, "etc/deep/c.snapshot", "");
    put(fixture, "etc/lsb.queues", QUEUE("stale"));
    put(fixture, "top/lsf.cluster.one", HOSTS("m1"));
    put(fixture, "top/lsf.cluster.two", HOSTS("m2"));
    put(fixture, "top/batch/one/configdir/lsb.queues", QUEUE("one"));
    put(fixture, "top/batch/two/configdir/lsb.queues", QUEUE("two"));
    read_tree(fixture, "etc", TRUE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=two\n");
    assert_string_equal(records(fixture, SC_REC_CLUSTER_HOST),
                        "lsf.cluster.two:3 HOSTNAME=m2|MODEL=!\n");
    assert_string_equal(read_errors(fixture, 0), "");
    assert_int_equal(fixture->snapshots->len, 2);
    assert_string_equal(fixture->snapshots->pdata[0], path_of(fixture, "etc/a.snapshot"));
    assert_int_equal(fixture->records.coverage[SC_REC_LIMIT], SC_COVERS_ALL);
    assert_int_equal(fixture->records.coverage[SC_REC_RESOURCE], SC_COVERS_NONE);

    put(fixture, "top/live/lsbatch/two/configdir/lsb.queues", QUEUE("live"));
    read_tree(fixture, "etc", TRUE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=live\n");
    read_tree(fixture, "etc", FALSE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=stale\n");
    shell(fixture, "rm etc/lsb.queues");
    read_tree(fixture, "etc", FALSE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=live\n");
}

static void searches_a_copied_tree(void **state)
{
    Fixture *fixture = *state;
    put(fixture, "t/conf/lsf.conf", "LSF_CONFDIR=/gone/conf\nLSF_LIVE_CONFDIR=/gone/changes/\n");
    put(fixture, "t/conf/lsf.cluster.x", HOSTS("now"));
    put(fixture, "t/conf/lsf.cluster.x.20240131", HOSTS("then"));
    put(fixture, "t/conf/lsbatch/x/configdir/lsb.queues", "#INCLUDE \"/gone/site/lsb.queues\"\n");
    put(fixture, "t/conf/lsbatch/x/configdir/lsb.queues.bak", QUEUE("backup"));
    put(fixture, "t/conf/lsbatch/x/configdir/lsb.params",
        "Begin Parameters\nA=1\nEnd Parameters\n");
    put(fixture, "t/changes/lsbatch/x/configdir/lsb.params",
        "Begin Parameters\nA=2\nEnd Parameters");
    put(fixture, "t/other/lsb.queues", QUEUE("other"));
    put(fixture, "t/other/lsb.users", "nonsense");
    put(fixture, "t/site/lsb.queues", QUEUE("site"));
    shell(fixture, "ln -s .. t/conf/loop && mkfifo t/pipe.snapshot");
    read_tree(fixture, "t/", FALSE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=site\n");
    assert_string_equal(records(fixture, SC_REC_PARAMETERS), "lsb.params:1 A=2\n");
    assert_string_equal(records(fixture, SC_REC_CLUSTER_HOST),
                        "lsf.cluster.x:3 HOSTNAME=now|MODEL=!\n");
    assert_string_equal(read_errors(fixture, 0), "");
    assert_int_equal(fixture->snapshots->len, 0);
}

static void reports_a_tree_of_two_clusters(void **state)
{
    Fixture *fixture = *state;
    put(fixture, "t/lsbatch/a/configdir/lsb.queues", QUEUE("a"));
    put(fixture, "t/lsbatch/b/configdir/lsb.queues", QUEUE("b"));
    read_tree(fixture, "t", FALSE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=a\n");
    assert_int_equal(fixture->records.read_errors.length, 1);
    assert_int_equal(fixture->records.coverage[SC_REC_LIMIT], SC_COVERS_NONE);
    put(fixture, "t/lsf.shared", "Begin Cluster\nClusterName\nb\nEnd Cluster\n");
    read_tree(fixture, "t", FALSE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=b\n");
    assert_string_equal(read_errors(fixture, 0), "");
}

static void only_what_was_asked_for_must_be_readable(void **state)
{
    Fixture *fixture = *state;
    put(fixture, "t/lsf.conf", "A=1\n");
    put(fixture, "t/lsb.queues", QUEUE("a"));
    shell(fixture, "mkfifo t/lsb.params");
    read_tree(fixture, "t", TRUE);
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_PARAMETERS)),
                        "lsb.params:0 [] t/lsb.params is not a regular file\n");
    assert_int_equal(fixture->records.coverage[SC_REC_PARAMETERS], SC_COVERS_NONE);
    assert_int_equal(fixture->records.coverage[SC_REC_CONF], SC_COVERS_ALL);

    forget(fixture);
    shell(fixture, "mkdir wide && iconv -t UTF-16 t/lsb.queues >wide/lsb.queues");
    read_tree(fixture, "wide", FALSE);
    assert_string_equal(records(fixture, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=a\n");
    const char *gone = path_of(fixture, "gone");
    assert_false(
        sc_read_config_tree(&fixture->records, gone, FALSE, fixture->snapshots, &fixture->error));
    assert_true(g_error_matches(fixture->error, SC_FAILURE, SC_FAILURE_INPUT));
}

static void reads_the_files_that_define_more_names(void **state)
{
    Fixture *fixture = *state;
    put(fixture, "t/lsf.shared", "Begin Resource\nRESOURCENAME\nlocal\nEnd Resource\n");
    put(fixture, "t/hosts",
        "\xEF\xBB\xBF# names\r\n10.0.0.1\tn1  n1-ib login # two\r\n\r\n10.0.0.2 "
        "n2\r\n10.0.0.3\r\n");
    put(fixture, "t/ansible/hosts", "[all]\n");
    put(fixture, "t/lsf.licensescheduler", "Begin Feature\nNAME = sim\nEnd Feature\n");
    put(fixture, "t/lsb.globalpolicies",
        "Begin Resource\nRESOURCENAME\nglobal\nEnd Resource\nBegin Limit\nSLOTS = 1\nEnd Limit\n");
    read_tree(fixture, "t", FALSE);
    assert_string_equal(
        records(fixture, SC_REC_HOST_ALIASES),
        "hosts:2 HOST_NAME=n1|ALIASES=n1-ib login\nhosts:4 HOST_NAME=n2|ALIASES=-\n");
    assert_string_equal(read_errors(fixture, SC_KIND(SC_REC_HOST_ALIASES)),
                        "hosts:5 [] expected an address and a host name, not \"10.0.0.3\"\n");
    assert_string_equal(records(fixture, SC_REC_LICENSE_FEATURE),
                        "lsf.licensescheduler:1 NAME=sim\n");
    assert_string_equal(records(fixture, SC_REC_GLOBAL_RESOURCE),
                        "lsb.globalpolicies:3 RESOURCENAME=global\n");
    assert_string_equal(records(fixture, SC_REC_RESOURCE), "lsf.shared:3 RESOURCENAME=local\n");
    assert_string_equal(records(fixture, SC_REC_LIMIT), "");
}

static gboolean doubts_all_queues(const Fixture *fixture)
{
    SC_EACH (const ScReadError, error, fixture->records.read_errors) {
        if (!error->subject && (error->kinds & SC_KIND(SC_REC_QUEUE)))
            return TRUE;
    }
    return fixture->records.coverage[SC_REC_QUEUE] != SC_COVERS_ALL;
}

static void notices_every_cut_but_those_between_sections(void **state)
{
    Fixture *fixture = *state;
    const char *text = "# queues\n" QUEUE("a") "Begin Other\nx\nEnd Other\n" QUEUE("b");
    for (gsize length = 0; length <= strlen(text); length++) {
        g_autofree char *cut = g_strndup(text, length);
        put(fixture, "part", cut);
        assert_true(read_text(fixture, "lsb.queues", cut));
        g_strchomp(cut);
        gboolean seems_whole =
            g_str_has_suffix(cut, "End Queue") || g_str_has_suffix(cut, "End Other");
        assert_int_equal(doubts_all_queues(fixture), !seems_whole);
        assert_true(read_text(fixture, "lsb.queues", "#INCLUDE \"part\"\n" QUEUE("c")));
        assert_int_equal(doubts_all_queues(fixture), !seems_whole);
    }
}

#define SITE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knows_files_by_name_and_content),
        SITE_TEST(reads_horizontal_sections),
        SITE_TEST(reads_tables),
        SITE_TEST(tells_the_two_host_sections_apart),
        SITE_TEST(reads_settings),
        SITE_TEST(errors_name_their_location_and_subject),
        SITE_TEST(keeps_every_branch_of_a_time_condition),
        SITE_TEST(reports_broken_conditions),
        SITE_TEST(includes_files_anywhere),
        SITE_TEST(includes_are_limited),
        SITE_TEST(follows_lsf_conf_from_the_envdir),
        SITE_TEST(searches_a_copied_tree),
        SITE_TEST(reports_a_tree_of_two_clusters),
        SITE_TEST(only_what_was_asked_for_must_be_readable),
        SITE_TEST(reads_the_files_that_define_more_names),
        SITE_TEST(notices_every_cut_but_those_between_sections),
    };
    return cmocka_run_group_tests_name("config", tests, NULL, NULL);
}
