/* Reading jobs from tickets. Each job is compared as one line of text. */
#include "load/readers.h"
#include "support/harness.h"

#include <string.h>

#define HEAD "Job <7>, User <ann>, Status <PEND>, Queue <hpc>, Command <a>, Queue <no>\n"
#define SUBMITTED "Mon Mar  2 09:14:07: Submitted from host <login1>, "
#define WRAP "                     "
#define RECORDS "{\"COMMAND\":\"bjobs\",\"RECORDS\":[\n{\"JOBID\":\"1\"},\n"
#define TABLE "JOBID   USER    STAT  QUEUE      FROM_HOST   EXEC_HOST   JOB_NAME   SUBMIT_TIME\n"

static gboolean describe(const ScJob *job, void *data, GError **error)
{
    (void)error;
    GString *out = data;
    g_string_append_printf(out, "%s %s %s", job->id ? job->id : "-", job->state ? job->state : "-",
                           job->user ? job->user : "-");
    SC_EACH (const ScOption, option, job->request->options)
        g_string_append_printf(out, " %s=%s", option->spec->name, option->value.text);
    g_string_append_printf(out, "%s%s%s%s", job->tasks_known ? "" : " tasks?",
                           job->resreq_known ? "" : " resreq?", job->resreq_merged ? " merged" : "",
                           job->charges_allocation ? " charged" : "");
    SC_EACH (const ScHostShare, share, job->allocation)
        g_string_append_printf(out, " %d*%s", (int)share->tasks, share->host);
    SC_EACH (const ScPendingReason, reason, job->reasons)
        g_string_append_printf(out, " {%s|%d}", reason->text, (int)reason->hosts);
    SC_EACH (const ScDiag, diag, job->request->diags.list) {
        if (diag->severity == SC_ERROR || strcmp(sc_code_names[diag->code], "unread-input") == 0)
            g_string_append_printf(out, " !%s", sc_code_names[diag->code]);
    }
    g_string_append_c(out, '\n');
    return TRUE;
}

static void expect(const char *text, const char *jobs, const char *other_text)
{
    g_auto(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch.path, "ticket", NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    g_autoptr(ScLineStream) stream = sc_stream_open(path, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(NULL);
    gint64 count = sc_read_jobs(stream, describe, out, rest, NULL);
    assert_string_equal(out->str, jobs);
    for (; *jobs; jobs++)
        count -= *jobs == '\n';
    assert_int_equal(count, 0);
    if (other_text)
        assert_string_equal(rest->str, other_text);
}

static void rejoins_a_quoted_listing(void **state)
{
    (void)state;
    expect("Hello\n> " HEAD "> " SUBMITTED "CWD <$HOME/run>, 4 Task(s),\n"
           "> " WRAP "Requested Resources <2*{affinity[core(4)]} + 2*{affinity[c\n"
           "> " WRAP "ore(7)]}>, Specified Hosts <a+9>, <b>;\n"
           ">  PENDING REASONS:\n>  Job slot limit reached: a, b;\n>  Limit (Limit Value: 16);\n"
           "QUEUE: hpc\n  -- fast\n",
           "7 PEND ann -n=4 -R=2*{affinity[core(4)]} + 2*{affinity[core(7)]} -q=hpc -m=a+9 b"
           " {Job slot limit reached|2} {Limit (Limit Value: 16)|0}\n",
           "Hello\n\n\n\n\n\n\n\nQUEUE: hpc\n  -- fast\n");
}

static void prefers_the_combined_string_and_allocated_slots(void **state)
{
    (void)state;
    expect(HEAD SUBMITTED "2-8 Task(s), Requested Resources <mem>4>;\n"
                          "Mon Mar  2 09:14:09: Started 2 Task(s) on Host(s) <a><b>, Allocated 8 "
                          "Slot(s) on Host(s) <4*a> <4*b>;\n\n"
                          " RESOURCE REQUIREMENT DETAILS:\n Combined: select[mem>4]\n\n GPU "
                          "REQUIREMENT DETAILS:\n Combined: num=1\n",
           "7 PEND ann -n=2,8 -R=select[mem>4] -gpu=num=1 -q=hpc merged charged 4*a 4*b\n", NULL);
}

static void leaves_unreadable_values_unknown(void **state)
{
    (void)state;
    expect(HEAD SUBMITTED "99999999999 Task(s), Requested Resources <span[>;\n",
           "7 PEND ann -q=hpc tasks? resreq? !unread-input !unread-input\n", NULL);
}

static void reads_default_tables(void **state)
{
    (void)state;
    expect(
        TABLE
        "6       mclosso RUN   normal     h           a           *arr[2]    Dec 25 10:23\n" WRAP
            WRAP "   2*b\n"
        "7       ann     PEND  hpc        h                       x          Dec 25 10:23\n"
        " Candidate host pending reasons (0 of 4 hosts).\n Odd (Resource: mem): 4 hosts;\n" HEAD
            SUBMITTED "CWD <x>;\n",
        "6[2] RUN - -q=normal tasks? resreq? 1*a 2*b\n7 PEND ann -q=hpc {Odd (Resource: mem)|4}\n",
        NULL);
}

static void reads_chosen_columns(void **state)
{
    (void)state;
    expect("STAT|COMBINED_RESREQ|JOBID|MIN_REQ_PROC\nPEND|select[a || b]|8|4\n\n"
           "JOBID COMBINED_RESREQ PEND_REASON QUEUE\n9 select[a] span[hosts=1] Not yet; hpc\n",
           "8 PEND - -n=4 -R=select[a || b] merged\n"
           "9 - - -R=select[a] span[hosts=1] -q=hpc tasks? merged {Not yet|0}\n",
           NULL);
}

static void reads_json(void **state)
{
    (void)state;
    expect("{\n \"COMMAND\":\"bjobs\",\n \"RECORDS\":[\n{\"JOBID\":\"1\",\"ERROR\":\"no }\"},\n"
           "{\"JOBID\":\"2\",\"JOBINDEX\":\"3\",\n\"EXEC_HOST\":\"h:h\"}\n]\n}\nBye\n",
           "2[3] - - tasks? resreq? 2*h !unread-input\n", "\n\n\n\n\n\n\n\nBye\n");
}

static void keeps_a_json_record_with_a_tab_or_a_latin_1_byte(void **state)
{
    (void)state;
    expect(RECORDS "{\"JOBID\":\"2\",\"PEND_REASON\":\"Not\tyet\"}]}\n",
           "1 - - tasks? resreq?\n2 - - tasks? resreq? {Not yet|0}\n", NULL);
    expect(RECORDS "{\"JOBID\":\"2\",\"PEND_REASON\":\"Caf\xE9\"}]}\n",
           "1 - - tasks? resreq?\n2 - - tasks? resreq? {Caf\uFFFD|0}\n", NULL);
}

static void reads_submissions(void **state)
{
    (void)state;
    expect("  $ bsub -n 4 \\\n -q hpc app\nand then\n  Job slot limit reached: 2 hosts;\n",
           "- - - -n=4 -q=hpc {Job slot limit reached|2}\n", NULL);
    expect("#!/bin/sh\n#BSUB -n 3\napp\n", "- - - -n=3\n", NULL);
    expect("$ bsub < job.sh\n", "- - - tasks? resreq?\n", NULL);
    expect("$ bsub -n 4 app\n" TABLE "7 ann PEND hpc h x Dec 25 10:23\n",
           "7 PEND ann -n=4 -q=hpc\n", NULL);
    expect("$ bsub -n 4 a\nJob <7> is submitted\n$ bsub -n 2 a\nJob <8> is submitted\n" TABLE
           "7 ann \033[31mPEND\033[0m hpc h x Dec 25 10:23\n8 ann PEND hpc h x Dec 25 10:23\n",
           "7 PEND ann -n=4 -q=hpc\n8 PEND ann -n=2 -q=hpc\n", NULL);
    expect("bsub is slow;\nNo unfinished job found\n", "", NULL);
}

static void warns_of_what_it_skips(void **state)
{
    (void)state;
    g_autofree char *filler = g_strnfill((gsize)2 * 1024 * 1024, 'x');
    g_autofree char *text = g_strconcat(HEAD, filler, "\n" SUBMITTED "64 Task(s);\n", NULL);
    expect(text, "7 PEND ann -q=hpc tasks? resreq? !unread-input\n", NULL);
    expect(RECORDS "{\"JOBID\" 2},\n{\"JOBID\":\"3\"}]}\n",
           "1 - - tasks? resreq? !unread-input\n3 - - tasks? resreq?\n", NULL);
    expect(RECORDS, "1 - - tasks? resreq? !unread-input\n", NULL);
    expect(RECORDS "{\"JOB\n" RECORDS "{\"JOBID\":\"3\"}]}\n",
           "1 - - tasks? resreq? !unread-input\n3 - - tasks? resreq?\n", NULL);
}

static void leaves_prose_out_of_the_reasons(void **state)
{
    (void)state;
    expect(HEAD " PENDING REASONS:\n Odd;\nHelp; thanks\n",
           "7 PEND ann -q=hpc tasks? resreq? {Odd|0}\n", NULL);
    expect(HEAD " PENDING REASONS:\n Odd;\n\n  Thanks\n  Ann\n",
           "7 PEND ann -q=hpc tasks? resreq? {Odd|0}\n", NULL);
}

static void undoes_a_mail_programs_changes(void **state)
{
    (void)state;
    expect(
        HEAD
        " RESOURCE REQUIREMENT DETAILS:\n"
        " Combined: select[type == local] order[r15s:pg] rusage[mem=100.00]\naffinity[cor\n\n" WRAP
        "e(5)]\n",
        "7 PEND ann -R=select[type == local] order[r15s:pg] rusage[mem=100.00] affinity[core(5)] "
        "-q=hpc tasks? merged\n",
        NULL);
    expect("bsub \u2013n 4 -R \u201Cselect[a]\nspan[hosts=1]\u201D app\n",
           "- - - -n=4 -R=select[a] span[hosts=1]\n", NULL);
    expect("I ran \"bsub -n 4 app\" today\n", "- - - -n=4\n", NULL);
}

#define LIMITS " RUNLIMIT\n 720.0 min\n\n CORELIMIT MEMLIMIT\n      0 M     3.9 G\n"

static void reads_the_same_job_from_each_form(void **state)
{
    (void)state;
    const char *job = "7 PEND ann -n=4 -q=hpc -app=mpi -G=ml -w=done(6) -Lp=cad -W=720 -M=4000MB";
    g_autofree char *whole = g_strconcat(job, "\n", NULL);
    g_autofree char *without_resreq = g_strconcat(job, " resreq?\n", NULL);
    expect("Job <7>, User <ann>, Application <mpi>, User Group <ml>, License Project <cad>, "
           "Status <PEND>, Queue <hpc>\n" SUBMITTED
           "4 Task(s), Dependency Condition <done(6)>;\n" LIMITS,
           whole, NULL);
    expect("Job 7, User ann, Application mpi, User Group ml, License Project cad, Status PEND, "
           "Queue hpc, Command a\nMon Mar  2 09:14:07: Submitted from host h, 4 Task(s), "
           "Dependency Condition done(6);\n" LIMITS,
           whole, NULL);
    expect("$ bsub -n 4 -app mpi -G ml -Lp cad -w 'done(6)' -W 720 -M 4000MB a\n" TABLE
           "7 ann PEND hpc h x Dec 25 10:23\n",
           whole, NULL);
    expect("JOBID|STAT|USER|QUEUE|MIN_REQ_PROC|APPLICATION|USER_GROUP|DEPENDENCY|LICPROJECT|"
           "RUNTIMELIMIT|MEMLIMIT\n7|PEND|ann|hpc|4|mpi|ml|done(6)|cad|720.0/h1|3.9 G\n",
           without_resreq, NULL);
}

static void tells_whose_a_limit_is(void **state)
{
    (void)state;
    expect("$ bsub a\n" HEAD SUBMITTED "CWD <x>;\n" LIMITS, "7 PEND ann -q=hpc\n", NULL);
    expect("$ bsub -W 12:00 -M 4050 a\n" HEAD SUBMITTED "CWD <x>;\n" LIMITS,
           "7 PEND ann -q=hpc -W=12:00 -M=4050MB\n", NULL);
    expect("$ bsub -W 10 -M 100 a\n" HEAD SUBMITTED "CWD <x>;\n" LIMITS,
           "7 PEND ann -q=hpc -W=720 -M=4000MB\n", NULL);
    expect(HEAD SUBMITTED "CWD <x>;\n RUNLIMIT\n 72 hours\n", "7 PEND ann -q=hpc !unread-input\n",
           NULL);
}

static void replays_the_changes_in_bhist(void **state)
{
    (void)state;
#define CHANGED HEAD SUBMITTED "4 Task(s);\nMon Mar  2 09:21:00: Parameters of Job are changed:\n"
    expect(CHANGED WRAP "Job queue changes to : long\n" WRAP
                        "run limit changes to : 60 (minutes)\n" WRAP
                        "New minimal num of processors is : 2\n" WRAP
                        "New max num of processors is : 8;\n" LIMITS,
           "7 PEND ann -n=2,8 -q=long -W=60 -M=4000MB\n", NULL);
    expect(CHANGED WRAP "Something new changes to : 3;\n" LIMITS,
           "7 PEND ann -q=hpc tasks? resreq? !unread-input\n", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rejoins_a_quoted_listing),
        cmocka_unit_test(prefers_the_combined_string_and_allocated_slots),
        cmocka_unit_test(leaves_unreadable_values_unknown),
        cmocka_unit_test(reads_default_tables),
        cmocka_unit_test(reads_chosen_columns),
        cmocka_unit_test(reads_json),
        cmocka_unit_test(reads_the_same_job_from_each_form),
        cmocka_unit_test(tells_whose_a_limit_is),
        cmocka_unit_test(replays_the_changes_in_bhist),
        cmocka_unit_test(keeps_a_json_record_with_a_tab_or_a_latin_1_byte),
        cmocka_unit_test(reads_submissions),
        cmocka_unit_test(warns_of_what_it_skips),
        cmocka_unit_test(leaves_prose_out_of_the_reasons),
        cmocka_unit_test(undoes_a_mail_programs_changes),
    };
    return cmocka_run_group_tests_name("jobs", tests, NULL, NULL);
}
