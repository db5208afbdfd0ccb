/* Saved work as plain data: everything is told by names and times, never by ids, so it
 * also fits a new recording. docs/workspaces.md describes its file format.
 *
 * A `source` is a place in the trace's `sources`: first one for each file, then any
 * further machines that the files hold. Strings belong to the workspace's `strings`. */

#pragma once

#include "core/analysis/pairs.h"
#include "core/filter/rule-text.h"
#include "core/filter/rule.h"

/* Lanes chosen as KernelShark chooses its plots: by CPU number, pid or task name. */

typedef struct _ThrLaneChoice ThrLaneChoice;

ThrLaneChoice *thr_lane_choice_new (void);
void thr_lane_choice_free (ThrLaneChoice *self);

/* @kind is THR_RULE_CPU for CPU numbers, or THR_RULE_TASK for pids. Both ends are included. */
void
thr_lane_choice_add_range (ThrLaneChoice *self, ThrRuleKind kind, guint source, gint64 first, gint64 last);
void thr_lane_choice_add_all_cpus (ThrLaneChoice *self, guint source);

/* Likewise for a list such as "1,4-7". */
gboolean thr_lane_choice_add_list (ThrLaneChoice *self,
                                   ThrRuleKind kind,
                                   guint source,
                                   const char *list,
                                   GError **error);

/* Tasks of any source, by names or globs separated by commas. */
void thr_lane_choice_add_names (ThrLaneChoice *self, const char *list);

gboolean thr_lane_choice_has_cpu (const ThrLaneChoice *self, const ThrCpu *cpu);
gboolean thr_lane_choice_has_task (const ThrLaneChoice *self, const ThrTask *task);

/* For each part that names nothing in @trace, adds a message to @warnings, which owns its strings. */
void thr_lane_choice_check (const ThrLaneChoice *self, const ThrTrace *trace, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrLaneChoice, thr_lane_choice_free)

#define THR_NOT_SET G_MININT64   /* for a time */
#define THR_NO_NUMBER G_MININT32 /* for a task that is given by its name alone */

typedef enum
{
  THR_TIME_MARKER_A,
  THR_TIME_MARKER_B,
  THR_N_TIME_MARKERS
} ThrTimeMarker;

typedef struct
{
  const char *path;
  ThrTime time_offset;
  const char *fingerprint; /* NULL if unknown */
} ThrSavedFile;

typedef struct
{
  ThrRuleKind kind;
  ThrRuleAction action;
  guint8 mask;
  gboolean keeps_ticks;
  GArray *names; /* ThrRuleName */
  ThrTime from, to;
  const char *expression;
} ThrSavedRule;

typedef struct
{
  const char *key; /* starts with "SOURCE/" if it has one */
  int height;      /* 0 for its natural one */
  gboolean pinned, collapsed;
} ThrSavedLane;

typedef struct
{
  guint source;
  const char *event, *field;
  const char *split_field; /* may be NULL */
} ThrSavedPlot;

typedef struct
{
  ThrTime time;
  const char *name, *note;
  guint file; /* the one that it moves with */
} ThrBookmark;

typedef struct
{
  ThrTime time;
  guint32 rank; /* among the entries of that time */
} ThrSavedEntry;

/* A point of a lane, where a click would select the same bar again. */
typedef struct
{
  const char *lane; /* its key; NULL for none */
  ThrTime time;
  int y; /* pixels from the lane's top */
} ThrSavedPoint;

typedef struct
{
  const char *column; /* "time", "task" and so on, or "field:NAME" */
  double n_chars;     /* saved as a whole number */
} ThrColumnWidth;

/* What a user can change of a workspace, in the order of its file. */
typedef enum
{
  THR_PART_FILES = 1 << 0,
  THR_PART_RULES = 1 << 1,
  THR_PART_LANES = 1 << 2, /* with plots and pairs */
  THR_PART_TIME_MARKERS = 1 << 3,
  THR_PART_BOOKMARKS = 1 << 4,
  THR_PART_VIEW = 1 << 5,
  THR_ALL_PARTS = (1 << 6) - 1,
} ThrWorkspaceParts;

typedef struct ThrWorkspace ThrWorkspace;

/* What a session of KernelShark holds that only its trace can translate. */
typedef struct
{
  /* ThrSavedRule, never empty. All names of one rule have one source, which is also the only
   * one that it acts on. An expression's `names` has just the event that it tests. */
  ThrWorkspace *filters;

  gint64 marker_rows[THR_N_TIME_MARKERS];
} ThrKernelSharkSetup;

struct ThrWorkspace
{
  GArray *files;              /* ThrSavedFile; none in a set of rules */
  ThrTime load_from, load_to; /* as for thr_loader_set_time_range() */
  GArray *rules;              /* ThrSavedRule */

  ThrSymbolPlaces symbol_places; /* for a reload; they are not saved */

  gboolean has_lanes;         /* if not, the graph chooses, and the next four are empty */
  GArray *lanes;              /* ThrSavedLane */
  GArray *plots;              /* ThrSavedPlot */
  GPtrArray *pairs;           /* owns its ThrPairSpec */
  ThrLaneChoice *extra_lanes; /* to show as well; never written */

  ThrTime markers[THR_N_TIME_MARKERS];
  GArray *bookmarks; /* ThrBookmark, in order of time */

  ThrTime from, to; /* the range on screen; not set for the whole trace */
  ThrSavedEntry selected, top_row;
  ThrSavedEntry explained; /* the switch that ends the explained wait, or the start of the slice */
  ThrSavedPoint selected_bar;
  const char *top_lane;  /* the key of the first unpinned lane on screen; may be NULL */
  const char *tab;       /* the name of the one that is shown below the graph; may be NULL */
  const char *time_mode; /* may be NULL */
  GPtrArray *columns;    /* names of fields */
  GArray *column_widths; /* ThrColumnWidth, of those that the user has resized */

  /* What reading found. */
  char *path;                       /* NULL if it was not read from a file */
  char *checksum;                   /* of that file, as it was last read or saved */
  ThrKernelSharkSetup *kernelshark; /* NULL for our own files */
  gboolean has_unknown_rules;       /* which saving would lose */
  GPtrArray *left_out;              /* owned, printable messages */

  GStringChunk *strings;
};

ThrWorkspace *thr_workspace_new (void);
void thr_workspace_free (ThrWorkspace *self);

/* A copy of @string that lasts as long as @self; NULL for NULL. */
const char *thr_workspace_keep (ThrWorkspace *self, const char *string);

/* Sets `path` and `checksum`. Either may be NULL. */
void thr_workspace_set_origin (ThrWorkspace *self, const char *path, const char *checksum);

/* A rule with no names and an endless range, which may be changed until the next is added. */
ThrSavedRule *
thr_workspace_add_rule (ThrWorkspace *self, ThrRuleKind kind, ThrRuleAction action, guint8 mask);

/* Adds a message about the workspace's file to @messages, which owns its strings. */
void thr_workspace_warn (const ThrWorkspace *self, GPtrArray *messages, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Sets a range that is endless both ways to the workspace's: one that the user gave wins. */
void thr_workspace_choose_load_range (const ThrWorkspace *self, ThrTime *from, ThrTime *to);

/* Adds the lanes, plots and pairs of @other. */
void thr_workspace_add_lanes (ThrWorkspace *self, const ThrWorkspace *other);
void thr_workspace_add_lane (ThrWorkspace *self, ThrSavedLane lane);
void thr_workspace_add_plot (ThrWorkspace *self, ThrSavedPlot plot);

/* Adds a file after the others, with a lane for each of its CPUs. */
void thr_workspace_append_file (ThrWorkspace *self, const char *path);

/* Removes a file, and every name, lane and plot that is of it. */
void thr_workspace_remove_file (ThrWorkspace *self, guint index);

/* Those of @parts that would be saved differently. The files are not compared. */
ThrWorkspaceParts
thr_workspace_compare (const ThrWorkspace *self, const ThrWorkspace *other, ThrWorkspaceParts parts);

/* Exchanges two files, and all that is of them. */
void thr_workspace_swap_files (ThrWorkspace *self, guint a, guint b);

/* Gives a file another offset. Its bookmarks move with it. */
void thr_workspace_move_file (ThrWorkspace *self, guint index, ThrTime offset);

/* Moves each file to the offset that it has in @files. If any moves, the places are forgotten. */
void thr_workspace_take_offsets (ThrWorkspace *self, const GArray *files);

/* Whether neither is NULL, and they have the same texts. */
gboolean thr_bookmark_equal (const ThrBookmark *a, const ThrBookmark *b);

/* In an array of ThrBookmark, the index of the first at or after @time. */
guint thr_bookmarks_search (const GArray *bookmarks, ThrTime time);

/* NULL if there is none at @time. */
ThrBookmark *thr_workspace_find_bookmark (const ThrWorkspace *self, ThrTime time);

/* Adds a copy of @bookmark. If there is one at its time, that gets any text that it lacks. */
void thr_workspace_add_bookmark (ThrWorkspace *self, const ThrBookmark *bookmark);
void thr_workspace_add_bookmarks (ThrWorkspace *self, const ThrWorkspace *other);

/* Forgets the markers, the range and the selection, for a trace whose times are others. */
void thr_workspace_forget_places (ThrWorkspace *self);

/* Gives @self the range, the selection, the markers and so on of @other, but for those that differ
 * between @self and @before. */
void thr_workspace_take_untouched_places (ThrWorkspace *self,
                                          const ThrWorkspace *before,
                                          const ThrWorkspace *other);

/* Not set for THR_ENTRY_NONE, and the reverse if @trace has no such entry. */
ThrSavedEntry thr_saved_entry_from_id (const ThrTrace *trace, ThrEntryId entry);
ThrEntryId thr_saved_entry_find (ThrSavedEntry saved, const ThrTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrWorkspace, thr_workspace_free)
