/* As in /etc/hosts, each line holds an address, the host's official name, and any aliases. */
#include "read/config/host_aliases.h"

#include "base/lines.h"
#include "base/text.h"
#include "read/config/scan.h"
#include "read/config/words.h"

/* Ends the first word of `text`, and returns the start of the second. */
static char *cut_word(char *text)
{
    char *end = text + strcspn(text, SC_BLANKS);
    char *next = sc_config_skip_blanks(end);
    *end = '\0';
    return next;
}

static void read_line(ScRecords *records, char *address, const char *file, gint64 line)
{
    char *name = cut_word(address);
    const char *aliases = cut_word(name);
    if (!*name) {
        ScReadError read_error = {
            .kinds = SC_KIND(SC_REC_HOST_ALIASES), .file = file, .line = line};
        sc_read_error_add(records->arena, &records->read_errors, read_error,
                          "expected an address and a host name, not %s",
                          sc_text_quote(records->arena, address));
        return;
    }
    ScRecord *record =
        sc_records_add(records, SC_REC_HOST_ALIASES,
                       (ScRecord){.rank = SC_RANK_CONFIG, .file = file, .line = line});
    sc_record_add(records, record, (ScField){"HOST_NAME", name, file, line, NULL});
    sc_record_add(records, record,
                  (ScField){"ALIASES", *aliases ? aliases : SC_UNSET, file, line, NULL});
}

void sc_config_read_host_aliases(ScRecords *records, const char *path, char *text)
{
    sc_list_add_once(records->arena, &records->paths, path);
    sc_records_cover(records, SC_REC_HOST_ALIASES, SC_COVERS_ALL);
    if (!*text || sc_ends_inside_line(text))
        sc_read_error_add(
            records->arena, &records->read_errors,
            (ScReadError){.kinds = SC_KIND(SC_REC_HOST_ALIASES), .file = sc_base_name(path)},
            "the file %s", *text ? "ends inside a line, so it may be cut short" : "is empty");
    for (ScLine line = sc_lines_start(text); !records->overflowed && sc_lines_next(&line);) {
        text[line.text + line.length - text] = '\0';
        char *start = sc_config_skip_blanks(line.text);
        if (sc_cut_comment(start))
            read_line(records, start, sc_base_name(path), line.number);
    }
}
