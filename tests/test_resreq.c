/* Properties of the -R language, on seeded random strings. */
#include "support/harness.h"

#include "resreq/contradiction.h"
#include "resreq/parse.h"
#include "resreq/print.h"

#include <string.h>

enum { SEED = 20261225, ROUNDS = 3000 };

/* Writes one requirement twice: as the printer should, and as loosely as a person might. */
typedef struct {
    GRand *rand;
    GString *canonical, *loose;
} Writer;

static int below(Writer *w, int limit)
{
    return g_rand_int_range(w->rand, 0, limit);
}

static void put_as(Writer *w, const char *canonical, const char *loose)
{
    static const char *const blanks[] = {"", "", "", " ", "  ", "\t", "\n"};
    g_string_append(w->canonical, canonical);
    g_string_append_printf(w->loose, "%s%s", loose, blanks[below(w, G_N_ELEMENTS(blanks))]);
}

static void put(Writer *w, const char *text)
{
    g_autofree char *tight = g_strstrip(g_strdup(text));
    put_as(w, text, tight);
}

/* `choices` is separated by ";", and one may be "canonical=>loose". */
static void put_one_of(Writer *w, const char *choices)
{
    g_auto(GStrv) all = g_strsplit(choices, ";", -1);
    g_auto(GStrv) forms = g_strsplit(all[below(w, (int)g_strv_length(all))], "=>", 2);
    if (forms[0] && forms[1])
        put_as(w, forms[0], forms[1]);
    else if (forms[0])
        put(w, forms[0]);
}

static void write_expr(Writer *w, int level, int depth)
{
    static const char *const operators[] = {
        " || ", " && ", "==", "<;<=;>;>=", " + ; - ", " * ; / "};
    const int levels = G_N_ELEMENTS(operators);
    int kind = depth > 0 ? below(w, levels + 3) : levels;
    if (kind >= levels) {
        put_one_of(w, ";;;!;-;!-");
        put_one_of(
            w,
            "ib;maxmem;r15s;gpu_0;defined(ssd)=>defined ( ssd );4;0.5=>.50;4GB=>4g;4915=>4915.00");
        return;
    }
    gboolean needed = kind <= level;
    gboolean spare = !needed && below(w, 4) == 0;
    put_as(w, needed ? "(" : "", needed || spare ? "(" : "");
    int operands = kind == 2 || kind == 3 ? 2 : 2 + below(w, 2);
    for (int i = 0; i < operands; i++) {
        if (i && kind == 2)
            put_as(w, "==", below(w, 2) ? "==" : "= ");
        else if (i)
            put_one_of(w, operators[kind]);
        write_expr(w, kind, depth - 1);
    }
    put_as(w, needed ? ")" : "", needed || spare ? ")" : "");
}

static void write_rusage(Writer *w, gboolean in_braces)
{
    int choices = in_braces ? 1 : 1 + below(w, 2);
    if (choices == 1 && below(w, 5) == 0) {
        put_one_of(w, "mem=(50 20)/task:duration=(10):decay=(0 1);mem=(2GB 1GB 1GB):duration=(60 "
                      "90s)=>mem=(2G 1G 1G):duration=(1h 90s)");
        return;
    }
    for (int i = 0; i < choices; i++) {
        put(w, i ? " || " : "");
        put_one_of(
            w, "mem=4000;mem=2GB=>mem = 2g;mem=0.25/job;mem=8/task;swp=1TB/host=>swap=1T/host;tmp");
        put_one_of(w, ";:lic=1=>,lic=1;:lic=2:threshold=5;:duration=120, lic=1=>:duration=2h,lic=1;"
                      ":lic=1:duration=5:decay=1=>:duration=5m:decay=1:lic=1;"
                      ":ngpus_physical=2:gmodel=K80#12G:gmem=4GB:glink=yes:mig=4/2");
    }
}

static void write_section(Writer *w, ScSection section, gboolean in_braces)
{
    static const char *const items[SC_SECTIONS] = {
        [SC_ORDER] = "r15s:pg;!-slots:maxslots=>! -slots : maxslots;-mem",
        [SC_SPAN] =
            "hosts=1;hosts=-1;ptile=4=>ptile = 04;ptile='!'=>ptile=!;block=1;stripe;stripe=8;"
            "ptile=2:gtile='!'=>gtile=!:ptile=2;gtile=2;ptile='!',HP:8,SGI:2",
        [SC_SAME] = "type;type:model",
        [SC_CU] = "type=rack;pref=bestfit:maxcus=2=>maxcus=2:pref=bestfit;usablecuslots=0",
        [SC_AFFINITY] = "core(1)=>core;thread(2)*3=>cpu(2)*3;numa(1)=>mcm*1;core(1):membind="
                        "localonly=>membind=localonly;"
                        "core(2,same=socket,exclusive=(socket,injob|alljobs)):cpubind=numa=>"
                        "cpubind=numa:core(2, exclusive=(socket, alljobs|injob), same=socket);"
                        "core(4):distribute=pack(socket=1);socket(1):distribute=balance",
    };
    g_string_append(w->canonical,
                    w->canonical->len && w->canonical->str[w->canonical->len - 1] == ']' ? " "
                                                                                         : "");
    put(w, sc_section_names[section]);
    put(w, "[");
    if (section == SC_SELECT)
        write_expr(w, -1, 3);
    else if (section == SC_RUSAGE)
        write_rusage(w, in_braces);
    else
        put_one_of(w, items[section]);
    put(w, "]");
}

static void write_simple(Writer *w, gboolean in_braces)
{
    gsize start = w->canonical->len;
    for (ScSection section = SC_SELECT; section < SC_SECTIONS; section++) {
        if (below(w, 3) == 0)
            write_section(w, section, in_braces);
    }
    put(w, in_braces && w->canonical->len == start ? "-" : "");
}

static void write_branch(Writer *w, gboolean in_braces)
{
    if (below(w, 2)) {
        write_simple(w, in_braces);
        return;
    }
    gboolean global_same = below(w, 4) == 0;
    put(w, global_same ? "{" : "");
    for (int i = 0, terms = 1 + below(w, 3); i < terms; i++) {
        put(w, i ? " + " : "");
        put_one_of(w, i && i == terms - 1 ? "{;3*{" : "1*{;84*{=>84 * {");
        write_simple(w, TRUE);
        put(w, "}");
    }
    put(w, global_same ? "} same[model]" : "");
}

static void write_request(Writer *w)
{
    g_string_truncate(w->canonical, 0);
    g_string_truncate(w->loose, 0);
    int branches = below(w, 3) ? 1 : 2 + below(w, 2);
    for (int i = 0; i < branches; i++) {
        put(w, branches == 1 ? "" : i ? " || {" : "{");
        write_branch(w, branches > 1);
        put(w, branches == 1 ? "" : i && below(w, 2) ? "}@5" : "}");
    }
}

static int make_writer(void **state)
{
    Writer *w = g_new(Writer, 1);
    *w = (Writer){g_rand_new_with_seed(SEED), g_string_new(NULL), g_string_new(NULL)};
    *state = w;
    return 0;
}

static int free_writer(void **state)
{
    Writer *w = *state;
    g_rand_free(w->rand);
    g_string_free(w->canonical, TRUE);
    g_string_free(w->loose, TRUE);
    g_free(w);
    return 0;
}

static ScResreq *parse(ScDiags *diags, const char *text)
{
    ScSource *source = SC_NEW(diags->arena, ScSource);
    source->text = text;
    return sc_resreq_parse(source, diags, NULL);
}

static const char *reprint(ScArena *arena, const char *text)
{
    ScDiags diags = {.arena = arena};
    const ScResreq *resreq = parse(&diags, text);
    if (!resreq)
        g_printerr("%s: %s\n", text, ((ScDiag *)sc_list_first(diags.list))->message);
    return resreq ? sc_resreq_text(arena, resreq) : "refused";
}

static void printing_is_canonical_and_parses_back(void **state)
{
    Writer *w = *state;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        write_request(w);
        assert_string_equal(reprint(arena, w->loose->str), w->canonical->str);
        assert_string_equal(reprint(arena, w->canonical->str), w->canonical->str);
    }
}

static void damage(Writer *w, GString *text)
{
    static const char marks[] = "[](){}<>*+-=!&|,:;@'\" 0a.$\xe2";
    gssize at = below(w, (int)text->len + 1);
    int how = below(w, 4);
    if (how == 0)
        g_string_truncate(text, (gsize)at);
    if ((how & 1) && at < (gssize)text->len)
        g_string_erase(text, at, 1);
    if (how & 2)
        g_string_insert_c(text, at, marks[below(w, sizeof marks - 1)]);
}

static void damaged_strings_get_a_place_and_a_fix_that_parses(void **state)
{
    Writer *w = *state;
    int fixes = 0;
    for (int round = 0; round < ROUNDS * 3; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        write_request(w);
        damage(w, w->loose);
        ScDiags diags = {.arena = arena};
        const ScResreq *resreq = parse(&diags, w->loose->str);
        assert_int_equal(resreq == NULL, diags.errors > 0);
        if (resreq)
            assert_string_not_equal(reprint(arena, sc_resreq_text(arena, resreq)), "refused");
        SC_EACH (const ScDiag, diag, diags.list) {
            assert_in_range(diag->location.extent.end, diag->location.extent.start, w->loose->len);
            if (diag->fix && diag->severity == SC_ERROR) {
                assert_string_not_equal(reprint(arena, diag->fix), "refused");
                fixes++;
            }
        }
    }
    assert_true(fixes > ROUNDS / 3);
}

/* Two resources take the values 0, 0.5, ... 3.5: one on, between and beyond each constant. */
enum { STEPS = 8 };

static guint64 write_comparison(Writer *w)
{
    static const char *const operators[] = {"<", "<=", "==", "!=", ">=", ">"};
    int resource = below(w, 2);
    int op = below(w, G_N_ELEMENTS(operators));
    int constant = 1 + below(w, 3);
    g_string_append_printf(w->loose, "%c%s%d", 'a' + resource, operators[op], constant);
    guint64 truth = 0;
    for (int host = 0; host < STEPS * STEPS; host++) {
        int gap = (resource ? host / STEPS : host % STEPS) - 2 * constant;
        const gboolean results[] = {gap<0, gap <= 0, gap == 0, gap != 0, gap >= 0, gap> 0};
        truth |= (guint64)results[op] << host;
    }
    return truth;
}

/* Returns a bit for each host that the written condition selects. */
static guint64 write_condition(Writer *w, int depth)
{
    int kind = depth ? below(w, 6) : 0;
    if (kind == 0)
        return write_comparison(w);
    g_string_append(w->loose, kind == 1 ? "!(" : "(");
    guint64 truth = write_condition(w, depth - 1);
    if (kind > 1) {
        g_string_append(w->loose, kind == 2 ? "||" : "&&");
        guint64 other = write_condition(w, depth - 1);
        truth = kind == 2 ? truth | other : truth & other;
    }
    g_string_append_c(w->loose, ')');
    return kind == 1 ? ~truth : truth;
}

static double unscaled(void *data, const char *resource, ScAmount amount)
{
    (void)data;
    (void)resource;
    return amount.value;
}

static void no_select_that_a_host_meets_is_called_a_contradiction(void **state)
{
    Writer *w = *state;
    int impossible = 0;
    int found = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        g_string_truncate(w->loose, 0);
        guint64 hosts = write_condition(w, 3);
        ScDiags diags = {.arena = arena};
        ScConflict conflict;
        const ScExpr *select = sc_resreq_simple(parse(&diags, w->loose->str))->select;
        gboolean contradicts = sc_select_contradicts(select, (ScScale){unscaled, NULL}, &conflict);
        if (contradicts && hosts)
            fail_msg("%s can hold", w->loose->str);
        impossible += !hosts;
        found += contradicts;
    }
    assert_true(found * 10 > impossible * 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printing_is_canonical_and_parses_back),
        cmocka_unit_test(damaged_strings_get_a_place_and_a_fix_that_parses),
        cmocka_unit_test(no_select_that_a_host_meets_is_called_a_contradiction),
    };
    return cmocka_run_group_tests_name("resreq", tests, make_writer, free_writer);
}
