/* A column of 8-byte slots: the storage behind every part of a batch.
 *
 * While all slots are equal the column holds one and costs nothing per row. Slices share
 * storage, and writing copies it first if it is shared, so a slice may be read on any thread.
 * A zeroed TbColumn is an empty column of numbers. */
#pragma once

#include <glib.h>

typedef union {
  double number;
  gint64 whole;
  char *text; /* a GRefString, or NULL for none */
} TbSlot;

#define TB_NUMBER(x) ((TbSlot){ .number = (x) })
#define TB_WHOLE(x) ((TbSlot){ .whole = (x) })
#define TB_TEXT(x) ((TbSlot){ .text = (x) })

/* In a row map: this row has no origin. */
#define TB_NO_ROW G_MAXUINT

typedef struct TbColumnStore TbColumnStore;

typedef struct {
  TbSlot *slots; /* NULL while the column is constant */
  TbSlot constant;
  TbColumnStore *store;
  guint length;
  guint8 is_text;
  guint8 owns_tail; /* only the column that made a store may append in place */
} TbColumn;

static inline TbSlot
tb_column_get (const TbColumn *column, guint row)
{
  return column->slots ? column->slots[row] : column->constant;
}

static inline double
tb_column_number (const TbColumn *column, guint row)
{
  return tb_column_get (column, row).number;
}

static inline gint64
tb_column_whole (const TbColumn *column, guint row)
{
  return tb_column_get (column, row).whole;
}

static inline const char *
tb_column_text (const TbColumn *column, guint row)
{
  return tb_column_get (column, row).text;
}

static inline gboolean
tb_column_is_constant (const TbColumn *column)
{
  return column->slots == NULL;
}

/* Empties the column. It can be used again. */
void tb_column_clear (TbColumn *column);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TbColumn, tb_column_clear)

/* Text slots are lent to all of these: the column takes its own reference. */
void tb_column_set_constant (TbColumn *column, TbSlot slot, guint length);
void tb_column_repeat (TbColumn *column, TbSlot slot, guint count);

/* Replaces a row, or appends when @row is the length. */
void tb_column_put (TbColumn *column, guint row, TbSlot slot);

static inline void
tb_column_push (TbColumn *column, TbSlot slot)
{
  tb_column_put (column, column->length, slot);
}

/* Not for text. The first discards the content and gives @length slots to fill; the second
 * keeps it. The pointer holds until the column is next changed or shared. */
TbSlot *tb_column_allocate (TbColumn *column, guint length);
TbSlot *tb_column_edit (TbColumn *column);

/* Gives up the storage if all slots turn out equal. */
void tb_column_compact (TbColumn *column);

/* Makes @column a view of all of @source. */
void tb_column_share (TbColumn *column, const TbColumn *source);

/* Copies nothing when @column is empty. */
void tb_column_append (TbColumn *column, const TbColumn *source, guint first, guint count);
void tb_column_gather (TbColumn *column, const TbColumn *source, const guint *rows, guint count,
                       TbSlot blank);
void tb_column_drop_front (TbColumn *column, guint count);
