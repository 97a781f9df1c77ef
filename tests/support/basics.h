/* What tests of every layer use. */
#pragma once

#include <glib/gstdio.h>
#include <string.h>

static inline void
tb_test_check_mentions (const char *place, const char *text, const char *part)
{
  if (!text || !strstr (text, part))
    g_error ("%s: “%s” is not in “%s”", place, part, text ? text : "");
}

#define tb_assert_mentions(text, part) tb_test_check_mentions (G_STRLOC, text, part)

/* The path of a temporary folder, which is removed with all that is in it when it is freed. */
typedef char TbFolder;

static inline TbFolder *
tb_folder_new (void)
{
  TbFolder *folder = g_dir_make_tmp ("trueband-XXXXXX", NULL);

  g_assert_nonnull (folder);
  return folder;
}

static inline void
tb_folder_free (TbFolder *folder)
{
  g_autoptr (GDir) dir =
      g_file_test (folder, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir && (name = g_dir_read_name (dir)))
    tb_folder_free (g_build_filename (folder, name, NULL));
  g_remove (folder);
  g_free (folder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbFolder, tb_folder_free)
