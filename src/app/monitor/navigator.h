/* The span in view and the cursor that all plots share, and the pointer and keys that move them. */
#pragma once

#include <gtk/gtk.h>

#include "document/document.h"

typedef struct TbNavigator TbNavigator;

/* Listens on @widget, which is as wide as the plots and frees it. Calls @changed with @widget. */
TbNavigator *tb_navigator_new (GtkWidget *widget, TbDocument *document,
                               void (*changed) (GtkWidget *widget));

/* Keeps a moving playhead in view. */
void tb_navigator_follow_playhead (TbNavigator *navigator);
void tb_navigator_reveal_playhead (TbNavigator *navigator);

TbScene tb_navigator_get_scene (const TbNavigator *navigator);
