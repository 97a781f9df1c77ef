/* The questions that the window asks. These are the stand-ins for what later versions of GTK and
 * libadwaita have, GtkFileDialog and AdwAlertDialog, and no other file uses the older ones. */
#pragma once

#include <adwaita.h>

/* Called with the answer, and not at all if the user cancels. */
typedef void (*TbAnswerFunc) (GtkWindow *parent, const char *answer);

/* The answer is a path. */
void tb_ask_file_to_open (GtkWindow *parent, TbAnswerFunc answered);
void tb_ask_file_to_save (GtkWindow *parent, const char *name, TbAnswerFunc answered);

/* The answer is an http or https URL. */
void tb_ask_url (GtkWindow *parent, TbAnswerFunc answered);

/* The answer is "save" or "discard". */
void tb_ask_about_changes (GtkWindow *parent, const char *name, TbAnswerFunc answered);

/* For what the user asked for and cannot have. Both texts are plain. */
void tb_tell_failure (GtkWindow *parent, const char *heading, const char *message);
