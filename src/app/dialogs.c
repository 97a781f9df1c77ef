#include "app/dialogs.h"

#include "config.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "tb-file-chooser"

typedef struct {
  GtkWindow *parent;
  TbAnswerFunc answered;
} Question;

static void
question_free (gpointer data, GClosure *closure)
{
  g_free (data);
}

static void
await_response (gpointer dialog, GCallback on_response, GtkWindow *parent, TbAnswerFunc answered)
{
  const Question question = { parent, answered };

  g_signal_connect_data (dialog, "response", on_response, g_memdup2 (&question, sizeof question),
                         question_free, 0);
}

static void
on_chooser_response (GtkFileChooser *chooser, int response, const Question *question)
{
  g_autoptr (GObject) owned = g_object_steal_data (G_OBJECT (question->parent), CHOOSER_KEY);
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;

  if (file && g_file_peek_path (file))
    question->answered (question->parent, g_file_peek_path (file));
}

/* GTK does not keep a native dialog alive, so its parent does. */
static void
show_chooser (GtkFileChooserNative *chooser, GtkWindow *parent, TbAnswerFunc answered)
{
  g_object_set_data_full (G_OBJECT (parent), CHOOSER_KEY, chooser, g_object_unref);
  await_response (chooser, G_CALLBACK (on_chooser_response), parent, answered);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
tb_ask_file_to_open (GtkWindow *parent, TbAnswerFunc answered)
{
  show_chooser (gtk_file_chooser_native_new (_ ("Open a Recording or a Graph"), parent,
                                             GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL),
                parent, answered);
}

void
tb_ask_file_to_save (GtkWindow *parent, const char *name, TbAnswerFunc answered)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _ ("Save the Graph"), parent, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  show_chooser (chooser, parent, answered);
}

static AdwMessageDialog *
new_message_dialog (GtkWindow *parent, const char *heading, const char *body)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, heading, body));

  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  adw_message_dialog_add_response (dialog, "cancel", _ ("_Cancel"));
  adw_message_dialog_set_close_response (dialog, "cancel");
  return dialog;
}

static void
add_default_response (AdwMessageDialog *dialog, const char *id, const char *label)
{
  adw_message_dialog_add_response (dialog, id, label);
  adw_message_dialog_set_response_appearance (dialog, id, ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, id);
}

/* NULL unless the entry holds one. */
static char *
dup_entered_url (AdwMessageDialog *dialog)
{
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));
  g_autofree char *url = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  const char *scheme = g_uri_peek_scheme (url);

  if (g_strcmp0 (scheme, "http") != 0 && g_strcmp0 (scheme, "https") != 0)
    return NULL;
  return g_steal_pointer (&url);
}

static void
on_url_changed (AdwMessageDialog *dialog)
{
  g_autofree char *url = dup_entered_url (dialog);

  adw_message_dialog_set_response_enabled (dialog, "connect", url != NULL);
}

static void
on_url_response (AdwMessageDialog *dialog, const char *response, const Question *question)
{
  g_autofree char *url = dup_entered_url (dialog);

  if (url && g_str_equal (response, "connect"))
    question->answered (question->parent, url);
}

void
tb_ask_url (GtkWindow *parent, TbAnswerFunc answered)
{
  AdwMessageDialog *dialog = new_message_dialog (
      parent, _ ("Connect to a Stream"),
      _ ("An http:// or https:// address that sends one JSON object on each line"));
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "activates-default", TRUE, "input-purpose",
                    GTK_INPUT_PURPOSE_URL, "placeholder-text", "http://", "width-chars", 34, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Address"), -1);
  adw_message_dialog_set_extra_child (dialog, entry);
  add_default_response (dialog, "connect", _ ("C_onnect"));
  on_url_changed (dialog);
  g_signal_connect_object (entry, "changed", G_CALLBACK (on_url_changed), dialog,
                           G_CONNECT_SWAPPED);
  await_response (dialog, G_CALLBACK (on_url_response), parent, answered);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}

static void
on_changes_response (AdwMessageDialog *dialog, const char *response, const Question *question)
{
  if (!g_str_equal (response, "cancel"))
    question->answered (question->parent, response);
}

void
tb_ask_about_changes (GtkWindow *parent, const char *name, TbAnswerFunc answered)
{
  g_autofree char *body = g_strdup_printf (
      _ ("The settings of “%s” have been changed. They are lost unless you save them as a graph."),
      name);
  AdwMessageDialog *dialog = new_message_dialog (parent, _ ("Save Changes?"), body);

  adw_message_dialog_add_response (dialog, "discard", _ ("_Discard"));
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  add_default_response (dialog, "save", _ ("_Save"));
  await_response (dialog, G_CALLBACK (on_changes_response), parent, answered);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
tb_tell_failure (GtkWindow *parent, const char *heading, const char *message)
{
  g_autofree char *body = g_utf8_make_valid (message, -1);
  GtkWidget *dialog = adw_message_dialog_new (parent, heading, body);

  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "close");
  gtk_window_present (GTK_WINDOW (dialog));
}
