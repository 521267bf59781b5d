/* Output of lshosts, bhosts and bqueues, read into records. All of the texts are made up; those
 * whose format follows no real sample say so. */
#include "load/readers.h"
#include "support/harness.h"

#include <string.h>

#define LSHOSTS_HEADER "HOST_NAME      type    model  cpuf ncpus maxmem maxswp server RESOURCES\n"
#define BHOSTS_HEADER                                                                              \
    "HOST_NAME          STATUS       JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV\n"
#define BHOSTS_ROW                                                                                 \
    "n01                ok              -      8      2      2      0      0      0\n"
#define BHOSTS BHOSTS_HEADER BHOSTS_ROW
#define BQUEUES_HEADER                                                                             \
    "QUEUE_NAME      PRIO STATUS          MAX JL/U JL/P JL/H NJOBS  PEND   RUN  SUSP\n"
#define BQUEUES                                                                                    \
    BQUEUES_HEADER                                                                                 \
    "normal           30  Open:Active      64   16  0.5    -     9     4     5     0\n"
#define STATISTICS                                                                                 \
    "PARAMETERS/STATISTICS\n"                                                                      \
    "PRIO NICE STATUS          MAX JL/U JL/P JL/H NJOBS  PEND   RUN SSUSP USUSP  RSV\n"            \
    " 30    0  Open:Active       -    8    -    -     3     1     2     0     0    0\n\n"
#define QUEUE_START(name) "QUEUE: " name "\n  -- Some queue.\n\n" STATISTICS
#define SCHEDULE "SCHEDULING PARAMETERS\n           r15s   r1m\n loadSched   -     -\n\n"
#define QUEUE_END SCHEDULE "USERS: all users\nHOSTS:  all hosts used by the LSF Batch system\n"
#define QUEUE(name) QUEUE_START(name) QUEUE_END
#define DASHES "\n----------------------------------------\n\n"
#define HOST_BLOCK(name)                                                                           \
    "HOST  " name "\n"                                                                             \
    "STATUS           CPUF  JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV DISPATCH_WINDOW\n"      \
    "closed_Full     60.00     2      4      4      3      1      0      0 8:00-9:00 20:00-6:00\n" \
    "\n CURRENT LOAD USED FOR SCHEDULING:\n Total    0.0   27%\n\n"
#define JSON                                                                                       \
    "{\n  \"COMMAND\":\"bqueues\",\n  \"QUEUES\":2,\n  \"RECORDS\":[\n"                            \
    "    {\n      \"QUEUE_NAME\":\"a\",\n      \"MAX\":\"\",\n      \"HOSTS\":\"big\\/ n}1\"\n   " \
    " },\n"                                                                                        \
    "    {\n      \"QUEUE_NAME\":\"b\",\n      \"MAX\":\"4\"\n    }\n  ]\n}\n"
#define TREE                                                                                       \
    "Host[64G] n01\n"                                                                              \
    "    NUMA[0: 0M / 32G]\n        Socket0\n            core0(*0 4)\n            core1(1 5)\n"    \
    "    NUMA[8: 1G / 32G]\n        Socket8\n            core8(2 6)\n            core9(3 7)\n"
#define EVERYTHING                                                                                 \
    "$ lshosts\n" LSHOSTS_HEADER                                                                   \
    "n01 X86_64 Thin 60.0 24 128G 8G Yes (ib ssd)\n" BHOSTS QUEUE_START(                           \
        "q") " RUNLIMIT    TASKLIMIT\n 720.0 min   2 4 12\n\n" QUEUE_END BQUEUES HOST_BLOCK("n02") \
        JSON TREE

static ScRecords records;

/* Reads `text` afresh, from a copy that is gone before anything is looked at. */
static guint load(const char *text)
{
    sc_arena_free(records.arena);
    records = (ScRecords){.arena = sc_arena_new()};
    g_autofree char *copy = g_strdup(text);
    return sc_read_output(&records, copy, "saved.txt", SC_RANK_SAVED);
}

static const ScRecord *record_at(ScRecordKind kind, guint index)
{
    assert_true(index < records.by_kind[kind].length);
    return records.by_kind[kind].items[index];
}

/* A line for each record. */
static const char *records_text(ScRecordKind kind)
{
    GString *text = g_string_new(NULL);
    SC_EACH (const ScRecord, record, records.by_kind[kind]) {
        SC_EACH (const ScField, field, record->fields)
            g_string_append_printf(text, "%s=%s;", field->key, field->value);
        g_string_append(text, record->name_truncated ? "cut\n" : "\n");
    }
    return sc_string_finish(records.arena, text);
}

static void assert_reads(const char *text, ScRecordKind kind, const char *expected)
{
    load(text);
    assert_string_equal(records_text(kind), expected);
    assert_int_equal(records.read_errors.length, 0);
}

static const char *queue_value(const char *key)
{
    const ScField *field = sc_record_field(record_at(SC_REC_QUEUE, 0), key, 0);
    return field ? field->value : "(absent)";
}

static void assert_read_error(ScRecordKind kind, const char *subject, gint64 line,
                              const char *message)
{
    assert_int_equal(records.read_errors.length, 1);
    const ScReadError *read_error = sc_list_first(records.read_errors);
    assert_string_equal(read_error->message, message);
    assert_string_equal(read_error->subject ? read_error->subject : "", subject);
    assert_int_equal(read_error->kinds, SC_KIND(kind));
    assert_int_equal(read_error->line, line);
}

static void reads_lshosts(void **state)
{
    (void)state;
    assert_reads(
        LSHOSTS_HEADER "n01          X86_64     Thin  60.0    24  30.7G   8192    Yes (ib ssd)\n"
                       "n02         UNKNOWN UNKNOWN_   1.0     -      -      -    Dyn ()\n"
                       "compute-000 LINUXPP Intel_E5  12.5     4   910M      -     No (mg)\n",
        SC_REC_HOST_SIZE,
        "HOST_NAME=n01;TYPE=X86_64;MODEL=Thin;CPUF=60.0;NCPUS=24;MAXMEM=30.7G;"
        "MAXSWP=8192M;SERVER=Yes;RESOURCES=ib ssd;\n"
        "HOST_NAME=n02;SERVER=Dyn;RESOURCES=-;\n"
        "HOST_NAME=compute-000;CPUF=12.5;NCPUS=4;MAXMEM=910M;SERVER=No;RESOURCES=mg;cut\n");
    assert_reads("ncores,RESOURCES,HOST_NAME,maxtmp\n12,(a b),n01,1T\n", SC_REC_HOST_SIZE,
                 "NCORES=12;RESOURCES=a b;HOST_NAME=n01;MAXTMP=1T;\n");
}

static void reads_bhosts(void **state)
{
    (void)state;
    assert_reads(BHOSTS, SC_REC_HOST_STATE, "HOST_NAME=n01;STATUS=ok;JL/U=-;MAX=8;NJOBS=2;\n");
    assert_reads("HOST_NAME|JL_U|MAX\nn01|2|-\n", SC_REC_HOST_STATE,
                 "HOST_NAME=n01;JL/U=2;MAX=-;\n");
    assert_reads(HOST_BLOCK("n02"), SC_REC_HOST_STATE,
                 "HOST_NAME=n02;STATUS=closed_Full;JL/U=2;MAX=4;NJOBS=4;"
                 "DISPATCH_WINDOW=8:00-9:00 20:00-6:00;\n");
}

/* The columns of -o beyond those of the default table are invented. */
static void reads_bqueues(void **state)
{
    (void)state;
    assert_reads(BQUEUES, SC_REC_QUEUE,
                 "QUEUE_NAME=normal;PRIORITY=30;STATUS=Open:Active;QJOB_LIMIT=64;UJOB_LIMIT=16;"
                 "PJOB_LIMIT=0.5;HJOB_LIMIT=-;NJOBS=9;PEND=4;RUN=5;SUSP=0;\n");
    assert_reads("QUEUE_NAME MIN_TASKLIMIT DEFAULT_TASKLIMIT MAX_TASKLIMIT\n"
                 "a 2 4 8\nb 2 - 8\nc - - 8\nd - - -\n",
                 SC_REC_QUEUE,
                 "QUEUE_NAME=a;TASKLIMIT=2 4 8;\nQUEUE_NAME=b;TASKLIMIT=2 8;\n"
                 "QUEUE_NAME=c;TASKLIMIT=8;\nQUEUE_NAME=d;TASKLIMIT=-;\n");
    assert_reads("QUEUE_NAME DEFAULT_MEMLIMIT MAX_MEMLIMIT HOSTS MAX_RUNLIMIT\n"
                 "a 1 G 250 G n01 big/ 90.5 min of n01\nb - 4000 all -\n",
                 SC_REC_QUEUE,
                 "QUEUE_NAME=a;DEFAULT_MEMLIMIT=1G;MEMLIMIT=250G;HOSTS=n01 big/;RUNLIMIT=91/n01;\n"
                 "QUEUE_NAME=b;DEFAULT_MEMLIMIT=-;HOSTS=all;RUNLIMIT=-;\n");
    assert_reads("QUEUE_NAME|RES_REQ|HOSTS\na|select[x || y]|\n", SC_REC_QUEUE,
                 "QUEUE_NAME=a;RES_REQ=select[x || y];HOSTS=-;\n");
    assert_reads("QUEUE_NAME  HOSTS      USERS\na           n01 n02    ann bob\n"
                 "b           n01 n02 n0 ann\n",
                 SC_REC_QUEUE,
                 "QUEUE_NAME=a;HOSTS=n01 n02;USERS=ann bob;\nQUEUE_NAME=b;USERS=ann;\n");
    load("QUEUE_NAME MAX HOSTS USERS\na 4 n01 n02 ann\n");
    assert_string_equal(records_text(SC_REC_QUEUE), "QUEUE_NAME=a;QJOB_LIMIT=4;\n");
    assert_int_equal(records.read_errors.length, 1);
}

static void reads_json(void **state)
{
    (void)state;
    assert_reads(JSON, SC_REC_QUEUE,
                 "QUEUE_NAME=a;QJOB_LIMIT=-;HOSTS=big/ n}1;\nQUEUE_NAME=b;QJOB_LIMIT=4;\n");
    assert_int_equal(sc_record_field(record_at(SC_REC_QUEUE, 1), "QJOB_LIMIT", 0)->line, 12);
    assert_reads(
        "{\"COMMAND\": \"lshosts\", \"RECORDS\": [{\"HOST_NAME\": \"n01\", \"ncpus\": 4}]}",
        SC_REC_HOST_SIZE, "HOST_NAME=n01;NCPUS=4;\n");
    load("{\"COMMAND\":\"bhosts\",\"RECORDS\":[\n{\"HOST_NAME\":\"n01\"},\n{\"HOST_\n" BQUEUES);
    assert_string_equal(records_text(SC_REC_HOST_STATE), "HOST_NAME=n01;\n");
    assert_read_error(SC_REC_HOST_STATE, "", 3, "the JSON is cut short here");
    assert_string_equal(queue_value("UJOB_LIMIT"), "16");
}

static void keeps_a_json_record_with_a_tab_or_a_latin_1_byte(void **state)
{
    (void)state;
    assert_reads("{\"COMMAND\":\"bqueues\",\"RECORDS\":[\n"
                 "{\"QUEUE_NAME\":\"a\",\"HOSTS\":\"n1\tn2\"},\n"
                 "{\"QUEUE_NAME\":\"b\",\"DESCRIPTION\":\"Caf\xE9\",\"MAX\":\"4\"}]}\n",
                 SC_REC_QUEUE, "QUEUE_NAME=a;HOSTS=n1 n2;\nQUEUE_NAME=b;QJOB_LIMIT=4;\n");
}

/* The layout of TASKLIMIT, JOB_SIZE_LIST, HOSTLIMIT_PER_JOB and CU[] is invented. */
static void reads_a_queue_block(void **state)
{
    (void)state;
    assert_reads(
        "QUEUE: hpc\n  -- Big jobs.\nUsers: ask first.  This is the default queue.\n\n" STATISTICS
        "DEFAULT LIMITS:\n MEMLIMIT\n    100 M\n\nMAXIMUM LIMITS:\n"
        " RUNLIMIT              TASKLIMIT\n 90.5 min of Thin      2 4 12\n\n"
        " CORELIMIT MEMLIMIT\n      0 M     250 G\n\n HOSTLIMIT_PER_JOB\n 3\n\n" SCHEDULE
        "SCHEDULING POLICIES:  FAIRSHARE  EXCLUSIVE=CU[rack]\nRUN_WINDOW: 20:00-6:00\n"
        "USERS: ann chem/\nHOSTS:  all ~test/\nJOB_SIZE_LIST: 4  8\nRES_REQ:  select[a > 1]\n",
        SC_REC_QUEUE,
        "QUEUE_NAME=hpc;IS_DEFAULT=Y;PRIORITY=30;STATUS=Open:Active;QJOB_LIMIT=-;"
        "UJOB_LIMIT=8;PJOB_LIMIT=-;HJOB_LIMIT=-;NJOBS=3;PEND=1;RUN=2;SSUSP=0;USUSP=0;RSV=0;"
        "DEFAULT_MEMLIMIT=100M;RUNLIMIT=91/Thin;TASKLIMIT=2 4 12;MEMLIMIT=250G;HOSTLIMIT_PER_JOB=3;"
        "EXCLUSIVE=CU[rack];RUN_WINDOW=20:00-6:00;USERS=ann chem/;HOSTS=all ~test/;"
        "JOB_SIZE_LIST=4 8;RES_REQ=select[a > 1];INTERACTIVE=-;\n");
    assert_int_equal(sc_record_field(record_at(SC_REC_QUEUE, 0), "MEMLIMIT", 0)->line, 18);
}

static void tells_unset_from_unknown(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {QUEUE("q"), "TASKLIMIT", "-"},
        {QUEUE("q"), "EXCLUSIVE", "-"},
        {QUEUE("q"), "USERS", "all"},
        {QUEUE("q"), "HOSTS", "all"},
        {QUEUE("q"), "JOB_SIZE_LIST", "(absent)"},
        {QUEUE("q") "\nAPPLICATION NAME: a\nRES_REQ: select[x]\n", "RES_REQ", "-"},
        {QUEUE_START("q"), "TASKLIMIT", "(absent)"},
        {QUEUE_START("q") " PROCLIMIT\n 4\n", "TASKLIMIT", "4"},
        {QUEUE_START("q") SCHEDULE "SCHEDULING POLICIES: EXCLUSIVE\n", "EXCLUSIVE", "Y"},
        {QUEUE_START("q") "...\n" QUEUE_END, "RUNLIMIT", "(absent)"},
        {QUEUE_START("q") "DEFAULT LIMITS:\n MEMLIMIT\n 1 G\n" QUEUE_END, "MEMLIMIT", "-"},
        {QUEUE_START("q") "...\n MEMLIMIT\n 1 G\n" QUEUE_END, "MEMLIMIT", "(absent)"},
        {QUEUE_START("q") "Job <1>, User <ann>\n MEMLIMIT\n 1 G\n", "MEMLIMIT", "(absent)"},
        {"$ bqueues -l | grep -A1 -e QUEUE -e MEM\nQUEUE: q\n--\n MEMLIMIT\n 1 G\n", "MEMLIMIT",
         "(absent)"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        load(cases[i][0]);
        assert_string_equal(queue_value(cases[i][1]), cases[i][2]);
        assert_int_equal(records.read_errors.length, 0);
    }
}

/* Only the first is shaped like a real sample; those of lshosts -T and -l -aff are invented. */
static void reads_trees(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {TREE, "MAXMEM=64G;NPROCS=2;NCORES=2;NTHREADS=2;NNUMA=2;"},
        {"Host[8G] n01\n Socket\n  NUMA[0: 4G]\n   core(0)\n  NUMA[1: 4G]\n   core(1)\n",
         "MAXMEM=8G;NPROCS=1;NCORES=2;NTHREADS=1;NNUMA=2;"},
        {"Host[8G] n01\nNUMA[0: 4G]\nSocket0\ncore0(0)\nNUMA[1: 4G]\nSocket0\ncore1(1)\n",
         "MAXMEM=8G;NPROCS=1;NCORES=2;NTHREADS=1;NNUMA=2;"},
        {"Host[8G] n01\n Socket\n  core(0)\n  core(1)\n Socket\n  core(2 3)\nThanks\n",
         "MAXMEM=8G;NPROCS=2;NCORES=2;NTHREADS=2;"},
        {HOST_BLOCK("n01") " Host[8G]\n  Socket0\n   core0(0)\n",
         "MAXMEM=8G;NPROCS=1;NCORES=1;NTHREADS=1;"},
        {"Host[-] n01\n", ""},
        {"Host[8G] n01\n Socket\n  core(0)\n ...\n", "MAXMEM=8G;"},
        {"Host[8G] n01\n Socket\n  core(0)\n Socket\n", "MAXMEM=8G;"},
        {"Host[8G] n01\n Socket\n  core(0)\n  core(1", "MAXMEM=8G;"},
        {"Host[8G] n01\n NUMA[0: 4G]\n  Socket\n   core(0)\n", "MAXMEM=8G;"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *expected = g_strconcat("HOST_NAME=n01;", cases[i][1], "\n", NULL);
        assert_reads(cases[i][0], SC_REC_HOST_SIZE, expected);
    }
}

static void marks_names_that_may_be_cut(void **state)
{
    (void)state;
#define FULL_ROW "fifteen_letters 30 Open:Active - - - - 0 0 0 0\n"
    static const struct {
        const char *text;
        gboolean cut;
    } cases[] = {
        {BQUEUES_HEADER FULL_ROW, TRUE},
        {"$ bqueues -w\n" BQUEUES_HEADER FULL_ROW, FALSE},
        {BQUEUES_HEADER FULL_ROW "longer_than_" FULL_ROW, FALSE},
        {"QUEUE_NAME   MAX\ntwelve_chars 4\n", TRUE},
        {"QUEUE_NAME MAX\nten_letter 4\n", FALSE},
        {"$ bqueues -o 'queue_name:10 max'\nQUEUE_NAME MAX\nten_letter 4\n", TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        load(cases[i].text);
        assert_int_equal(record_at(SC_REC_QUEUE, 0)->name_truncated, cases[i].cut);
    }
}

static void tells_how_complete_a_listing_is(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        ScRecordKind kind;
        ScCoverage coverage;
    } cases[] = {
        {BHOSTS, SC_REC_HOST_STATE, SC_COVERS_PROBABLY_ALL},
        {BHOSTS, SC_REC_HOST_SIZE, SC_COVERS_NONE},
        {"$ bhosts -w -X\n" BHOSTS, SC_REC_HOST_STATE, SC_COVERS_ALL},
        {"[ann@login ~]$ /opt/lsf/bin/bhosts\n" BHOSTS, SC_REC_HOST_STATE, SC_COVERS_ALL},
        {"login:~ # bhosts\nLSF is processing your request. Please wait ...\n" BHOSTS,
         SC_REC_HOST_STATE, SC_COVERS_ALL},
        {"$ bhosts -o \"host_name max delimiter='|'\"\nHOST_NAME|MAX\nn01|4\n", SC_REC_HOST_STATE,
         SC_COVERS_ALL},
        {"$ bhosts n01\n" BHOSTS, SC_REC_HOST_STATE, SC_COVERS_SOME},
        {"$ bhosts -R ib\n" BHOSTS, SC_REC_HOST_STATE, SC_COVERS_SOME},
        {"$ bhosts|head\n" BHOSTS, SC_REC_HOST_STATE, SC_COVERS_SOME},
        {"$ bhosts\n" BHOSTS "[...]\n", SC_REC_HOST_STATE, SC_COVERS_SOME},
        {"$ bhosts\n" BHOSTS_HEADER, SC_REC_HOST_STATE, SC_COVERS_SOME},
        {"$ bhosts\n" BHOSTS BQUEUES, SC_REC_QUEUE, SC_COVERS_PROBABLY_ALL},
        {"$ bqueues -l\n\n" QUEUE("a"), SC_REC_QUEUE, SC_COVERS_ALL},
        {"$ bqueues -l\n\n" QUEUE("a") DASHES, SC_REC_QUEUE, SC_COVERS_SOME},
        {QUEUE("a"), SC_REC_QUEUE, SC_COVERS_PERHAPS_ALL},
        {QUEUE("a") DASHES QUEUE("b"), SC_REC_QUEUE, SC_COVERS_PROBABLY_ALL},
        {HOST_BLOCK("a"), SC_REC_HOST_STATE, SC_COVERS_PERHAPS_ALL},
        {HOST_BLOCK("a") HOST_BLOCK("b"), SC_REC_HOST_STATE, SC_COVERS_PROBABLY_ALL},
        {TREE, SC_REC_HOST_SIZE, SC_COVERS_PERHAPS_ALL},
        {"% lshosts -T\n" TREE, SC_REC_HOST_SIZE, SC_COVERS_ALL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        load(cases[i].text);
        if (records.coverage[cases[i].kind] != cases[i].coverage)
            fail_msg("coverage %d of:\n%s", records.coverage[cases[i].kind], cases[i].text);
    }
}

static void reports_what_it_cannot_read(void **state)
{
    (void)state;
    load(BQUEUES "long 20 Open:Active lots - - - 0 0 0 0\n");
    assert_read_error(SC_REC_QUEUE, "long", 3, "invalid MAX \"lots\"");
    load(BHOSTS "n02 ok - 8\n");
    assert_read_error(SC_REC_HOST_STATE, "", 3, "the row has 4 columns, but its header has 9");
    load(BHOSTS "???\n" BHOSTS_ROW);
    assert_read_error(SC_REC_HOST_STATE, "", 3, "the row has 1 column, but its header has 9");
    assert_int_equal(records.by_kind[SC_REC_HOST_STATE].length, 2);
    load(QUEUE_START("q") " RUNLIMIT MEMLIMIT\n 5 days 1 G\n" QUEUE_END);
    assert_read_error(SC_REC_QUEUE, "q", 9, "invalid RUNLIMIT \"5 days\"");
    assert_string_equal(queue_value("RUNLIMIT"), "(absent)");
    load(QUEUE_START(
        "q") "HOSTS: compute-01 compute-02 compute-03 compute-04 compute-05 compute-06\n"
             "compute-07\n");
    assert_read_error(SC_REC_QUEUE, "q", 8,
                      "the line of HOSTS seems to be wrapped, so it is left out");
    assert_string_equal(queue_value("HOSTS"), "(absent)");
}

static void stops_at_prose_and_other_output(void **state)
{
    (void)state;
    static const char *const sequels[] = {
        "I asked for 16 slots and got 0.\n",
        "\nRoom 12\n",
        "ann@login:~> ls\nn02 ok - 8 0 0 0 0 0\n",
        "USER/GROUP JL/P MAX NJOBS PEND RUN SSUSP USUSP RSV\nann - 16 0 0 0 0 0 0\n",
        "HOST_NAME status r15s r1m r15m ut pg ls it\nn02 ok 0 0 0 0 0 0 0\n",
        "HOST_NAME GPU_ID MODEL MUSED MRSV NJOBS RUN SUSP RSV\nn02 0 A100 2G 0G 1 1 0 0\n",
        "HOST_NAME STATUS JL/U MAX NJOBS RC_STATUS\nn02 ok - 4 0 Allocated\n",
        "$ lsload -o 'HOST_NAME status'\nHOST_NAME status\nn02 ok\n",
        "Begin Host\nHOST_NAME MXJ JL/U\nn02 4 2\nEnd Host\n",
        "Queue: normal\nUsers: ann\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(sequels); i++) {
        g_autofree char *text = g_strconcat(BHOSTS, sequels[i], NULL);
        assert_reads(text, SC_REC_QUEUE, "");
        assert_int_equal(records.by_kind[SC_REC_HOST_STATE].length, 1);
        assert_int_equal(records.by_kind[SC_REC_HOST_SIZE].length, 0);
    }
    assert_int_equal(load("RESOURCE  VALUE  LOCATION\nscratch  500  n01\n"), 1);
    assert_int_equal(load("The HOST_NAME and MAX columns look odd\n"), 0);
}

static char *all_records(void)
{
    assert_int_equal(records.read_errors.length, 0);
    char *text = g_strconcat(records_text(SC_REC_QUEUE), records_text(SC_REC_HOST_SIZE),
                             records_text(SC_REC_HOST_STATE), NULL);
    return g_strdelimit(text, "\t", ' ');
}

static void survives_mail(void **state)
{
    (void)state;
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "\n> > "},
        {"\n", "  \n\t"},
        {"\n", "\n\n"},
        {" ", "\t"},
        {" ", "\xC2\xA0"},
        {"HOST_NAME", "host_name"},
        {"STATUS", "Status"},
        {"$ ", "\xEF\xBB\xBFHello,\n$ "},
    };
    assert_int_equal(load(EVERYTHING), 7);
    g_autofree char *expected = all_records();
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_auto(GStrv) pieces = g_strsplit(EVERYTHING, changes[i][0], -1);
        g_autofree char *text = g_strjoinv(changes[i][1], pieces);
        assert_int_equal(load(text), 7);
        g_autofree char *found = all_records();
        assert_string_equal(found, expected);
    }
}

static void stamps_a_snapshot(void **state)
{
    (void)state;
    load("# slotcalc snapshot 1 2026-03-02T14:00:00Z\n$ bhosts\n" BHOSTS);
    const ScRecord *record = record_at(SC_REC_HOST_STATE, 0);
    assert_int_equal(record->output_time, 1772460000);
    assert_int_equal(record->rank, SC_RANK_SAVED);
    assert_int_equal(record->line, 4);
    assert_string_equal(record->file, "saved.txt");
    static const char *const faults[][2] = {
        {"# slotcalc snapshot 3 2026-03-02T14:00\n" BHOSTS,
         "unrecognized snapshot format \"3\"; this slotcalc reads formats 1 to 2"},
        {"# slotcalc snapshot 1 today\n" BHOSTS, "invalid snapshot time \"today\""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++) {
        load(faults[i][0]);
        assert_int_equal(records.read_errors.length, 1);
        assert_string_equal(((ScReadError *)sc_list_first(records.read_errors))->message,
                            faults[i][1]);
        assert_int_equal(record_at(SC_REC_HOST_STATE, 0)->output_time, 0);
    }
}

static void a_text_cut_anywhere_gives_only_named_records(void **state)
{
    (void)state;
    for (gsize length = 0; length < sizeof EVERYTHING; length++) {
        g_autofree char *text = g_strndup(EVERYTHING, length);
        load(text);
        SC_EACH (const ScRecord, record, records.by_kind[SC_REC_QUEUE])
            assert_non_null(sc_record_field(record, "QUEUE_NAME", 0));
        SC_EACH (const ScRecord, record, records.by_kind[SC_REC_HOST_SIZE])
            assert_non_null(sc_record_field(record, "HOST_NAME", 0));
    }
}

static int free_records(void **state)
{
    (void)state;
    sc_arena_free(records.arena);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_lshosts),
        cmocka_unit_test(reads_bhosts),
        cmocka_unit_test(reads_bqueues),
        cmocka_unit_test(reads_json),
        cmocka_unit_test(keeps_a_json_record_with_a_tab_or_a_latin_1_byte),
        cmocka_unit_test(reads_a_queue_block),
        cmocka_unit_test(tells_unset_from_unknown),
        cmocka_unit_test(reads_trees),
        cmocka_unit_test(marks_names_that_may_be_cut),
        cmocka_unit_test(tells_how_complete_a_listing_is),
        cmocka_unit_test(reports_what_it_cannot_read),
        cmocka_unit_test(stops_at_prose_and_other_output),
        cmocka_unit_test(survives_mail),
        cmocka_unit_test(stamps_a_snapshot),
        cmocka_unit_test(a_text_cut_anywhere_gives_only_named_records),
    };
    return cmocka_run_group_tests_name("output", tests, NULL, free_records);
}
