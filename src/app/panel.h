/* The base of every widget that shows a document: it holds that document for as long as it lives.
 * A subclass connects to the document in @attach, with tb_panel_follow(). */
#pragma once

#include <adwaita.h>

#include "document/document.h"

#define TB_RESOURCE_PATH "/org/trueband/Trueband"

#define TB_TYPE_PANEL (tb_panel_get_type ())
G_DECLARE_DERIVABLE_TYPE (TbPanel, tb_panel, TB, PANEL, AdwBin)

struct _TbPanelClass {
  AdwBinClass parent_class;

  void (*attach) (TbPanel *panel, TbDocument *document);
};

GtkWidget *tb_panel_new (GType type, TbDocument *document);
TbDocument *tb_panel_get_document (gpointer panel);

typedef void (*TbPanelFunc) (TbPanel *panel);

/* Calls @update now, and whenever the document emits one of the signals. */
void tb_panel_follow (TbPanel *panel, TbPanelFunc update, const char *const *signals);
#define TB_SIGNALS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Names an icon button, for its tooltip and for screen readers. */
void tb_name_widget (gpointer widget, const char *name);
void tb_set_css_class (gpointer widget, const char *name, gboolean is_set);
