#include "report/refusal.h"

enum { INDENT = 2, DEEPER = 4 };

ScList sc_refusal_advice(ScArena *arena, const ScResult *result)
{
    ScList sentences = {0};
    SC_EACH (const ScStatement, advice, result->refusal->advice) {
        char *sentence = sc_printf(arena, "%s.", sc_wording(arena, result->vocabulary, advice));
        if (!g_str_has_prefix(sentence, "slotcalc"))
            *sentence = g_ascii_toupper(*sentence);
        sc_list_add(arena, &sentences, sentence);
    }
    return sentences;
}

void sc_report_refusal(ScPage *page, const ScResult *result)
{
    if (!result->refusal)
        return;
    const ScRefusal *refusal = result->job->refusal;
    sc_page_gap(page);
    sc_page_line(page, 0, "%s said:", refusal->program);
    SC_EACH (const char, line, refusal->lines)
        sc_page_paragraph(page, INDENT, DEEPER, line);
    sc_page_paragraph(page, INDENT, INDENT, refusal->text);
    if (result->refusal->reproduced)
        sc_page_paragraph(page, DEEPER, DEEPER,
                          sc_printf(page->arena, "that is, %s", result->refusal->meaning));
    sc_page_gap(page);
    ScList advice = sc_refusal_advice(page->arena, result);
    SC_EACH (const char, sentence, advice)
        sc_page_wrap(page, INDENT, sentence);
}
