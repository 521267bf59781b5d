#include "report/explain.h"

#include "report/page.h"
#include "result/certain.h"
#include "result/rests_on.h"

enum { INDENT = 2, TEXT = 8, MOST_REASONS = 12 };

static void write_basis(ScPage *page, const ScBasis *basis)
{
    sc_page_pad(page, INDENT);
    if (basis->holds)
        sc_page_write(page, SC_GREEN, "ok");
    else
        sc_page_write(page, SC_YELLOW, "doubt");
    if (!basis->evidence) {
        sc_page_paragraph(page, TEXT, TEXT,
                          basis->name ? basis->text
                                      : sc_printf(page->arena, "assumed: %s", basis->text));
        return;
    }
    sc_page_paragraph(page, TEXT, TEXT, basis->text);
    sc_page_paragraph(page, TEXT + INDENT, TEXT + INDENT,
                      sc_printf(page->arena, "rule %s; evidence: %s (%s)", basis->name,
                                basis->evidence, basis->source));
    if (basis->other)
        sc_page_paragraph(page, TEXT + INDENT, TEXT + INDENT,
                          sc_printf(page->arena,
                                    basis->tested ? "the answer is the same if %s"
                                                  : "the answer may differ if %s",
                                    basis->other));
}

static void write_grounds(ScPage *page, const ScResult *result, const ScGrounds *grounds,
                          ScVerdict effect, const char *title)
{
    ScList list = sc_rests_on(page->arena, result, grounds, effect);
    sc_page_gap(page);
    sc_page_wrap(page, INDENT, title);
    SC_EACH (const ScBasis, basis, list)
        write_basis(page, basis);
    if (!list.length)
        sc_page_paragraph(page, INDENT, INDENT, "the request alone");
}

void sc_report_explanation(GString *out, const ScResult *result, gboolean color)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out,
                   .arena = arena,
                   .color = color,
                   .vocabulary = result->vocabulary,
                   .gap_due = TRUE};
    sc_page_wrap(&page, 0,
                 sc_result_is_certain(result) ? "This verdict is certain."
                                              : "This verdict is not certain.");
    if (result->confirmed)
        sc_page_wrap(&page, 0, "The scheduler's own output shows it.");
    else if (!result->reasons.length)
        write_grounds(&page, result, &result->grounds, result->verdict, "It rests on:");
    for (guint i = 0; i < MIN(result->reasons.length, MOST_REASONS); i++) {
        const ScReason *reason = result->reasons.items[i];
        write_grounds(
            &page, result, &reason->grounds, reason->effect,
            sc_printf(arena, "\"%s\" rests on:", sc_reason_headline(arena, result, reason)));
    }
    sc_page_more(&page, result->reasons.length, MOST_REASONS, "reasons; --json lists them all");
}
