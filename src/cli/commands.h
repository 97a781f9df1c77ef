/* The commands of trueband-cli, one file each, and what they share. */
#pragma once

#include "core/engine.h"

#define TB_EXIT_BAD_INPUT 2
#define TB_CLEAR_LINE "\r\033[K"

/* Each gets the arguments from its own name on, and returns the exit status. */
int tb_command_inspect (GStrv arguments);
int tb_command_run (GStrv arguments);
int tb_command_plot (GStrv arguments);
int tb_command_evaluate (GStrv arguments);
int tb_command_ops (GStrv arguments);

/* Prints a line to standard error, behind the program's name. */
void tb_cli_print_message (const char *message);
/* Prints the error and returns TB_EXIT_BAD_INPUT. */
int tb_cli_report (const GError *error);

/* Parses a command's options, and handles --help. There must be from @min_operands to one
 * operand, which goes into @operand. @usage is like "FILE". */
gboolean tb_cli_parse (GStrv arguments, const char *usage, const char *summary,
                       const GOptionEntry *entries, guint min_operands, char **operand,
                       GError **error);

/* Opens a graph or a recording, applies each `--set` (@settings may be NULL) and validates it. */
TbGraph *tb_cli_open_graph (const char *location, const char *const *settings, GError **error);

/* Refuses an @output that is the file at @location (which may be NULL), or one that @graph reads.
 */
gboolean tb_cli_check_output (const char *output, const char *location, const TbGraph *graph,
                              GError **error);

/* Runs a graph to its end, or until Ctrl-C, which flushes it. Prints warnings, and progress on a
 * terminal. @observer is called as the engine would. The first failure stops the run and is
 * returned. */
gboolean tb_cli_run_graph (const TbGraph *graph, guint batch_rows, const TbObserver *observer,
                           gpointer user_data, GError **error);

/* For a command whose own output goes to the terminal meanwhile. */
void tb_cli_hide_progress (void);

/* Ends that run early, as Ctrl-C does; for an observer that cannot go on. */
void tb_cli_stop (void);
gboolean tb_cli_is_stopping (void);
