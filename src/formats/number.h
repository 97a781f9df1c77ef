/* Decimal numbers to and from text: exact, fast, and the same in every locale. */
#pragma once

#include <glib.h>

#define TB_NUMBER_TEXT_SIZE 32

/* Reads the plain number, such as -1.5e3, with which @text begins. Returns where it ends, or NULL
 * if there is none. @decimal is '.' or ','. */
const char *tb_number_scan (const char *text, const char *end, char decimal, double *value);

/* Reads all of @text. Also takes a typographic or trailing minus, and thousands in groups of three
 * that are separated by spaces, apostrophes or whichever of '.' and ',' is not @decimal. */
gboolean tb_number_parse (const char *text, gsize length, char decimal, double *value);

/* Writes a shortest text that reads back exactly, and returns its length. It is valid JSON for a
 * finite value, "inf" or "-inf" for an infinite one, and empty for NaN. */
gsize tb_number_format (char *buffer, double value);
