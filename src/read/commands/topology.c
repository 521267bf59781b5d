/* Reads the trees of lshosts -T and bhosts -aff. A paste often loses the indentation, so a core is
 * taken to belong to the last socket and the last NUMA node before it. */
#include "base/range.h"
#include "read/commands/readers.h"

/* If the NUMA nodes hold less than this share of the host's memory, some of them are missing. */
#define MIN_NUMA_SHARE 0.85

typedef enum { NOT_A_NODE, SOCKET, NUMA, CORE } Node;

typedef struct {
    /* The nodes that have cores, by number (negative if they have none printed). `sockets` also
     * holds how many cores each has. */
    GHashTable *sockets, *numas;
    int socket, numa, unnumbered;
    gboolean in_numa;
    guint cores, threads; /* the highest counts in any one socket and in any one core */
    double numa_mb;
    gboolean numa_size_unknown;
    gboolean broken;
    Node last;
} Tree;

/* If `text` is `word` and a number, then a bracket or nothing, returns what follows the number. */
static const char *after_node(const char *text, const char *word)
{
    text = sc_after_prefix(text, word);
    if (!text)
        return NULL;
    text = sc_skip_blanks(text + strspn(text, "0123456789"));
    return !*text || *text == '(' || *text == '[' ? text : NULL;
}

static Node node_of(const char *text)
{
    if (after_node(text, "core"))
        return CORE;
    if (after_node(text, "Socket"))
        return SOCKET;
    return after_node(text, "NUMA") ? NUMA : NOT_A_NODE;
}

static int number_node(Tree *tree, const char *digits)
{
    gint64 number = 0;
    return sc_count_scan(&digits, &number) == SC_COUNT_OK ? (int)number : --tree->unnumbered;
}

/* Reads a core and its threads, such as "core4(*4 20)". A star marks a thread that is in use. */
static void add_core(Tree *tree, const char *text)
{
    guint threads = 0;
    const char *c = after_node(text, "core");
    for (; *c && *c != ')'; c++)
        threads += g_ascii_isdigit(c[0]) && !g_ascii_isdigit(c[1]);
    tree->broken |= *c != ')' || threads == 0;
    tree->threads = MAX(tree->threads, threads);
    // NOLINTBEGIN(performance-no-int-to-ptr): GLib's way to keep numbers in a table
    guint cores =
        GPOINTER_TO_UINT(g_hash_table_lookup(tree->sockets, GINT_TO_POINTER(tree->socket))) + 1;
    g_hash_table_insert(tree->sockets, GINT_TO_POINTER(tree->socket), GUINT_TO_POINTER(cores));
    if (tree->in_numa)
        g_hash_table_add(tree->numas, GINT_TO_POINTER(tree->numa));
    // NOLINTEND(performance-no-int-to-ptr)
    tree->cores = MAX(tree->cores, cores);
}

/* Returns the size at `text` in megabytes, or 0. */
static double size_at(const char *text)
{
    ScAmount amount = {0};
    if (!sc_number_scan(&text, &amount.value) ||
        !sc_unit_parse(text, strcspn(text, "] \t"), &amount.unit))
        return 0;
    return sc_amount_mb(amount, SC_MB);
}

/* Reads "NUMA[8: 15.8G]", or "NUMA[8: 0M / 15.8G]", which also shows the memory in use. */
static void add_numa(Tree *tree, const char *text)
{
    const char *inside = after_node(text, "NUMA");
    const char *mark = strchr(inside, '/') ? strchr(inside, '/') : strchr(inside, ':');
    tree->numa = number_node(tree, mark && *inside == '[' ? inside + 1 : text + strlen("NUMA"));
    tree->in_numa = TRUE;
    tree->numa_size_unknown |= !mark || !g_ascii_isdigit(*sc_skip_blanks(mark + 1));
    tree->numa_mb += mark ? size_at(sc_skip_blanks(mark + 1)) : 0;
}

static void read_nodes(ScTranscript *in, Tree *tree)
{
    for (;; sc_transcript_advance_to_text(in)) {
        Node node = node_of(in->text);
        if (node == CORE) {
            add_core(tree, in->text);
        } else if (node == NUMA) {
            add_numa(tree, in->text);
        } else if (node == SOCKET) {
            tree->socket = number_node(tree, in->text + strlen("Socket"));
        } else if (in->kind == SC_LINE_GAP) {
            tree->broken = in->command.partial = TRUE;
        } else if (!sc_transcript_at_boundary(in) &&
                   node_of(sc_transcript_peek(in).text) != NOT_A_NODE) {
            sc_transcript_error(in, SC_REC_HOST_SIZE, NULL, in->line.number,
                                "unrecognized line in a host's topology");
            tree->broken = TRUE;
        } else {
            return;
        }
        tree->last = node;
    }
}

/* Whether the paste ends inside this tree. A tree that another one follows is complete. */
static gboolean is_cut_short(ScTranscript *in, const Tree *tree, double host_mb)
{
    if (sc_starts_tree(in, NULL))
        return FALSE;
    return tree->last == SOCKET || tree->last == NUMA ||
           (tree->in_numa && !tree->numa_size_unknown && tree->numa_mb < host_mb * MIN_NUMA_SHARE);
}

static void read_tree(ScTranscript *in, const char *host)
{
    ScArena *arena = in->records->arena;
    const char *size = sc_after_prefix(in->text, "Host[");
    const char *memory = sc_cell_size(arena, sc_strndup(arena, size, strcspn(size, "]")));
    ScRecord *record = sc_transcript_record(in, SC_REC_HOST_SIZE, in->line.number);
    sc_transcript_put(in, record, "HOST_NAME", host);
    if (memory)
        sc_transcript_put(in, record, "MAXMEM", memory);

    g_autoptr(GHashTable) sockets = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) numas = g_hash_table_new(NULL, NULL);
    Tree tree = {.sockets = sockets, .numas = numas};
    sc_transcript_advance_to_text(in);
    read_nodes(in, &tree);
    gboolean cut_short = is_cut_short(in, &tree, memory ? size_at(memory) : 0);
    in->command.partial |= cut_short;
    in->output->cut |= cut_short && in->kind == SC_LINE_END;
    if (tree.broken || cut_short)
        return;
    if (tree.cores) {
        sc_transcript_put_count(in, record, "NPROCS", g_hash_table_size(sockets));
        sc_transcript_put_count(in, record, "NCORES", tree.cores);
        sc_transcript_put_count(in, record, "NTHREADS", tree.threads);
    }
    if (g_hash_table_size(numas))
        sc_transcript_put_count(in, record, "NNUMA", g_hash_table_size(numas));
}

/* Returns the name in "Host[30.7G] name", which may be empty. Returns NULL for any other line. */
static const char *root_name(const char *text)
{
    const char *size = sc_after_prefix(text, "Host[");
    const char *end = size ? strchr(size, ']') : NULL;
    return end && (g_ascii_isdigit(*size) || *size == '-') ? sc_skip_blanks(end + 1) : NULL;
}

gboolean sc_starts_tree(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    const char *name = root_name(in->text);
    return name && sc_cell_name(in->records->arena, name);
}

void sc_read_trees(ScTranscript *in, const ScForm *form)
{
    guint trees = 0;
    for (; sc_starts_tree(in, form); trees++)
        read_tree(in, sc_strdup(in->records->arena, root_name(in->text)));
    sc_transcript_cover(in, sc_transcript_ran(in, "bhosts") ? "bhosts" : "lshosts",
                        SC_REC_HOST_SIZE, trees == 1);
}

gboolean sc_read_nameless_tree(ScTranscript *in, const char *host)
{
    const char *name = root_name(in->text);
    if (!name || *name)
        return FALSE;
    read_tree(in, host);
    return TRUE;
}
