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
} Site;

static int set_up(void **state)
{
    Site *site = g_new0(Site, 1);
    site->scratch = scratch_new();
    site->records.arena = sc_arena_new();
    site->snapshots = g_ptr_array_new_with_free_func(g_free);
    *state = site;
    return 0;
}

static int tear_down(void **state)
{
    Site *site = *state;
    scratch_remove(&site->scratch);
    sc_arena_free(site->records.arena);
    g_ptr_array_unref(site->snapshots);
    g_clear_error(&site->error);
    g_free(site);
    return 0;
}

static const char *path_of(Site *site, const char *name)
{
    return sc_printf(site->records.arena, "%s/%s", site->scratch.path, name);
}

static void put(Site *site, const char *name, const char *text)
{
    g_autofree char *directory = g_path_get_dirname(path_of(site, name));
    assert_int_equal(g_mkdir_with_parents(directory, 0700), 0);
    assert_true(g_file_set_contents(path_of(site, name), text, -1, NULL));
}

static void shell(Site *site, const char *command)
{
    g_auto(Outcome) outcome = run_shell(&site->scratch, command);
    assert_int_equal(outcome.status, 0);
}

static void forget(Site *site)
{
    site->records = (ScRecords){.arena = site->records.arena};
    g_ptr_array_set_size(site->snapshots, 0);
    g_clear_error(&site->error);
}

static gboolean read_text(Site *site, const char *name, const char *text)
{
    forget(site);
    return sc_read_config_text(&site->records, path_of(site, name), text, &site->error);
}

static void read_tree(Site *site, const char *name, gboolean is_envdir)
{
    forget(site);
    assert_true(
        sc_read_config_tree(&site->records, path_of(site, name), is_envdir, site->snapshots, NULL));
}

/* The records in force at `minute`, as "file:line KEY=value|KEY=value" lines. */
static const char *records_at(Site *site, ScRecordKind kind, int minute)
{
    GString *out = g_string_new(NULL);
    SC_EACH (const ScRecord, record, site->records.by_kind[kind]) {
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
    return sc_string_finish(site->records.arena, out);
}

static const char *records(Site *site, ScRecordKind kind)
{
    return records_at(site, kind, 0);
}

/* As "file:line [subject] message" lines, without the scratch directory. Each must have `kinds`. */
static const char *read_errors(Site *site, guint kinds)
{
    GString *out = g_string_new(NULL);
    SC_EACH (const ScReadError, read_error, site->records.read_errors) {
        assert_int_equal(read_error->kinds, kinds);
        g_auto(GStrv) parts = g_strsplit(read_error->message, path_of(site, ""), -1);
        g_autofree char *message = g_strjoinv("", parts);
        g_string_append_printf(out, "%s:%d [%s] %s\n", read_error->file, (int)read_error->line,
                               read_error->subject ? read_error->subject : "", message);
    }
    return sc_string_finish(site->records.arena, out);
}

static void assert_limit(const Site *site, const char *words)
{
    assert_true(g_error_matches(site->error, SC_FAILURE, SC_FAILURE_LIMIT));
    assert_non_null(strstr(site->error->message, words));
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
    Site *site = *state;
    assert_true(read_text(site, "lsb.queues",
                          "\xEF\xBB\xBF  begin\tQUEUE # first\r\n"
                          "queue_name=gpu#was ml\r\n"
                          "HOSTS = a \\\r\n# b \\\r\n  c \\ # why\r\n d\r\n"
                          "RES_REQ = rusage[gmodel=K80#12G] # select[old]\r\n"
                          "GPU_REQ = gmodel=K80#12G\r\n"
                          "Note = it's \"no. #1\" # isn't it\r\n"
                          "USERS =\r\n"
                          "END queue\r\n"
                          "Begin Novelty\r\nany ( thing\r\nEnd Novelty"));
    assert_string_equal(records(site, SC_REC_QUEUE),
                        "lsb.queues:1 QUEUE_NAME=gpu|HOSTS=a c d|RES_REQ=rusage[gmodel=K80#12G]|"
                        "GPU_REQ=gmodel=K80#12G|NOTE=it's \"no. #1\"|USERS=-\n");
    const ScRecord *queue = sc_list_first(site->records.by_kind[SC_REC_QUEUE]);
    assert_int_equal(sc_record_field(queue, "HOSTS", 0)->line, 3);
    assert_int_equal(sc_record_field(queue, "RES_REQ", 0)->line, 7);
    assert_string_equal(read_errors(site, 0), "");
    assert_int_equal(site->records.coverage[SC_REC_QUEUE], SC_COVERS_ALL);
    assert_int_equal(site->records.coverage[SC_REC_LIMIT], SC_COVERS_NONE);
}

static void reads_tables(void **state)
{
    Site *site = *state;
    assert_true(read_text(site, "lsb.resources",
                          "Begin Limit\nname PER_USER\tRESOURCE SLOTS # keywords\n"
                          "a ( all ~x ) ([l, 1] (m))(4)\n- () [l, 2] -\n"
                          "short ann 3\n- ann - 3 4\nopen (ann - 3\nEnd Limit\n"));
    assert_string_equal(records(site, SC_REC_LIMIT),
                        "lsb.resources:3 NAME=a|PER_USER=all ~x|RESOURCE=[l, 1] (m)|SLOTS=4\n"
                        "lsb.resources:4 NAME=-|PER_USER=-|RESOURCE=[l, 2]|SLOTS=-\n");
    assert_string_equal(read_errors(site, SC_KIND(SC_REC_LIMIT)),
                        "lsb.resources:5 [short] the row has 3 cells, but the header has 4\n"
                        "lsb.resources:6 [] the row has 5 cells, but the header has 4\n"
                        "lsb.resources:7 [open] a bracket in this row is not closed\n");
    assert_true(read_text(site, "lsb.users", "Begin User\nann 4\nbob 5\nEnd User\n"));
    assert_string_equal(records(site, SC_REC_USER), "");
    assert_string_equal(read_errors(site, SC_KIND(SC_REC_USER)),
                        "lsb.users:2 [] expected KEY = value or a row of keywords\n");
}

static void tells_the_two_host_sections_apart(void **state)
{
    Site *site = *state;
    const char *parameters = "Begin Parameters\nPRODUCTS=LSF_Base\nEnd Parameters\n";
    assert_true(read_text(site, "lsf.cluster.x", parameters));
    assert_string_equal(records(site, SC_REC_PARAMETERS), "");
    assert_string_equal(read_errors(site, 0), "");
    assert_int_equal(site->records.coverage[SC_REC_CLUSTER_HOST], SC_COVERS_NONE);
    assert_int_equal(site->records.coverage[SC_REC_RESOURCE_MAP], SC_COVERS_ALL);

    assert_true(read_text(site, "pasted.txt",
                          "Begin Host\nHostName server r1m RESOURCES\na 1\nb 1 (ib)\nEnd Host\n"
                          "Begin Host\nHOST_NAME = a\nMXJ = 4\nEnd Host\n"));
    assert_string_equal(records(site, SC_REC_CLUSTER_HOST),
                        "pasted.txt:3 HOSTNAME=a|SERVER=1|R1M=-|RESOURCES=-\n"
                        "pasted.txt:4 HOSTNAME=b|SERVER=1|R1M=-|RESOURCES=ib\n");
    assert_string_equal(records(site, SC_REC_BATCH_HOST), "pasted.txt:6 HOST_NAME=a|MXJ=4\n");
    assert_string_equal(read_errors(site, 0), "");
    assert_int_equal(site->records.coverage[SC_REC_CLUSTER_HOST], SC_COVERS_SOME);
}

static void reads_settings(void **state)
{
    Site *site = *state;
    assert_true(read_text(site, "lsf.conf",
                          "a=\"x # y\" # z\nexport B='1'\nexport B\nC = 2\nD=\nnonsense\n"));
    assert_string_equal(records(site, SC_REC_CONF), "lsf.conf:1 A=x # y|B=1|C=2|D=-\n");
    assert_string_equal(read_errors(site, SC_KIND(SC_REC_CONF)),
                        "lsf.conf:6 [] expected NAME=VALUE, not \"nonsense\"\n");
}

static void problems_name_their_place_and_subject(void **state)
{
    Site *site = *state;
    assert_true(read_text(site, "lsb.queues",
                          "Begin Queue\nUJOB_LIMIT 4\nQUEUE_NAME = a\nHOSTS x\n"
                          "Begin Queue\nQUEUE_NAME = b\nEnd Limit\n"
                          "stray\ntext\nEnd Queue\nBegin Queue\nQUEUE_NAME = c\n"));
    assert_int_equal(site->records.by_kind[SC_REC_QUEUE].length, 3);
    assert_string_equal(read_errors(site, SC_KIND(SC_REC_QUEUE)),
                        "lsb.queues:2 [a] expected KEY = value or a row of keywords\n"
                        "lsb.queues:4 [a] expected KEY = value, not \"HOSTS x\"\n"
                        "lsb.queues:1 [a] section \"Queue\" has no End\n"
                        "lsb.queues:7 [b] section \"Queue\" is ended as \"Limit\"\n"
                        "lsb.queues:8 [] \"stray\" is outside any section\n"
                        "lsb.queues:10 [] End has no Begin\n"
                        "lsb.queues:11 [c] section \"Queue\" has no End\n");
}

static void keeps_every_branch_of_a_time_condition(void **state)
{
    Site *site = *state;
    assert_true(
        read_text(site, "lsb.users",
                  "Begin User\nUSER_NAME MAX_JOBS\n"
                  "#if time(8:00-18:00 && !(12-13)) # by day\n"
                  "#IF !time(9-18)\nann 1\n#else\nann 2\n#endif\n"
                  "#elif (time(12-13) || time(1:20:00-1:21:00))\nann 3\n"
                  "#else\nann 4\n#endif\n"
                  "# if time(1-2)\n#if you want\n#else ask\n#include the rest\nEnd User\n"));
    assert_string_equal(records_at(site, SC_REC_USER, MONDAY(8)),
                        "lsb.users:5 USER_NAME=ann|MAX_JOBS=1\n");
    assert_string_equal(records_at(site, SC_REC_USER, MONDAY(9)),
                        "lsb.users:7 USER_NAME=ann|MAX_JOBS=2\n");
    assert_string_equal(records_at(site, SC_REC_USER, MONDAY(12)),
                        "lsb.users:10 USER_NAME=ann|MAX_JOBS=3\n");
    assert_string_equal(records_at(site, SC_REC_USER, MONDAY(20)),
                        "lsb.users:10 USER_NAME=ann|MAX_JOBS=3\n");
    assert_string_equal(records_at(site, SC_REC_USER, SC_DAY_MINUTES + MONDAY(20)),
                        "lsb.users:12 USER_NAME=ann|MAX_JOBS=4\n");
    assert_string_equal(read_errors(site, 0), "");
}

static void reports_broken_conditions(void **state)
{
    Site *site = *state;
    assert_true(read_text(site, "lsb.queues",
                          "Begin Queue\n#if time(noon)\nNICE=1\n#else\nNICE=2\n#endif\n"
                          "QUEUE_NAME=a\nEnd Queue\n#endif\n#if time(1-2)\n" QUEUE("b")));
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 NICE=1|QUEUE_NAME=a\n");
    assert_non_null(strstr(records_at(site, SC_REC_QUEUE, MONDAY(1)), "QUEUE_NAME=b"));
    assert_string_equal(read_errors(site, SC_KIND(SC_REC_QUEUE)),
                        "lsb.queues:2 [a] invalid time condition \"time(noon)\"\n"
                        "lsb.queues:9 [] #endif has no #if time()\n"
                        "lsb.queues:10 [] #if has no #endif\n");

    g_autofree char *deep = g_strnfill(SC_MAX_NESTING + 1, '(');
    assert_false(read_text(site, "lsb.queues", sc_printf(site->records.arena, "#if time%s", deep)));
    assert_limit(site, "100 nested parentheses");
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 1; i <= 1001; i++)
        g_string_append_printf(many, "#if time(0:00-%d:%d)\n#endif\n", i / 60, i % 60);
    assert_false(read_text(site, "lsb.queues", many->str));
    assert_limit(site, "1000 different time conditions");
}

static void includes_files_anywhere(void **state)
{
    Site *site = *state;
    put(site, "parts/common", "NICE = 1\n#include \"more\"\n#INCLUDE \"../parts/common\"\n");
    put(site, "parts/more", "USERS = ann");
    assert_true(read_text(site, "lsb.queues",
                          "Begin Queue\n#Include \"parts/common\"\n#INCLUDE \"gone\"\n"
                          "QUEUE_NAME = a\nEnd Queue\n"));
    assert_string_equal(records(site, SC_REC_QUEUE),
                        "lsb.queues:1 NICE=1|USERS=ann|QUEUE_NAME=a\n");
    const ScRecord *queue = sc_list_first(site->records.by_kind[SC_REC_QUEUE]);
    assert_string_equal(sc_record_field(queue, "USERS", 0)->file, "more");
    assert_string_equal(read_errors(site, SC_KIND(SC_REC_QUEUE)),
                        "common:3 [a] \"../parts/common\" includes itself\n"
                        "lsb.queues:3 [a] could not read gone: No such file or directory\n");
    assert_int_equal(site->records.paths.length, 3);
}

static void includes_are_limited(void **state)
{
    Site *site = *state;
    shell(site, "for i in {1..16}; do echo \"#INCLUDE 'd$((i+1))'\" >d$i;"
                "  printf \"#INCLUDE 'w$((i+1))'\\n%.0s\" 1 2 3 4 >w$i; done; touch d17 w17");
    assert_true(read_text(site, "lsb.users", "#INCLUDE \"d2\""));
    assert_false(read_text(site, "lsb.users", "#INCLUDE \"d1\""));
    assert_limit(site, "16 levels of #INCLUDE");
    assert_false(read_text(site, "lsb.users", "#INCLUDE \"w2\""));
    assert_limit(site, "10000 #INCLUDE lines");
}

static void follows_lsf_conf_from_the_envdir(void **state)
{
    Site *site = *state;
    const char *top = path_of(site, "top");
    put(site, "etc/lsf.conf",
        sc_printf(site->records.arena,
                  "LSF_CONFDIR=%s\nLSB_CONFDIR=%s/batch/\nLSF_LIVE_CONFDIR=%s/live\n"
                  "LSF_MASTER_LIST=\"m2 m3\"\n",
                  top, top, top));
    put(site, "etc/b.snapshot", "");
    put(site, "etc/a.snapshot", "");
    put(site, "etc/deep/c.snapshot", "");
    put(site, "etc/lsb.queues", QUEUE("stale"));
    put(site, "top/lsf.cluster.one", HOSTS("m1"));
    put(site, "top/lsf.cluster.two", HOSTS("m2"));
    put(site, "top/batch/one/configdir/lsb.queues", QUEUE("one"));
    put(site, "top/batch/two/configdir/lsb.queues", QUEUE("two"));
    read_tree(site, "etc", TRUE);
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=two\n");
    assert_string_equal(records(site, SC_REC_CLUSTER_HOST),
                        "lsf.cluster.two:3 HOSTNAME=m2|MODEL=!\n");
    assert_string_equal(read_errors(site, 0), "");
    assert_int_equal(site->snapshots->len, 2);
    assert_string_equal(site->snapshots->pdata[0], path_of(site, "etc/a.snapshot"));
    assert_int_equal(site->records.coverage[SC_REC_LIMIT], SC_COVERS_ALL);
    assert_int_equal(site->records.coverage[SC_REC_RESOURCE], SC_COVERS_NONE);

    put(site, "top/live/lsbatch/two/configdir/lsb.queues", QUEUE("live"));
    read_tree(site, "etc", TRUE);
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=live\n");
    read_tree(site, "etc", FALSE);
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=stale\n");
    shell(site, "rm etc/lsb.queues");
    read_tree(site, "etc", FALSE);
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=live\n");
}

static void searches_a_copied_tree(void **state)
{
    Site *site = *state;
    put(site, "t/conf/lsf.conf", "LSF_CONFDIR=/gone/conf\nLSF_LIVE_CONFDIR=/gone/changes/\n");
    put(site, "t/conf/lsf.cluster.x", HOSTS("now"));
    put(site, "t/conf/lsf.cluster.x.20240131", HOSTS("then"));
    put(site, "t/conf/lsbatch/x/configdir/lsb.queues", "#INCLUDE \"/gone/site/lsb.queues\"\n");
    put(site, "t/conf/lsbatch/x/configdir/lsb.queues.bak", QUEUE("backup"));
    put(site, "t/conf/lsbatch/x/configdir/lsb.params", "Begin Parameters\nA=1\nEnd Parameters\n");
    put(site, "t/changes/lsbatch/x/configdir/lsb.params", "Begin Parameters\nA=2\nEnd Parameters");
    put(site, "t/other/lsb.queues", QUEUE("other"));
    put(site, "t/other/lsb.users", "nonsense");
    put(site, "t/site/lsb.queues", QUEUE("site"));
    shell(site, "ln -s .. t/conf/loop && mkfifo t/pipe.snapshot");
    read_tree(site, "t/", FALSE);
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=site\n");
    assert_string_equal(records(site, SC_REC_PARAMETERS), "lsb.params:1 A=2\n");
    assert_string_equal(records(site, SC_REC_CLUSTER_HOST),
                        "lsf.cluster.x:3 HOSTNAME=now|MODEL=!\n");
    assert_string_equal(read_errors(site, 0), "");
    assert_int_equal(site->snapshots->len, 0);
}

static void doubts_a_tree_of_two_clusters(void **state)
{
    Site *site = *state;
    put(site, "t/lsbatch/a/configdir/lsb.queues", QUEUE("a"));
    put(site, "t/lsbatch/b/configdir/lsb.queues", QUEUE("b"));
    read_tree(site, "t", FALSE);
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=a\n");
    assert_int_equal(site->records.read_errors.length, 1);
    assert_int_equal(site->records.coverage[SC_REC_LIMIT], SC_COVERS_NONE);
    put(site, "t/lsf.shared", "Begin Cluster\nClusterName\nb\nEnd Cluster\n");
    read_tree(site, "t", FALSE);
    assert_string_equal(records(site, SC_REC_QUEUE), "lsb.queues:1 QUEUE_NAME=b\n");
    assert_string_equal(read_errors(site, 0), "");
}

static void only_what_was_asked_for_must_be_readable(void **state)
{
    Site *site = *state;
    put(site, "t/lsf.conf", "");
    put(site, "t/lsb.queues", QUEUE("a"));
    shell(site, "mkfifo t/lsb.params");
    read_tree(site, "t", TRUE);
    assert_string_equal(read_errors(site, SC_KIND(SC_REC_PARAMETERS)),
                        "lsb.params:0 [] t/lsb.params is not a regular file\n");
    assert_int_equal(site->records.coverage[SC_REC_PARAMETERS], SC_COVERS_NONE);
    assert_int_equal(site->records.coverage[SC_REC_CONF], SC_COVERS_ALL);

    forget(site);
    shell(site, "iconv -t UTF-16 t/lsb.queues >wide");
    assert_true(sc_read_config_file(&site->records, path_of(site, "wide"), NULL));
    assert_string_equal(records(site, SC_REC_QUEUE), "wide:1 QUEUE_NAME=a\n");
    const char *gone = path_of(site, "gone");
    assert_false(sc_read_config_file(&site->records, gone, NULL));
    assert_false(sc_read_config_tree(&site->records, gone, FALSE, site->snapshots, &site->error));
    assert_true(g_error_matches(site->error, SC_FAILURE, SC_FAILURE_INPUT));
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
        SITE_TEST(problems_name_their_place_and_subject),
        SITE_TEST(keeps_every_branch_of_a_time_condition),
        SITE_TEST(reports_broken_conditions),
        SITE_TEST(includes_files_anywhere),
        SITE_TEST(includes_are_limited),
        SITE_TEST(follows_lsf_conf_from_the_envdir),
        SITE_TEST(searches_a_copied_tree),
        SITE_TEST(doubts_a_tree_of_two_clusters),
        SITE_TEST(only_what_was_asked_for_must_be_readable),
    };
    return cmocka_run_group_tests_name("config", tests, NULL, NULL);
}
